package io.github.warpsim.core.internal.timing;

import java.util.Arrays;

/**
 * An SM's schedulers by the time of their next event: a tournament tree. A node is a tick above a
 * scheduler's index.
 */
final class SchedulerQueue {
  private final long[] tree;
  private final int leaves;
  private final int indexBits;
  private long winner = Ticks.NEVER;

  /** There must be no more schedulers than warps. */
  SchedulerQueue(int schedulers) {
    leaves = schedulers;
    indexBits = Scheduler.bitsFor(schedulers);
    tree = new long[2 * leaves];
    Arrays.fill(tree, Ticks.NEVER);
  }

  /** Returns the tick of the first event. */
  long firstAt() {
    return winner >>> indexBits;
  }

  /** Returns the index of the scheduler whose event is first. */
  int first() {
    return (int) winner & (1 << indexBits) - 1;
  }

  /** Takes note that a scheduler's next event has moved. Who wins is unpredictable: no branch. */
  void update(Scheduler scheduler) {
    long least = scheduler.nextAt() << indexBits | scheduler.index;
    for (int node = leaves + scheduler.index; node > 1; node >>= 1) {
      tree[node] = least;
      long sooner = tree[node ^ 1] - least;
      least += sooner & sooner >> 63;
    }
    winner = least;
  }
}
