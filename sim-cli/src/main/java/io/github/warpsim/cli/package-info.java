/**
 * The warpsim command: its entry point, and the options that several commands share.
 *
 * <p>This is an application. None of its classes is API, and any may change in any release.
 */
@NullMarked
package io.github.warpsim.cli;

import org.jspecify.annotations.NullMarked;
