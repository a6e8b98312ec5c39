package io.github.warpsim.core.internal.machine;

import java.util.List;
import java.util.Map;

/**
 * A function as the hardware runs it.
 *
 * @param blocks each block's operations in issue order, indexed as the control flow's blocks are
 * @param widened the accesses that others are merged into, by instruction index. An access with no
 *     memory operation of its own, such as a merged one, makes no request.
 * @param unrolled for each loop of one block that ptxas unrolls, what replaces the block's
 *     operations: its n-th consecutive run issues pass n modulo their number
 * @param fallThroughs for each block, the successor that needs no taken branch, or -1
 * @param values one more than the highest value id
 */
public record MachineCode(
    List<List<MachineOp>> blocks,
    Map<Integer, Widened> widened,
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
   * One run of an unrolled block.
   *
   * @param ops has each of the block's memory operations once
   * @param onLeaving the work put off until later passes, issued if the loop ends here instead
   */
  public record Pass(List<MachineOp> ops, List<MachineOp> onLeaving) {}

  /** Returns the successor that a block reaches without a taken branch, or -1. */
  public int fallThrough(int block) {
    return fallThroughs.get(block);
  }
}
