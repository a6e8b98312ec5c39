package io.github.warpsim.core.internal.machine;

import java.util.Set;

/**
 * Consecutive blocks that are one straight run of machine code.
 *
 * @param arms those of its blocks that only a predicate guards, and which a warp therefore skips in
 *     the simulator when no lane passes; the others always run
 */
record Region(int first, int last, Set<Integer> arms) {}
