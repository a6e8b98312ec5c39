package io.github.warpsim.compiler.internal.ptxas;

import java.util.List;
import java.util.Set;

/**
 * Consecutive blocks that are one straight run of machine code.
 *
 * @param arms those of its blocks that a predicate guards
 */
record SchedulingRegion(int first, int last, Set<Integer> arms) {
  List<List<Node>> blocks(SsaBody body) {
    return body.blocks.subList(first, last + 1);
  }
}
