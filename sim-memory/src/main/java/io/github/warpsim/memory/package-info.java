/** The rules that turn a warp's addresses into transactions and passes, for any chip to choose. */
@NullMarked
package io.github.warpsim.memory;

import org.jspecify.annotations.NullMarked;
