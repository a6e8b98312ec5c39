package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.RequestTrace;
import io.github.warpsim.core.internal.machine.Surcharge;
import io.github.warpsim.core.spi.Counters;

/**
 * An instruction's {@link Surcharge} on a chip. It is charged as the instruction's block ends. The
 * figures are from tools/probes/operand_costs.cu.
 *
 * @param slot where its count is in the block's trace
 * @param instructions how many more the warp issues each time
 * @param ticks how much longer the warp takes each time
 * @param matchTicks how long each time occupies the unit that compares lanes, of which an SM has
 *     one
 */
record OperandCost(
    int id, int slot, Surcharge kind, int instructions, long ticks, long matchTicks) {
  /** A load, the operation, the swap, a test and a branch. */
  private static final int RETRY_INSTRUCTIONS = 5;

  /** A round of the loop is a load and a swap. */
  private static final int PASSES_PER_RETRY = 2;

  static OperandCost of(int id, int slot, Surcharge kind, SmSpec spec) {
    return switch (kind) {
      case MATCH -> new OperandCost(id, slot, kind, 0, spec.matchLatencyTicks, spec.matchTicks);
      case WIDE_MATCH ->
          new OperandCost(
              id, slot, kind, 0, spec.matchLatencyTicks + spec.matchTicks, 2 * spec.matchTicks);
      case SLOW_PATH -> new OperandCost(id, slot, kind, 1, spec.slowPathTicks, 0);
      case RETRY -> new OperandCost(id, slot, kind, RETRY_INSTRUCTIONS, spec.retryTicks, 0);
    };
  }

  /** Returns how many times it is due in a block run with the given trace. */
  int times(long[] trace, int start) {
    int count = RequestTrace.count(trace, start, slot);
    return kind == Surcharge.RETRY ? Math.max(0, count / PASSES_PER_RETRY - 1) : count;
  }

  void count(int times, Counters counters) {
    counters.add(id, LaunchTimer.INSTRUCTIONS, (long) times * instructions);
  }
}
