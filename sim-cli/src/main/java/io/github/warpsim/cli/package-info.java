/** The entry point of the warpsim command. */
@NullMarked
package io.github.warpsim.cli;

import org.jspecify.annotations.NullMarked;
