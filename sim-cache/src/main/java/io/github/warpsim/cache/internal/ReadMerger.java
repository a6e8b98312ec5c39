package io.github.warpsim.cache.internal;

import java.util.Arrays;

/**
 * Hopper's L2 request coalescer, in front of one slice. While a read is being served, a few more
 * reads of the same sectors from the same group of SMs can join it and share its answer.
 */
public final class ReadMerger {
  /** The answer of {@link #join} when the read must go to the slice. */
  public static final long ALONE = -1;

  // Well above the reads that a slice has in flight, so that few entries are overwritten.
  private static final int ENTRY_BITS = 9;
  private static final int LINE_SHIFT = SliceMap.HOME_BITS;
  private static final int ROOM_BITS = 8;
  private static final long ROOM_MASK = (1 << ROOM_BITS) - 1;

  private final int mergedReads;
  private boolean used;
  private int lookUps;

  @SuppressWarnings("UnusedVariable") // see ReadAhead.read
  private long readAhead;

  /** Two words an entry: what is read, then the cycle it is served and the room for more. */
  private final long[] entries = new long[2 << ENTRY_BITS];

  public ReadMerger(int mergedReads) {
    this.mergedReads = mergedReads;
  }

  /** Names a read within its column. Only reads with the same name merge. */
  public static long key(long place, int sectors, int group) {
    return place & -SliceMap.MAX_SLICES | group << 4 | sectors;
  }

  /** Joins a read that was served after the given cycle, and returns when; or {@link #ALONE}. */
  public long join(long key, double servedAfter) {
    int at = entryOf(key);
    lookUps++;
    long state = entries[at + 1];
    long served = state >>> ROOM_BITS;
    if (entries[at] != key || (state & ROOM_MASK) == 0 || served <= servedAfter) {
      return ALONE;
    }
    entries[at + 1]--;
    return served;
  }

  /** Brings it into the host's cache, if it has been much used since this was last called. */
  public void anticipate() {
    if (ReadAhead.pays(lookUps, entries)) {
      readAhead = ReadAhead.read(entries);
    }
    lookUps = 0;
  }

  /** Lets others join a read. */
  public void open(long key, long served) {
    int at = entryOf(key);
    used = true;
    entries[at] = key;
    entries[at + 1] = served << ROOM_BITS | mergedReads - 1;
  }

  public void clear() {
    if (used) {
      Arrays.fill(entries, 0);
      used = false;
    }
  }

  /** Consecutive lines get neighbouring entries, which share a line of the host's cache. */
  private static int entryOf(long key) {
    long hash = (key & ~(3L << LINE_SHIFT)) * 0x9E3779B97F4A7C15L >>> Long.SIZE - ENTRY_BITS;
    return (int) (hash ^ key >>> LINE_SHIFT & 3) * 2;
  }
}
