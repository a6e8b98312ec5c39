package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Bits;
import io.github.warpsim.core.internal.exec.Copies;
import io.github.warpsim.core.internal.exec.Path;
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

  private static final int SLOT_BITS = 24;
  private static final int ID_BITS = 24;
  private static final long[] NO_TRACE = {};

  /** Its place among the SM's warps, and its block's among the blocks. */
  final int slot;

  final int blockSlot;
  final Scheduler scheduler;

  /** Its seniority, above its slot. */
  long rank;

  /** The code block of its latest leg, and whether that leg's terminator has yet to run. */
  int blockId;

  boolean inLeg;
  boolean exited;

  /** Which pass of that block's unrolled loop the leg is. */
  int pass;

  /** The next guarded block that the leg went round and that has yet to issue, or -1. */
  int passedOver;

  /** What was last begun, and its next bundle; null when it has all been issued. */
  @Nullable TimedBlock block;

  @Nullable Bundle bundle;

  /** The leg's requests, as a {@link RequestTrace} packs them. */
  long[] trace = NO_TRACE;

  int traceStart;

  /** For {@link RunAhead}: where the trace's next leg starts, and where its last ends. */
  int nextLeg;

  int traceEnd;
  boolean atBarrier;

  /** For {@link InStep}: the leg's path and lanes, and what its steps ask of the timer. */
  @Nullable Path path;

  int lanes;
  @Nullable Copies copies;
  int sleepCycles;

  Waiting waiting = Waiting.NO;
  double waitingSince;
  double startedAt;

  /**
   * First, for each scoreboard entry, when it is ready as far as is known, above the instruction
   * that set it. Then, for each, the lead of its pending requests above their number.
   */
  private final long[] scoreboard;

  private int pendingEntries;
  private int longEntries;

  WarpTimer(int slot, int blockSlot, Scheduler scheduler, int entries) {
    this.slot = slot;
    this.blockSlot = blockSlot;
    this.scheduler = scheduler;
    scoreboard = new long[2 * entries];
  }

  static int slotOf(long rank) {
    return (int) rank & (1 << SLOT_BITS) - 1;
  }

  /** Starts a new warp. Of two, the one with the lower age goes first. */
  void start(double cycle, long age) {
    rank = age << SLOT_BITS | slot;
    blockId = -1;
    passedOver = -1;
    exited = false;
    startedAt = cycle;
  }

  /** Notes the answer to a request whose result is awaited. */
  void expect(Bundle.Transaction transaction, long answer, boolean offChip) {
    int entry = transaction.entry();
    longEntries = offChip ? longEntries | 1 << entry : longEntries & ~(1 << entry);
    long ready = scoreboard[entry] >>> ID_BITS;
    if (answer == SmMemory.PENDING) {
      int at = entries() + entry;
      scoreboard[at] = Bits.join(Bits.low(scoreboard[at]) + 1, transaction.lead());
      pendingEntries |= 1 << entry;
    } else {
      ready = Math.max(ready, answer + transaction.lead());
    }
    scoreboard[entry] = ready << ID_BITS | transaction.id();
  }

  void complete(int entry, long cycle) {
    long pending = --scoreboard[entries() + entry];
    long later = cycle + Bits.high(pending) - (scoreboard[entry] >>> ID_BITS);
    scoreboard[entry] += Math.max(0, later) << ID_BITS;
    if (Bits.low(pending) == 0) {
      pendingEntries &= ~(1 << entry);
    }
  }

  /** Returns the entries that the warp must wait for before its next event. */
  int awaited() {
    if (bundle != null) {
      return bundle.awaits();
    }
    return exited ? (int) ((1L << entries()) - 1) : 0;
  }

  /** Returns whether the time of one of these entries is not known yet. */
  boolean anyPending(int entries) {
    return (entries & pendingEntries) != 0;
  }

  /**
   * Returns when some entries are all ready, or {@code from} if that is later, and counts the
   * stall.
   */
  double await(int entries, double from, Stalls stalls) {
    long until = (long) from;
    int last = -1;
    for (int todo = entries; todo != 0; todo &= todo - 1) {
      int entry = Integer.numberOfTrailingZeros(todo);
      long ready = scoreboard[entry] >>> ID_BITS;
      if (ready > until) {
        until = ready;
        last = entry;
      }
    }
    if (last < 0) {
      return from;
    }
    Stall stall = (longEntries >>> last & 1) == 0 ? Stall.SHORT_SCOREBOARD : Stall.LONG_SCOREBOARD;
    stalls.add((int) scoreboard[last] & (1 << ID_BITS) - 1, stall, until - (long) from);
    return (double) until;
  }

  private int entries() {
    return scoreboard.length >> 1;
  }
}
