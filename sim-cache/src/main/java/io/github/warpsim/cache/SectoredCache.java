package io.github.warpsim.cache;

import io.github.warpsim.cache.internal.Divisor;
import java.util.Arrays;

/**
 * The tags of a set-associative cache whose lines have four sectors, each valid or dirty on its
 * own. It holds no data and keeps no time. A line is named by its address divided by the line size,
 * which must be below 2^50, and lives in a <em>slot</em>, by which a user can index arrays of its
 * own. A cache without sectors treats all four alike.
 */
public final class SectoredCache {
  /** The slot of a line that is not in the cache. */
  public static final int ABSENT = -1;

  /** The sector mask of a whole line. */
  public static final int ALL_SECTORS = 0b1111;

  // A slot is one word, so that a look-up touches little of the host's own cache. From the lowest
  // bit: valid sectors, dirty sectors, the two retention flags, and the line number plus one.
  private static final int DIRTY_SHIFT = 4;
  private static final long EVICT_FIRST = 1 << 8;
  private static final long EVICT_LAST = 1 << 9;
  private static final int TAG_SHIFT = 10;
  private static final long EMPTY = 0;

  private final long[] slots;
  private final int ways;
  private final int sets;
  private final int missingWays;
  private final Divisor bySets;
  private final Divisor byWays;
  private final ReplacementPolicy replacement;
  private long evicted;

  /** Makes an empty cache, which must have at least one line. */
  public SectoredCache(CacheSpec spec) {
    if (spec.lines() == 0) {
      throw new IllegalArgumentException("a cache needs at least one line");
    }
    sets = (spec.lines() - 1) / spec.ways() + 1;
    ways = (spec.lines() - 1) / sets + 1;
    missingWays = sets * ways - spec.lines();
    slots = new long[sets * ways];
    bySets = new Divisor(sets);
    byWays = new Divisor(ways);
    replacement = spec.replacement().create(sets, ways);
  }

  /** Returns one more than the highest slot. */
  public int slots() {
    return slots.length;
  }

  /** Returns how many consecutive slots make a set. */
  public int ways() {
    return ways;
  }

  /** Returns the first slot of the set that a slot is in. */
  public int firstOfSet(int slot) {
    return slot - byWays.remainder(slot);
  }

  /** Returns a line's slot or {@link #ABSENT}. This does not count as a use of the line. */
  public int find(long line) {
    return search(setOf(line), line);
  }

  /**
   * Uses a line and returns its slot. An absent line is given one, with no valid sector, unless the
   * retention is {@link Retention#NO_ALLOCATE}: then the answer is {@link #ABSENT}.
   */
  public int use(long line, Retention retention) {
    int set = setOf(line);
    int slot = search(set, line);
    evicted = EMPTY;
    if (slot == ABSENT) {
      return retention == Retention.NO_ALLOCATE ? ABSENT : allocate(set, line, retention);
    }
    replacement.touched(set, slot - set * ways);
    if (retention != Retention.NO_ALLOCATE) {
      slots[slot] = slots[slot] & ~EVICT_FIRST | flags(retention);
    }
    return slot;
  }

  /** Empties a slot. */
  public void evict(int slot) {
    evicted = slots[slot];
    slots[slot] = EMPTY;
  }

  /** Returns the dirty sectors that the last {@link #use} or {@link #evict} pushed out, if any. */
  public int evictedDirty() {
    return (int) evicted >> DIRTY_SHIFT & ALL_SECTORS;
  }

  /** Returns which of the sectors that {@link #evictedDirty} speaks of were valid. */
  public int evictedValid() {
    return (int) evicted & ALL_SECTORS;
  }

  /** Returns the line that the last {@link #use} or {@link #evict} pushed out, or -1. */
  public long evictedLine() {
    return (evicted >>> TAG_SHIFT) - 1;
  }

  /** Returns the line in a slot, or -1 if it is empty. */
  public long line(int slot) {
    return (slots[slot] >>> TAG_SHIFT) - 1;
  }

  /** Returns the sectors whose every byte is known. */
  public int valid(int slot) {
    return (int) slots[slot] & ALL_SECTORS;
  }

  /** Returns the sectors that hold stores which the next level has not seen. */
  public int dirty(int slot) {
    return (int) slots[slot] >> DIRTY_SHIFT & ALL_SECTORS;
  }

  /** Makes more sectors of a line valid, and more of them dirty. */
  public void mark(int slot, int valid, int dirty) {
    slots[slot] |= valid | dirty << DIRTY_SHIFT;
  }

  /** Notes that a line has been written back. */
  public void clean(int slot) {
    slots[slot] &= ~((long) ALL_SECTORS << DIRTY_SHIFT);
  }

  /** Drops every line, dirty or not. */
  public void clear() {
    Arrays.fill(slots, EMPTY);
  }

  /**
   * Consecutive lines go to consecutive sets, and each round of the sets starts one further on.
   * Like the address hashes of real chips, this spreads strides that are powers of two evenly.
   */
  private int setOf(long line) {
    return bySets.remainder(line + bySets.quotient(line));
  }

  private int search(int set, long line) {
    int first = set * ways;
    for (int slot = first; slot < first + ways; slot++) {
      if (slots[slot] >>> TAG_SHIFT == line + 1) {
        return slot;
      }
    }
    return ABSENT;
  }

  private int allocate(int set, long line, Retention retention) {
    int slot = set * ways + victim(set);
    evicted = slots[slot];
    slots[slot] = (line + 1) << TAG_SHIFT | flags(retention);
    replacement.filled(set, slot - set * ways);
    return slot;
  }

  private int victim(int set) {
    int first = set * ways;
    int count = set < missingWays ? ways - 1 : ways;
    int streamed = ABSENT;
    for (int way = 0; way < count; way++) {
      long entry = slots[first + way];
      if (entry == EMPTY) {
        return way;
      }
      if ((entry & EVICT_FIRST) != 0) {
        streamed = way;
      }
    }
    return streamed != ABSENT ? streamed : unpinned(first, count, chosen(set, count));
  }

  private int chosen(int set, int count) {
    int way = replacement.victim(set, count);
    if (way < 0 || way >= count) {
      throw new IllegalStateException(
          replacement.getClass().getName() + " chose way " + way + " of a set that has " + count);
    }
    return way;
  }

  /**
   * Returns the first way from the chosen one on that is not to be evicted last, if there is one.
   */
  private int unpinned(int first, int count, int chosen) {
    int way = chosen;
    for (int tried = 0; tried < count && (slots[first + way] & EVICT_LAST) != 0; tried++) {
      way = way + 1 == count ? 0 : way + 1;
    }
    return way;
  }

  private static long flags(Retention retention) {
    if (retention == Retention.EVICT_FIRST) {
      return EVICT_FIRST;
    }
    return retention == Retention.EVICT_LAST ? EVICT_LAST : 0;
  }
}
