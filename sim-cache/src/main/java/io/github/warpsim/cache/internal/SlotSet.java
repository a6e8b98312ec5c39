package io.github.warpsim.cache.internal;

import java.util.Arrays;

/**
 * Some of a cache's slots. Unlike a {@link java.util.BitSet}, it counts a range without copying.
 */
public final class SlotSet {
  private final long[] words;

  public SlotSet(int slots) {
    words = new long[slots / Long.SIZE + 1];
  }

  /**
   * Returns the first member from one slot on; at least {@code end} if there is none below that.
   */
  public int next(int from, int end) {
    int word = from >>> 6;
    long members = words[word] & -1L << from;
    while (members == 0 && word < end >>> 6) {
      members = words[++word];
    }
    return (word << 6) + Long.numberOfTrailingZeros(members);
  }

  public void set(int slot, boolean member) {
    words[slot >>> 6] = words[slot >>> 6] & ~(1L << slot) | (member ? 1L : 0L) << slot;
  }

  /** Returns how many members there are from one slot up to another. */
  public int count(int from, int end) {
    int count =
        Long.bitCount(words[end >>> 6] & (1L << end) - 1)
            - Long.bitCount(words[from >>> 6] & (1L << from) - 1);
    for (int word = from >>> 6; word < end >>> 6; word++) {
      count += Long.bitCount(words[word]);
    }
    return count;
  }

  public void clear() {
    Arrays.fill(words, 0);
  }
}
