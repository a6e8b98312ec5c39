/** The built-in cache policies and the inner parts of the L2. Not for use outside this module. */
@NullMarked
package io.github.warpsim.cache.internal;

import org.jspecify.annotations.NullMarked;
