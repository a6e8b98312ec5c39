/** Applies a chip's rules to each access, and remembers the answers. */
@NullMarked
package io.github.warpsim.memory.internal.plan;

import org.jspecify.annotations.NullMarked;
