package io.github.warpsim.core.internal.timing;

/** An SM's schedulers by the time of their next event: a tournament tree. */
final class SchedulerQueue {
  private final Scheduler[] tree;
  private final int leaves;

  SchedulerQueue(Scheduler[] schedulers) {
    leaves = schedulers.length;
    tree = new Scheduler[2 * leaves];
    System.arraycopy(schedulers, 0, tree, leaves, leaves);
    for (int node = leaves - 1; node > 0; node--) {
      tree[node] = tree[2 * node];
    }
  }

  Scheduler first() {
    return tree[1];
  }

  /** Takes note that a scheduler's next event has moved. */
  void update(Scheduler scheduler) {
    for (int node = (leaves + scheduler.index) >> 1; node > 0; node >>= 1) {
      Scheduler left = tree[2 * node];
      Scheduler right = tree[2 * node + 1];
      tree[node] = right.nextAt() < left.nextAt() ? right : left;
    }
  }
}
