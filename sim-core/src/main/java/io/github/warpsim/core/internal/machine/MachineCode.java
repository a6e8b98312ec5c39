package io.github.warpsim.core.internal.machine;

import java.util.List;
import java.util.Map;

/**
 * A function as the hardware runs it.
 *
 * @param blocks each block's operations in issue order, indexed as the control flow's blocks are
 * @param widened the accesses that others are merged into, by instruction index. An access with no
 *     memory operation of its own, such as a merged one, makes no request.
 */
public record MachineCode(List<List<MachineOp>> blocks, Map<Integer, Widened> widened) {

  /**
   * A merged access.
   *
   * @param offset from the address of the instruction that leads it to its start: 0 or negative
   */
  public record Widened(int bytes, int offset) {}
}
