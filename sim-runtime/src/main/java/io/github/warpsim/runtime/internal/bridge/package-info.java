/** The simulator's end of the socket to a running program. */
@NullMarked
package io.github.warpsim.runtime.internal.bridge;

import org.jspecify.annotations.NullMarked;
