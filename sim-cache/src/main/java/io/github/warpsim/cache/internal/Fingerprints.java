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
    words = new long[slots / Long.BYTES + 2];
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
    while (at < end) {
      int pairEnd = (at & -Long.BYTES) + 2 * Long.BYTES;
      at = nextInPair(print, at);
      if (at < pairEnd) {
        break;
      }
    }
    return at;
  }

  /** Searches the word of slot {@code from} and the next one; the slot after them if in vain. */
  public int nextInPair(int print, int from) {
    int word = from >>> 3;
    int first = Long.numberOfTrailingZeros(matches(word, print) & -1L << (from << 3));
    int second = Long.numberOfTrailingZeros(matches(word + 1, print));
    return (word << 3) + (first + (second & -(first >>> 6)) >>> 3);
  }

  /** Returns the word that holds a slot's fingerprint. */
  public long word(int slot) {
    return words[slot >>> 3];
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

  /** Returns the top bit of each byte of a word that is this fingerprint. */
  private long matches(int word, int print) {
    long differences = words[word] ^ print * ONES;
    return ~((differences & LOW_BITS) + LOW_BITS | differences | LOW_BITS);
  }
}
