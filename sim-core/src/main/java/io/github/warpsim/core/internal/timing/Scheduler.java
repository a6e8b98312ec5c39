package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Warp;

/**
 * One warp scheduler with its share of the pipes. Of the warps that are ready, the oldest issues.
 */
final class Scheduler {
  static final double NEVER = Double.POSITIVE_INFINITY;

  final int index;

  /** The cycles that it has spent issuing, and that each of its pipes has been occupied. */
  double issueBusy;

  final double[] pipeBusy = new double[Pipe.ALL.length];

  private final double[] pipeFree = new double[Pipe.ALL.length];

  /** The oldest first, and the bits of the cycle at which each is ready. */
  private final WarpTimer[] warps;

  private final long[] readyAt;
  private int count;
  private double freeAt;
  private int chosen;
  private double nextAt = NEVER;

  Scheduler(int index, int places) {
    this.index = index;
    warps = new WarpTimer[places];
    readyAt = new long[places];
  }

  /** Returns the timer for a warp that is new to the SM. */
  WarpTimer add(Warp warp, int scoreboardEntries) {
    put(count, new WarpTimer(warp, this, scoreboardEntries), bits(NEVER));
    return warps[count++];
  }

  /** Returns when it next has a warp to issue for. */
  double nextAt() {
    return nextAt;
  }

  /** Returns that warp. */
  WarpTimer chosen() {
    return warps[chosen];
  }

  /** Returns since when that warp has been ready. */
  double chosenReadyAt() {
    return Double.longBitsToDouble(readyAt[chosen]);
  }

  /** Sets the seniority of a warp that is about to start: the lower, the sooner. */
  void setAge(WarpTimer warp, long age) {
    warp.age = age;
    int place = warp.place;
    for (; place + 1 < count && warps[place + 1].age < age; place++) {
      put(place, warps[place + 1], readyAt[place + 1]);
    }
    for (; place > 0 && warps[place - 1].age > age; place--) {
      put(place, warps[place - 1], readyAt[place - 1]);
    }
    put(place, warp, bits(NEVER));
    choose();
  }

  private void put(int place, WarpTimer warp, long ready) {
    warps[place] = warp;
    readyAt[place] = ready;
    warp.place = place;
  }

  /** Says when a warp that had no such time will be ready. */
  void wake(WarpTimer warp, double cycle) {
    readyAt[warp.place] = bits(cycle);
    double at = cycle > freeAt ? cycle : freeAt;
    if (at < nextAt || (at == nextAt && warp.place < chosen)) {
      nextAt = at;
      chosen = warp.place;
    }
  }

  /** Says when the warp that has just had its turn will be ready again, and chooses afresh. */
  void requeue(WarpTimer warp, double cycle) {
    readyAt[warp.place] = bits(cycle);
    choose();
  }

  /** Which warp is next is unpredictable, so this avoids branching on each. */
  private void choose() {
    long next = bits(NEVER);
    for (int place = 0; place < count; place++) {
      long sooner = readyAt[place] - next;
      next += sooner & sooner >> 63;
    }
    next = Math.max(next, bits(freeAt));
    int place = 0;
    while (readyAt[place] > next) {
      place++;
    }
    chosen = place;
    nextAt = Double.longBitsToDouble(next);
  }

  /** Cycles are not negative, so their bits are in the same order as they are. */
  private static long bits(double cycle) {
    return Double.doubleToRawLongBits(cycle);
  }

  /**
   * Issues a bundle, and returns when its warp can go on as far as the pipes are concerned. The
   * gaps between instructions are fixed by the compiler, so a wait for a pipe delays all that
   * follows.
   */
  double issue(Bundle bundle, double cycle) {
    freeAt = cycle + bundle.issueCycles();
    issueBusy += bundle.issueCycles();
    double delay = 0;
    for (Bundle.PipeUse use : bundle.pipes()) {
      int pipe = use.pipe();
      double start = pipeFree[pipe] > cycle ? pipeFree[pipe] : cycle;
      double wait = start - cycle - use.allowedFor();
      delay = wait > delay ? wait : delay;
      pipeFree[pipe] = start + use.cycles();
      pipeBusy[pipe] += use.cycles();
    }
    return cycle + bundle.cycles() + delay;
  }
}
