/** The list of commands, the console, and the options that several commands share. */
@NullMarked
package io.github.warpsim.cli.internal;

import org.jspecify.annotations.NullMarked;
