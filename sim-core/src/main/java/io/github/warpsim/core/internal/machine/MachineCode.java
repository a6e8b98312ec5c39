package io.github.warpsim.core.internal.machine;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A function as the hardware runs it.
 *
 * @param blocks each block's operations in issue order, indexed as the control flow's blocks are
 * @param widened the accesses that others are merged into, by instruction index. An access with no
 *     memory operation of its own, such as a merged one, makes no request.
 * @param aggregated the atomics that one lane makes for its whole warp, by instruction index
 * @param surcharges the instructions whose cost depends on their operands, by index
 * @param guarded the blocks that no branch goes round, and whose operations therefore issue even if
 *     no lane enters them
 * @param unrolled for each loop that ptxas unrolls, by header, what replaces its blocks'
 *     operations: its n-th iteration issues pass n modulo their number
 * @param fallThroughs for each block, the successor that needs no taken branch, or -1
 * @param values one more than the highest value id
 */
public record MachineCode(
    List<List<MachineOp>> blocks,
    Map<Integer, Widened> widened,
    Set<Integer> aggregated,
    Map<Integer, Surcharge> surcharges,
    Set<Integer> guarded,
    Map<Integer, List<Pass>> unrolled,
    List<Integer> fallThroughs,
    int values) {

  /**
   * A merged access.
   *
   * @param offset from the address of the instruction that leads it to its start: 0 or negative
   */
  public record Widened(int bytes, int offset) {}

  /**
   * One iteration of an unrolled loop.
   *
   * @param blocks the operations of each block from the header on, which holds or makes each
   *     request once
   * @param onLeaving the work put off until later passes, issued if the loop ends here instead
   */
  public record Pass(List<List<MachineOp>> blocks, List<MachineOp> onLeaving) {}

  /** Returns the successor that a block reaches without a taken branch, or -1. */
  public int fallThrough(int block) {
    return fallThroughs.get(block);
  }
}
