/** The warpsim command: its entry point, and the options that several commands share. */
@NullMarked
package io.github.warpsim.cli;

import org.jspecify.annotations.NullMarked;
