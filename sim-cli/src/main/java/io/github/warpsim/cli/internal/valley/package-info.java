/** The valley command: reading a model, and showing its curves. */
@NullMarked
package io.github.warpsim.cli.internal.valley;

import org.jspecify.annotations.NullMarked;
