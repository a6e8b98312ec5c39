/** Graph algorithms behind the control flow. None recurses, so a graph may be of any depth. */
@NullMarked
package io.github.warpsim.ptx.internal.flow;

import org.jspecify.annotations.NullMarked;
