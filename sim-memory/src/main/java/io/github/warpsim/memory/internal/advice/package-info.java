/** Reads a launch's counters and sampled accesses, and says what to change. */
@NullMarked
package io.github.warpsim.memory.internal.advice;

import org.jspecify.annotations.NullMarked;
