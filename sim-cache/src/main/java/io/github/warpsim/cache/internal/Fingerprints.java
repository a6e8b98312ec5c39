package io.github.warpsim.cache.internal;

import java.util.Arrays;

/**
 * A byte of hash for each slot of a cache, searched eight at a time. The tags of a large cache do
 * not fit in the host's own cache, but these do, so a look-up reads only the tag that matches.
 */
public final class Fingerprints {
  /** The fingerprint of an empty slot, and of no line. */
  public static final int EMPTY = 0;

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long LOW_BITS = 0x7F * ONES;

  private final long[] words;

  public Fingerprints(int slots) {
    // Spare words let a search read past the last slot.
    words = new long[slots / Long.BYTES + 3];
  }

  public static int of(long line) {
    return (int) (line * 0x9E3779B97F4A7C15L >>> 57) | 0x80;
  }

  public void set(int slot, int print) {
    int shift = slot << 3;
    words[slot >>> 3] = words[slot >>> 3] & ~(0xFFL << shift) | (long) print << shift;
  }

  /**
   * Returns the first slot from {@code from} on with this fingerprint; at least {@code end} if
   * none.
   */
  public int next(int print, int from, int end) {
    int at = from;
    for (; at < end; at += 2 * Long.BYTES) {
      int matches =
          matches(at, print)
              | (end - at > Long.BYTES ? matches(at + Long.BYTES, print) << Long.BYTES : 0);
      if (matches != 0) {
        return at + Integer.numberOfTrailingZeros(matches);
      }
    }
    return at;
  }

  /**
   * Returns how many slots after {@code from} the first with this fingerprint is, or 16 or more.
   */
  public int guess(int print, int from) {
    return Integer.numberOfTrailingZeros(
        matches(from, print) | matches(from + Long.BYTES, print) << Long.BYTES);
  }

  public boolean isOccupied(int slot) {
    return (words[slot >>> 3] >>> (slot << 3) & 0x80) != 0;
  }

  /**
   * Returns the first slot from {@code from} on, going round, that is not empty. There must be one.
   */
  public int nextOccupied(int from) {
    int word = from >>> 3;
    long occupied = words[word] & -1L << (from << 3);
    while (occupied == 0) {
      word = word + 1 == words.length ? 0 : word + 1;
      occupied = words[word];
    }
    return word << 3 | Long.numberOfTrailingZeros(occupied) >>> 3;
  }

  public void clear() {
    Arrays.fill(words, 0);
  }

  /** Returns a bit for each of eight slots, set if it has this fingerprint. */
  private int matches(int from, int print) {
    int shift = from << 3;
    long eight = words[from >>> 3] >>> shift | words[(from >>> 3) + 1] << 1 << ~shift;
    long differences = eight ^ print * ONES;
    long zeros = ~((differences & LOW_BITS) + LOW_BITS | differences | LOW_BITS);
    return (int) ((zeros >>> 7) * 0x0102_0408_1020_4080L >>> 56);
  }
}
