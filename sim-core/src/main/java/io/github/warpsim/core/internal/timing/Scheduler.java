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
  private final WarpTimer[] warps;
  private final double[] readyAt;
  private final long[] age;
  private int count;
  private double freeAt;
  private int chosen;
  private double nextAt = NEVER;

  Scheduler(int index, int places) {
    this.index = index;
    warps = new WarpTimer[places];
    readyAt = new double[places];
    age = new long[places];
  }

  /** Returns the timer for a warp that is new to the SM. */
  WarpTimer add(Warp warp, int scoreboardEntries) {
    readyAt[count] = NEVER;
    warps[count] = new WarpTimer(warp, this, count, scoreboardEntries);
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

  double readyAt(WarpTimer warp) {
    return readyAt[warp.place];
  }

  /** Sets a warp's seniority: the lower, the sooner. */
  void setAge(WarpTimer warp, long order) {
    age[warp.place] = order;
  }

  /** Says when a warp that had no such time will be ready. */
  void wake(WarpTimer warp, double cycle) {
    readyAt[warp.place] = cycle;
    consider(warp.place);
  }

  /** Says when the warp that has just had its turn will be ready again, and chooses afresh. */
  void requeue(WarpTimer warp, double cycle) {
    readyAt[warp.place] = cycle;
    nextAt = NEVER;
    for (int place = 0; place < count; place++) {
      consider(place);
    }
  }

  private void consider(int place) {
    double ready = readyAt[place];
    if (ready <= nextAt) {
      double at = ready > freeAt ? ready : freeAt;
      if (at < nextAt || age[place] < age[chosen]) {
        nextAt = at;
        chosen = place;
      }
    }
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
