/** A recursive-descent parser of PTX: one pass over the text, with limits on nesting. */
@NullMarked
package io.github.warpsim.ptx.internal.parse;

import org.jspecify.annotations.NullMarked;
