/** What the engine needs from the memory that holds a kernel's data. */
@NullMarked
package io.github.warpsim.core.internal.space;

import org.jspecify.annotations.NullMarked;
