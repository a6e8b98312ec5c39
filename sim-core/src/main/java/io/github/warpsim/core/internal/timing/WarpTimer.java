package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Warp;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.SmMemory;
import org.jspecify.annotations.Nullable;

/** Where a warp is in its machine code, and when its loads will be ready. */
final class WarpTimer {
  /** Why a warp has no cycle at which it will be ready. */
  enum Waiting {
    NO,
    FOR_MEMORY,
    FOR_OTHER_WARPS
  }

  final Warp warp;
  final Scheduler scheduler;

  /** Its seniority, and so its place among its scheduler's warps. */
  long age = Long.MAX_VALUE;

  int place;

  /** The path whose block is being issued, and the lanes that it had; null between blocks. */
  @Nullable Path path;

  int lanes;

  /** What is being issued, and the next bundle of it; null when that is done. */
  @Nullable TimedBlock block;

  int bundle;

  /** The code block that it last ran, and which pass of that block's unrolled loop it was. */
  int lastBlockId;

  int pass;

  /** The next guarded block that the path went round and that has yet to issue, or -1. */
  int passedOver = -1;

  @Nullable TimedBlock lastIssued;

  Waiting waiting = Waiting.NO;
  double waitingSince;
  double startedAt;

  /** For each scoreboard entry: when it is ready, as far as is known, and who set it. */
  private final double[] readyAt;

  private final int[] pending;
  private final int[] lead;
  private final int[] setBy;
  private int pendingEntries;
  private int longEntries;

  WarpTimer(Warp warp, Scheduler scheduler, int entries) {
    this.warp = warp;
    this.scheduler = scheduler;
    readyAt = new double[entries];
    pending = new int[entries];
    lead = new int[entries];
    setBy = new int[entries];
  }

  void start(double cycle) {
    path = null;
    block = null;
    lastIssued = null;
    lastBlockId = -1;
    passedOver = -1;
    waiting = Waiting.NO;
    startedAt = cycle;
  }

  /** Notes the answer to a request whose result is awaited. */
  void expect(Bundle.Transaction transaction, long answer, boolean offChip) {
    int entry = transaction.entry();
    setBy[entry] = transaction.id();
    longEntries = offChip ? longEntries | 1 << entry : longEntries & ~(1 << entry);
    if (answer == SmMemory.PENDING) {
      pending[entry]++;
      pendingEntries |= 1 << entry;
      lead[entry] = transaction.lead();
    } else {
      readyAt[entry] = Math.max(readyAt[entry], (double) (answer + transaction.lead()));
    }
  }

  void complete(int entry, long cycle) {
    readyAt[entry] = Math.max(readyAt[entry], (double) (cycle + lead[entry]));
    if (--pending[entry] == 0) {
      pendingEntries &= ~(1 << entry);
    }
  }

  /** Returns the entries that the warp must wait for before its next event. */
  int awaited() {
    if (block != null) {
      return block.bundles()[bundle].awaits();
    }
    return warp.liveLanes() == 0 ? (int) ((1L << readyAt.length) - 1) : 0;
  }

  /** Returns whether the time of one of these entries is not known yet. */
  boolean anyPending(int entries) {
    return (entries & pendingEntries) != 0;
  }

  /**
   * Returns when some entries are all ready, or {@code from} if that is later, and counts the
   * stall.
   */
  double await(int entries, double from, Counters counters) {
    double until = from;
    int last = -1;
    for (int todo = entries; todo != 0; todo &= todo - 1) {
      int entry = Integer.numberOfTrailingZeros(todo);
      if (readyAt[entry] > until) {
        until = readyAt[entry];
        last = entry;
      }
    }
    if (last >= 0) {
      Stall stall =
          (longEntries >>> last & 1) == 0 ? Stall.SHORT_SCOREBOARD : Stall.LONG_SCOREBOARD;
      counters.add(setBy[last], stall.metric, (long) until - (long) from);
    }
    return until;
  }
}
