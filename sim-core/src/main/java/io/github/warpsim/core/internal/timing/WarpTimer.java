package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.BulkCopies;
import io.github.warpsim.core.internal.exec.Copies;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.spi.ResidentWarp;
import io.github.warpsim.core.spi.SmMemory;
import org.jspecify.annotations.Nullable;

/** Where a warp is in its machine code, and when its loads will be ready. Times are in ticks. */
final class WarpTimer implements ResidentWarp {
  /** The {@link #bundle} of a warp that has issued every bundle of its current block. */
  static final int NO_BUNDLE = -1;

  // A word of the scoreboard, from the lowest bit: whether its request left the chip, the index of
  // the transaction that set it, and the cycle at which it is ready as far as is known.
  private static final int CYCLE_SHIFT = 25;
  private static final long SOURCE = (1 << CYCLE_SHIFT) - 1;
  private static final long[] NO_TRACE = {};

  /** Its warp slot in the SM. The block slot is that of its thread block. */
  final int slot;

  final int blockSlot;
  final int scheduler;
  private final int index;
  private long block;
  private long startOrder;

  /** For the {@link WarpArbiter}: whether it competes for the SM, and whether it cannot be held. */
  boolean active;

  boolean exempt;

  /**
   * The code block of its latest block run, and whether that block run's terminator has yet to run.
   */
  int blockId;

  boolean inBlockRun;
  boolean exited;

  /** Which copy of an unrolled loop's body the current block run issues. */
  int pass;

  /** The next predicated block that all its lanes skipped and that must still issue, or -1. */
  int passedOver;

  /** The next bundle to issue. The current block's bundles end with {@link #lastBundle}. */
  int bundle = NO_BUNDLE;

  int lastBundle;

  /** The block run's requests, as a path's trace packs them. */
  long[] trace = NO_TRACE;

  int traceStart;

  /** When its latest store leaves the SM's queue. It cannot end before. */
  long drainsAt;

  /** The id of that store. */
  int drainingId;

  /** How many bundles that end in a store it has issued since it last waited for the queue. */
  int storeRun;

  final HeldRequests held = new HeldRequests();

  /**
   * {@link RunAhead}'s log of the warp's block runs. The next three fields index it: the current
   * run, the next run, and the end of the log.
   */
  long[] log = NO_TRACE;

  int blockRun;
  int nextBlockRun;
  int logEnd;
  int outcome;
  boolean arrived;

  /** For {@link InStep}: the block run's path and lanes, and what its steps ask of the timer. */
  @Nullable Path path;

  int lanes;
  @Nullable Copies copies;
  @Nullable BulkCopies bulk;
  int sleepCycles;

  /** Before this it starts no block run, because of what it has waited for. */
  long resumesAt;

  // What it is parked for. A parked warp is in no scheduler's queue.
  boolean awaitsMemory;
  boolean awaitsAtomic;
  boolean awaitsBarrier;
  boolean awaitsBulk;

  /** When it is ready for its scheduler, or else since when it has waited. */
  long readyAt;

  long startedAt;

  /** The scoreboard entries, as bits, with a request that the next epoch will answer. */
  int pendingEntries;

  /** The scoreboards of all the SM's warps, in one piece for the host's cache. */
  private final long[] scoreboard;

  private final int first;
  private final int entries;

  private WarpTimer(int slot, int warpsPerBlock, int schedulers, int entries, long[] scoreboard) {
    this.slot = slot;
    blockSlot = slot / warpsPerBlock;
    index = slot % warpsPerBlock;
    scheduler = slot % schedulers;
    this.scoreboard = scoreboard;
    this.entries = entries;
    first = slot * entries;
  }

  /** Returns the timers of an SM's warps, which take its schedulers in turn. */
  static WarpTimer[] of(int warps, int warpsPerBlock, int schedulers, int entries) {
    WarpTimer[] timers = new WarpTimer[warps];
    long[] scoreboard = new long[warps * entries];
    for (int slot = 0; slot < warps; slot++) {
      timers[slot] = new WarpTimer(slot, warpsPerBlock, schedulers, entries, scoreboard);
    }
    return timers;
  }

  @Override
  public int slot() {
    return slot;
  }

  @Override
  public int scheduler() {
    return scheduler;
  }

  @Override
  public long block() {
    return block;
  }

  @Override
  public int index() {
    return index;
  }

  @Override
  public long startOrder() {
    return startOrder;
  }

  @Override
  public boolean isActive() {
    return active;
  }

  void start(long blockIndex, long order, long tick) {
    block = blockIndex;
    startOrder = order;
    blockId = -1;
    passedOver = -1;
    resumesAt = 0;
    drainsAt = 0;
    storeRun = 0;
    exited = false;
    bulk = null;
    startedAt = tick;
  }

  /** Notes the cycle at which an awaited request is answered, or {@link SmMemory#PENDING}. */
  void expect(Bundle.Transaction transaction, long answer, boolean offChip) {
    int at = first + transaction.entry();
    long ready = scoreboard[at] >>> CYCLE_SHIFT;
    if (answer == SmMemory.PENDING) {
      pendingEntries |= 1 << transaction.entry();
    } else {
      ready = Math.max(ready, answer + transaction.lead());
    }
    scoreboard[at] = ready << CYCLE_SHIFT | (long) transaction.index() << 1 | (offChip ? 1 : 0);
  }

  /** Notes the cycle at which a pending request is answered. */
  void complete(int entry, long cycle, TimedKernel kernel) {
    long word = scoreboard[first + entry];
    long ready = cycle + sourceOf(word, kernel).lead();
    scoreboard[first + entry] = Math.max(word, ready << CYCLE_SHIFT | word & SOURCE);
  }

  /** Returns whether it is issuing the block that it executed, whose requests its trace has. */
  boolean hasRequests() {
    return inBlockRun && passedOver < 0;
  }

  /** Returns every entry, as bits. */
  int allEntries() {
    return (int) ((1L << entries) - 1);
  }

  /**
   * Returns when some entries are all ready, each within its leeway, or {@code from} if that is
   * later; and counts the stall.
   */
  long await(int awaited, int[] leeway, long from, TimedKernel kernel, Stalls stalls) {
    long last = 0;
    for (int todo = awaited; todo != 0; todo &= todo - 1) {
      int entry = Integer.numberOfTrailingZeros(todo);
      long later = scoreboard[first + entry] - ((long) leeway[entry] << CYCLE_SHIFT) - last;
      last += later & ~(later >> 63);
    }
    long until = Ticks.of(last >>> CYCLE_SHIFT);
    if (until <= from) {
      return from;
    }
    Stall stall = (last & 1) == 0 ? Stall.SHORT_SCOREBOARD : Stall.LONG_SCOREBOARD;
    return stalls.between(sourceOf(last, kernel).id(), stall, from, until);
  }

  private static Bundle.Transaction sourceOf(long word, TimedKernel kernel) {
    return kernel.transactions[(int) (word & SOURCE) >> 1];
  }
}
