package io.github.warpsim.core.internal.machine;

import java.util.Set;

/**
 * Consecutive blocks that are one straight run of machine code.
 *
 * @param arms those of its blocks that a predicate guards
 */
record Region(int first, int last, Set<Integer> arms) {}
