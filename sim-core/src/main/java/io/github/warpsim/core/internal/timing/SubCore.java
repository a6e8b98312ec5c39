package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.spi.ResidentWarp;
import io.github.warpsim.core.spi.WarpScheduler;

/**
 * One of an SM's schedulers with its share of the pipes. Of its warps that are ready, the one that
 * the policy ranks lowest issues. Times are in {@link Ticks}.
 */
final class SubCore {
  final int index;
  private final WarpScheduler policy;
  private final boolean ranksAreStable;
  private final ResidentWarp[] warps;
  private final int slotBits;
  private final long[] pipeFree = new long[Pipe.ALL.length];

  /**
   * The warps that are not ready yet, as a sorted stack with the soonest on top. A word is the tick
   * at which a warp is ready, with its slot in the low bits. Index 0 is a sentinel.
   */
  private final long[] stalled;

  private int stalledTop;

  /** The warps that wait only for this scheduler, with the lowest rank last. */
  private final int[] readySlots;

  private final long[] readyRanks;
  private int readyCount;
  private long freeAt;

  /** The pipe that last delayed a bundle most. */
  int slowestPipe;

  /**
   * Makes a scheduler for some of an SM's warps.
   *
   * @param capacity the most warps that it will hold
   * @param warps all the SM's, by slot
   */
  SubCore(int index, int capacity, ResidentWarp[] warps, WarpScheduler policy) {
    this.index = index;
    this.warps = warps;
    this.policy = policy;
    ranksAreStable = policy.ranksAreStable();
    slotBits = bitsFor(warps.length);
    stalled = new long[capacity + 1];
    stalled[0] = Ticks.NEVER;
    readySlots = new int[capacity];
    readyRanks = new long[capacity];
  }

  /** Returns how many bits the numbers below a count need. */
  static int bitsFor(int count) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
  }

  /** Returns when it next has a warp to issue for; after every event if it has none. */
  long nextAt() {
    return readyCount > 0 ? freeAt : Math.max(freeAt, stalled[stalledTop] >>> slotBits);
  }

  /** Queues the warp in a slot, which will be ready at a tick. */
  void add(int slot, long tick) {
    long word = tick << slotBits | slot;
    int at = stalledTop++;
    for (; stalled[at] < word; at--) {
      stalled[at + 1] = stalled[at];
    }
    stalled[at + 1] = word;
  }

  /** Takes out the warp whose turn it is at {@link #nextAt}, and returns its slot. */
  int take() {
    freeAt = nextAt();
    long notReady = freeAt + 1 << slotBits;
    int slotMask = (1 << slotBits) - 1;
    if (readyCount == 0 && stalled[stalledTop - 1] >= notReady) {
      return (int) stalled[stalledTop--] & slotMask;
    }
    if (!ranksAreStable) {
      rankAgain();
    }
    for (; stalled[stalledTop] < notReady; stalledTop--) {
      addReady((int) stalled[stalledTop] & slotMask);
    }
    return readySlots[--readyCount];
  }

  /** An insertion sort in place. */
  private void rankAgain() {
    int count = readyCount;
    for (readyCount = 0; readyCount < count; ) {
      addReady(readySlots[readyCount]);
    }
  }

  private void addReady(int slot) {
    long rank = policy.rank(warps[slot]);
    int at = readyCount++;
    for (; at > 0 && precedes(at - 1, rank, slot); at--) {
      readyRanks[at] = readyRanks[at - 1];
      readySlots[at] = readySlots[at - 1];
    }
    readyRanks[at] = rank;
    readySlots[at] = slot;
  }

  private boolean precedes(int at, long rank, int slot) {
    return readyRanks[at] < rank || (readyRanks[at] == rank && readySlots[at] < slot);
  }

  /** Issues instructions that are in no bundle. */
  void occupy(long tick, long ticks) {
    freeAt = Math.max(freeAt, tick) + ticks;
  }

  /**
   * Issues a bundle, and returns when its warp can go on as far as the pipes are concerned. The
   * gaps between instructions are fixed by the compiler, so a wait for a pipe delays all that
   * follows.
   */
  long issue(Bundle bundle, long tick) {
    freeAt = tick + bundle.issueTicks();
    long delayed = tick;
    for (Bundle.PipeUse use = bundle.pipes(); use != null; use = use.next()) {
      long start = Math.max(pipeFree[use.pipe()], tick);
      if (start - use.allowedFor() > delayed) {
        delayed = start - use.allowedFor();
        slowestPipe = use.pipe();
      }
      pipeFree[use.pipe()] = start + use.ticks();
    }
    return delayed + bundle.ticks();
  }
}
