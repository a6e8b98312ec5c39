package io.github.warpsim.cache.internal;

import java.util.Arrays;

/**
 * Estimates how much of what a cache fetches it has fetched before: the misses that a larger cache
 * would have spared. It remembers a fixed sample of the lines, chosen by hash, and scales up. A
 * line is forgotten once about eight times the cache's capacity has been fetched after it.
 */
public final class RefetchSampler {
  private static final int SAMPLE_BITS = 5;
  private static final int REACH = 8;
  private static final int SECTOR_BITS = 4;

  /** A line, above the sectors of it that were fetched. */
  private final long[] fetched;

  private boolean used;

  public RefetchSampler(int cacheLines) {
    fetched = new long[Math.max(64, cacheLines / ((1 << SAMPLE_BITS) / REACH))];
  }

  /** Notes a fetch, and returns an unbiased estimate of its sectors that were fetched before. */
  public int note(long line, int sectors) {
    long hash = line * 0x9E3779B97F4A7C15L;
    if (hash >>> Long.SIZE - SAMPLE_BITS != 0) {
      return 0;
    }
    int index = (int) ((hash << SAMPLE_BITS >>> Integer.SIZE) * fetched.length >>> Integer.SIZE);
    long before = fetched[index] >>> SECTOR_BITS == line ? fetched[index] : line << SECTOR_BITS;
    fetched[index] = before | sectors;
    used = true;
    return Long.bitCount(before & sectors) << SAMPLE_BITS;
  }

  public void clear() {
    if (used) {
      Arrays.fill(fetched, 0);
      used = false;
    }
  }
}
