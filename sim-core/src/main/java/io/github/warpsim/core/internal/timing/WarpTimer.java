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
    FOR_ATOMIC,
    AT_BARRIER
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

  /** The leg's requests, as a path's trace packs them. */
  long[] trace = NO_TRACE;

  int traceStart;

  /** For {@link RunAhead}: the warp's legs; where this one and the next start; and their end. */
  long[] log = NO_TRACE;

  int leg;
  int nextLeg;
  int logEnd;
  int outcome;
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
   * The scoreboards of all the SM's warps, in one piece for the host's cache. From {@link #first}
   * on, for each entry, when it is ready as far as is known, above the instruction that set it.
   */
  private final long[] scoreboard;

  /** Likewise, the lead of each entry's pending requests above their number. */
  private final long[] pending;

  private final int first;
  private final int allEntries;

  private int pendingEntries;
  private int longEntries;

  private WarpTimer(
      int slot,
      int blockSlot,
      Scheduler scheduler,
      int entries,
      long[] scoreboard,
      long[] pending) {
    this.slot = slot;
    this.blockSlot = blockSlot;
    this.scheduler = scheduler;
    this.scoreboard = scoreboard;
    this.pending = pending;
    first = slot * entries;
    allEntries = (int) ((1L << entries) - 1);
  }

  /** Returns the timers of an SM's warps, which take its schedulers in turn. */
  static WarpTimer[] of(int warps, int warpsPerBlock, Scheduler[] schedulers, int entries) {
    WarpTimer[] timers = new WarpTimer[warps];
    long[] scoreboard = new long[warps * entries];
    long[] pending = new long[scoreboard.length];
    for (int slot = 0; slot < warps; slot++) {
      Scheduler scheduler = schedulers[slot % schedulers.length];
      timers[slot] =
          new WarpTimer(slot, slot / warpsPerBlock, scheduler, entries, scoreboard, pending);
    }
    return timers;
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
    int at = first + entry;
    long ready = scoreboard[at] >>> ID_BITS;
    if (answer == SmMemory.PENDING) {
      pending[at] = Bits.join(Bits.low(pending[at]) + 1, transaction.lead());
      pendingEntries |= 1 << entry;
    } else {
      ready = Math.max(ready, answer + transaction.lead());
    }
    scoreboard[at] = ready << ID_BITS | transaction.id();
  }

  void complete(int entry, long cycle) {
    int at = first + entry;
    long left = --pending[at];
    long later = cycle + Bits.high(left) - (scoreboard[at] >>> ID_BITS);
    scoreboard[at] += Math.max(0, later) << ID_BITS;
    if (Bits.low(left) == 0) {
      pendingEntries &= ~(1 << entry);
    }
  }

  /** Reads the ends and the middle of its scoreboard, for a {@link TraceReader}. */
  long readScoreboard() {
    int last = first + Integer.bitCount(allEntries) - 1;
    return last < first ? 0 : scoreboard[first] + scoreboard[first + last >> 1] + scoreboard[last];
  }

  /** Returns the entries that the warp must wait for before its next event. */
  int awaited() {
    if (bundle != null) {
      return bundle.awaits();
    }
    return exited ? allEntries : 0;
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
      int leeway = bundle == null ? 0 : bundle.leeway()[entry];
      long ready = (scoreboard[first + entry] >>> ID_BITS) - leeway;
      if (ready > until) {
        until = ready;
        last = entry;
      }
    }
    if (last < 0) {
      return from;
    }
    Stall stall = (longEntries >>> last & 1) == 0 ? Stall.SHORT_SCOREBOARD : Stall.LONG_SCOREBOARD;
    stalls.add((int) scoreboard[first + last] & (1 << ID_BITS) - 1, stall, until - (long) from);
    return (double) until;
  }
}
