/** The valley command: reading a model, and showing its curves. */
@NullMarked
package io.github.warpsim.cli.valley;

import org.jspecify.annotations.NullMarked;
