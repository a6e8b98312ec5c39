package io.github.warpsim.core.internal.timing;

/**
 * One warp scheduler with its share of the pipes. Of the warps that are ready, the oldest issues.
 */
final class Scheduler {
  static final double NEVER = Double.POSITIVE_INFINITY;

  final int index;
  private final double[] pipeFree = new double[Pipe.ALL.length];

  // Two sorted stacks, each with its least key on top. The warps that wait for a cycle are pairs of
  // that cycle and their rank; those that wait only for the scheduler, the other way round. Cycles
  // are not negative, so their bits are in the same order as they are.
  private final long[] early;
  private final long[] ready;
  private int earlyEnd;
  private int readyEnd;

  private double freeAt;
  private double lastTurn;
  private double readySince;

  Scheduler(int index, int warps) {
    this.index = index;
    early = new long[2 * warps];
    ready = new long[2 * warps];
  }

  /** Returns when it next has a warp to issue for. */
  double nextAt() {
    double first =
        readyEnd > 0
            ? lastTurn
            : earlyEnd > 0 ? Double.longBitsToDouble(early[earlyEnd - 2]) : NEVER;
    return Math.max(first, freeAt);
  }

  /**
   * Queues the warp of a rank, which will be ready at the given cycle. The lowest rank is oldest.
   */
  void add(long rank, double cycle) {
    earlyEnd = push(early, earlyEnd, Double.doubleToRawLongBits(cycle), rank);
  }

  /** Takes out the warp whose turn it is at {@link #nextAt}, and returns its rank. */
  long take() {
    lastTurn = nextAt();
    long turn = Double.doubleToRawLongBits(lastTurn);
    int end = earlyEnd;
    if (readyEnd == 0 && (end == 2 || early[end - 4] > turn)) {
      earlyEnd = end - 2;
      readySince = Double.longBitsToDouble(early[end - 2]);
      return early[end - 1];
    }
    for (; end > 0 && early[end - 2] <= turn; end -= 2) {
      readyEnd = push(ready, readyEnd, early[end - 1], early[end - 2]);
    }
    earlyEnd = end;
    readyEnd -= 2;
    readySince = Double.longBitsToDouble(ready[readyEnd + 1]);
    return ready[readyEnd];
  }

  /** Returns since when the warp that was last taken had been ready. */
  double readySince() {
    return readySince;
  }

  /** Adds the ranks of the warps that are ready before a cycle to an array, and returns its end. */
  int dueBefore(long cycle, long[] ranks, int from) {
    int end = from;
    for (int at = 0; at < readyEnd; at += 2) {
      ranks[end++] = ready[at];
    }
    long limit = Double.doubleToRawLongBits((double) cycle);
    for (int at = earlyEnd - 2; at >= 0 && early[at] < limit; at -= 2) {
      ranks[end++] = early[at + 1];
    }
    return end;
  }

  private static int push(long[] stack, int end, long key, long value) {
    int at = end;
    while (at != 0 && stack[at - 2] < key) {
      stack[at] = stack[at - 2];
      stack[at + 1] = stack[at - 1];
      at -= 2;
    }
    stack[at] = key;
    stack[at + 1] = value;
    return end + 2;
  }

  /**
   * Issues a bundle, and returns when its warp can go on as far as the pipes are concerned. The
   * gaps between instructions are fixed by the compiler, so a wait for a pipe delays all that
   * follows.
   */
  double issue(Bundle bundle, double cycle) {
    freeAt = cycle + bundle.issueCycles();
    double delay = 0;
    for (Bundle.PipeUse use : bundle.pipes()) {
      int pipe = use.pipe();
      double start = Math.max(pipeFree[pipe], cycle);
      delay = Math.max(delay, start - cycle - use.allowedFor());
      pipeFree[pipe] = start + use.cycles();
    }
    return cycle + bundle.cycles() + delay;
  }
}
