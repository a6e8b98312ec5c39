package io.github.warpsim.core.internal.timing;

import java.util.Arrays;

/**
 * An SM's schedulers by the time of their next event: a tournament tree. A node is the bits of a
 * cycle, with a scheduler's index in place of the least significant.
 */
final class SchedulerQueue {
  private final long[] tree;
  private final int leaves;
  private final long indexBits;

  SchedulerQueue(int schedulers) {
    leaves = schedulers;
    indexBits = Long.highestOneBit(2L * schedulers - 1) - 1;
    tree = new long[2 * leaves];
    Arrays.fill(tree, Double.doubleToRawLongBits(Scheduler.NEVER));
  }

  /** Returns whether any scheduler has an event before a cycle. */
  boolean anyBefore(long cycle) {
    return Double.longBitsToDouble(tree[1] & ~indexBits) < cycle;
  }

  /** Returns the index of the scheduler whose event is first. */
  int first() {
    return (int) (tree[1] & indexBits);
  }

  /** Takes note that a scheduler's next event has moved. Who wins is unpredictable: no branch. */
  void update(Scheduler scheduler) {
    long winner = Double.doubleToRawLongBits(scheduler.nextAt()) & ~indexBits | scheduler.index;
    int node = leaves + scheduler.index;
    for (tree[node] = winner; node > 1; tree[node] = winner) {
      long sooner = tree[node ^ 1] - winner;
      winner += sooner & sooner >> 63;
      node >>= 1;
    }
  }
}
