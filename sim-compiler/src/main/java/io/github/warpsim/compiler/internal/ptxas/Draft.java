package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.OpClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A region's instructions before they are ordered, with the body of an unrolled loop repeated. */
final class Draft {
  final SchedulingRegion region;
  final int copies;
  final List<ScheduleNode> tasks = new ArrayList<>();

  /** Where ptxas put each instruction, for those that {@link ListingMatcher} has found. */
  final Map<ScheduleNode, Double> ranks = new HashMap<>();

  /** The instructions that ptxas turned out not to need. */
  final Set<Node> dropped = new HashSet<>();

  /** The index of the last instruction of the PTX. What the listing adds comes after it. */
  final int last;

  Draft(SsaBody body, SchedulingRegion region, int copies) {
    this.region = region;
    this.copies = copies;
    List<List<Node>> blocks = Unrolling.copies(region.blocks(body), copies);
    int spine = 0;
    for (int stage = 0; stage < blocks.size(); stage++) {
      spine = region.arms().contains(region.first() + stage % size()) ? spine : stage;
      for (Node node : blocks.get(stage)) {
        if (!node.is(Node.PHI) && !node.is(Node.RECEIVED)) {
          // An arm's arithmetic may rise into the block before it.
          add(node, node.kind == OpClass.MEMORY ? stage : spine);
        }
      }
    }
    last = tasks.size() - 1;
  }

  /** Returns the number of blocks in one copy. */
  int size() {
    return region.last() - region.first() + 1;
  }

  ScheduleNode add(Node node, int stage) {
    tasks.add(new ScheduleNode(node, tasks.size(), stage));
    return tasks.get(tasks.size() - 1);
  }

  /** Returns whether enough was found in ptxas's output: most instructions, or a wait or spill. */
  boolean isRanked() {
    return 2 * ranks.size() > tasks.size() || tasks.size() > last + 1;
  }
}
