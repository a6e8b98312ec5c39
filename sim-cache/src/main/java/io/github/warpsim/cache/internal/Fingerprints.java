package io.github.warpsim.cache.internal;

import java.util.Arrays;

/**
 * A byte of hash for each way of a cache, searched sixteen at a time. The tags of a large cache do
 * not fit in the host's own cache, but these do, so a look-up reads only the tag that matches.
 */
public final class Fingerprints {
  /** The fingerprint of an empty way, and of no line. */
  public static final int EMPTY = 0;

  /** How many ways {@link #first} searches. */
  public static final int GROUP = 16;

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = ONES << 7;

  /** Two words for each group of a set's ways: the even ways, and the odd ones. */
  private final long[] words;

  private final int wordsPerSet;

  public Fingerprints(int sets, int ways) {
    wordsPerSet = 2 * ((ways - 1) / GROUP + 1);
    words = new long[sets * wordsPerSet];
  }

  public static int of(long line) {
    return Math.max(1, (int) (line * 0x9E3779B97F4A7C15L >>> 56));
  }

  public void set(int set, int way, int print) {
    int at = wordOf(set, way);
    int shift = way >> 1 << 3;
    words[at] = words[at] & ~(0xFFL << shift) | (long) print << shift;
  }

  public boolean isOccupied(int set, int way) {
    return get(set, way) != EMPTY;
  }

  private int get(int set, int way) {
    return (int) (words[wordOf(set, way)] >>> (way >> 1 << 3)) & 0xFF;
  }

  /** Returns the lowest of a set's first ways with this fingerprint, or else {@link #GROUP}. */
  public int first(int set, int print) {
    return lowestWay(matches(set * wordsPerSet, print));
  }

  /**
   * Returns the lowest way from {@code from} on with this fingerprint; at least {@code end} if none
   * is below that.
   */
  public int next(int set, int print, int from, int end) {
    int way = from;
    while (way < end) {
      int group = way & -GROUP;
      long later = -1L << ((way >> 1 << 3) + (way & 1));
      way = group + lowestWay(matches(wordOf(set, group), print) & later);
      if (way < group + GROUP) {
        if (get(set, way) == print) {
          break;
        }
        way++;
      }
    }
    return way;
  }

  /** Returns the first set from the given one on, going round, with a line. There must be one. */
  public int nextOccupiedSet(int set) {
    int at = set * wordsPerSet;
    if ((words[at] | words[at + 1]) != 0) {
      return set;
    }
    while (words[at] == 0) {
      at = at + 1 == words.length ? 0 : at + 1;
    }
    return at / wordsPerSet;
  }

  /** Returns all its state, for a {@link ReadAhead}. */
  public long[] words() {
    return words;
  }

  public void clear() {
    Arrays.fill(words, 0);
  }

  private int wordOf(int set, int way) {
    return set * wordsPerSet + (way >> 4 << 1) + (way & 1);
  }

  /** Returns a group's matches: bit 0 of a byte for its even way, and bit 1 for its odd one. */
  private long matches(int at, int print) {
    long all = print * ONES;
    return zeroBytes(words[at] ^ all) >>> 7 | zeroBytes(words[at + 1] ^ all) >>> 6;
  }

  /** Returns the top bit of each byte that is zero, and perhaps of a one above such a byte. */
  private static long zeroBytes(long word) {
    return word - ONES & ~word & HIGH_BITS;
  }

  private static int lowestWay(long matches) {
    int bit = Long.numberOfTrailingZeros(matches);
    return bit >> 2 | bit & 1;
  }
}
