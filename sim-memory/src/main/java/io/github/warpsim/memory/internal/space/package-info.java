/** The bytes of each memory space, with the bounds checks that are always on. */
@NullMarked
package io.github.warpsim.memory.internal.space;

import org.jspecify.annotations.NullMarked;
