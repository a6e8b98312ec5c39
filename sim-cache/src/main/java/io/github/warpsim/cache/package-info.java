/** One sectored, set-associative cache, its policies, and the L1 and L2 that are made from it. */
@NullMarked
package io.github.warpsim.cache;

import org.jspecify.annotations.NullMarked;
