package io.github.warpsim.cache.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Small sets under a {@link Recency}. A set is a stack of its ways, as the hexadecimal digits of
 * one word: the occupied ones from the youngest up, and then the empty ones. Its fingerprints
 * follow that word.
 */
final class StackedWays extends Ways {
  static final int MOST = 16;

  private static final long IN_ORDER = 0xFEDC_BA98_7654_3210L;
  private static final long ONES = 0x1111_1111_1111_1111L;

  private final long[] words;
  private final int ways;
  private final int wordsPerSet;
  private final boolean renewsOnUse;
  private final @Nullable Dice lapses;

  StackedWays(int sets, int ways, Recency recency) {
    this.ways = ways;
    wordsPerSet = isWide() ? 3 : 2;
    words = new long[sets * wordsPerSet];
    renewsOnUse = recency.renewsOnUse;
    lapses = recency.newLapses();
    clear();
  }

  private boolean isWide() {
    return ways > Fingerprints.PER_WORD;
  }

  @Override
  public int first(int set, int print) {
    int at = set * wordsPerSet;
    int way = Fingerprints.first(words[at + 1], print);
    return isWide() ? way + (Fingerprints.first(words[at + 2], print) & -(way >> 3)) : way;
  }

  @Override
  public int next(int set, int print, int from) {
    int way = from;
    while (way < ways && Fingerprints.get(words[printsOf(set, way)], way) != print) {
      way++;
    }
    return way;
  }

  @Override
  public boolean isOccupied(int set, int way) {
    return Fingerprints.get(words[printsOf(set, way)], way) != Fingerprints.EMPTY;
  }

  @Override
  public boolean isEmpty(int set) {
    return occupied(set) == 0;
  }

  @Override
  public int vacant(int set, int count) {
    int depth = occupied(set);
    return depth == count ? MOST : wayAt(set, depth);
  }

  @Override
  public int victim(int set, int count) {
    int occupied = occupied(set);
    return wayAt(
        set, lapses == null ? occupied - 1 : Recency.lapse(lapses, occupied, occupied - 1));
  }

  @Override
  public int likelyVictim(int set) {
    return wayAt(set, ways - 1);
  }

  @Override
  public void fill(int set, int way, int print) {
    spare(set, way);
    setPrint(set, way, print);
  }

  @Override
  public void touch(int set, int way) {
    if (renewsOnUse) {
      spare(set, way);
    }
  }

  @Override
  public void spare(int set, int way) {
    long stack = words[set * wordsPerSet];
    long moved = downTo(stack, way);
    words[set * wordsPerSet] = stack & ~moved | stack << 4 & moved | way;
  }

  @Override
  public void vacate(int set, int way) {
    long stack = words[set * wordsPerSet];
    int last = 4 * (occupied(set) - 1);
    long moved = (1L << last) - 1 & ~(downTo(stack, way) >>> 4);
    words[set * wordsPerSet] =
        stack & ~(moved | 0xFL << last) | stack >>> 4 & moved | (long) way << last;
    setPrint(set, way, Fingerprints.EMPTY);
  }

  @Override
  public void clear() {
    Arrays.fill(words, 0);
    for (int at = 0; at < words.length; at += wordsPerSet) {
      words[at] = IN_ORDER;
    }
  }

  @Override
  public long[] words() {
    return words;
  }

  /** Returns the mask of a way's digit and all those before it. */
  private static long downTo(long stack, int way) {
    long differences = stack ^ way * ONES;
    // The lowest zero digit is the first to borrow.
    long zeros = differences - ONES & ~differences & ONES << 3;
    return zeros ^ zeros - 1;
  }

  private int wayAt(int set, int depth) {
    return (int) (words[set * wordsPerSet] >>> 4 * depth) & 0xF;
  }

  private int occupied(int set) {
    int at = set * wordsPerSet;
    return Fingerprints.occupied(words[at + 1])
        + (isWide() ? Fingerprints.occupied(words[at + 2]) : 0);
  }

  private void setPrint(int set, int way, int print) {
    int at = printsOf(set, way);
    words[at] = Fingerprints.with(words[at], way, print);
  }

  private int printsOf(int set, int way) {
    return set * wordsPerSet + 1 + (way >> 3);
  }
}
