package io.github.warpsim.cache;

import io.github.warpsim.cache.internal.Fingerprints;
import io.github.warpsim.cache.internal.ReadAhead;
import io.github.warpsim.cache.internal.Recency;
import java.util.Arrays;
import java.util.SplittableRandom;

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

  // A slot's state is one word, so that a look-up touches little of the host's own cache. From the
  // lowest bit: valid sectors, dirty sectors, two retention flags, and the line number plus one.
  private static final int DIRTY_SHIFT = 4;
  private static final long EVICT_FIRST = 1 << 8;
  private static final long EVICT_LAST = 1 << 9;
  private static final int TAG_SHIFT = 10;
  private static final long EMPTY = 0;

  /** Found by search: with it no tile of 1280 lines and a power-of-two pitch overfills 256 x 8. */
  private static final long ROUND_STEP = 0xA8EE_BA81_0AD4_107DL;

  /** For each slot, its state and then its note. */
  private final long[] entries;

  private final Fingerprints prints;
  private final int lines;
  private final int ways;
  private final int sets;
  private final int missingWays;

  /** How far the next line moves round the sets, as a fraction of 2^64. */
  private final long setStep;

  private final ReplacementPolicy replacement;

  private final SplittableRandom random = new SplittableRandom(1);
  private int held;
  private boolean allocated;
  private long evicted;

  @SuppressWarnings("UnusedVariable") // see ReadAhead.read
  private long readAhead;

  /** Whether any line has had a retention flag; until then no eviction need look for one. */
  private boolean hinted;

  private boolean everDirty;
  private int[] expected = {};
  private int expectedCount;

  /** Makes an empty cache, which must have at least one line. */
  public SectoredCache(CacheSpec spec) {
    if (spec.lines() == 0) {
      throw new IllegalArgumentException("a cache needs at least one line");
    }
    sets = (spec.tags() - 1) / spec.ways() + 1;
    ways = (spec.tags() - 1) / sets + 1;
    missingWays = sets * ways - spec.tags();
    lines = spec.lines();
    entries = new long[2 * sets * ways];
    prints = new Fingerprints(sets, ways);
    setStep = Long.divideUnsigned(-1, sets) + 1;
    replacement = spec.replacement().create(sets, ways);
  }

  /** Returns one more than the highest slot. */
  public int slots() {
    return sets * ways;
  }

  /** Returns how many consecutive slots make a set. */
  int ways() {
    return ways;
  }

  /** Returns the first slot of the set that a slot is in. */
  int firstOfSet(int slot) {
    return slot - slot % ways;
  }

  /** Returns a line's slot or {@link #ABSENT}. This does not count as a use of the line. */
  public int find(long line) {
    int set = setOf(line);
    int way = search(set, line);
    return way == ABSENT ? ABSENT : set * ways + way;
  }

  /**
   * Uses a line and returns its slot. An absent line is given one, with no valid sector, unless the
   * retention is {@link Retention#NO_ALLOCATE}: then the answer is {@link #ABSENT}.
   */
  public int use(long line, Retention retention) {
    int set = setOf(line);
    int way = search(set, line);
    evicted = EMPTY;
    allocated = way == ABSENT && retention != Retention.NO_ALLOCATE;
    if (way == ABSENT) {
      return allocated ? allocate(set, line, retention) : ABSENT;
    }
    replacement.touched(set, way);
    int slot = set * ways + way;
    if (retention == Retention.NORMAL ? hinted : retention != Retention.NO_ALLOCATE) {
      entries[2 * slot] = entries[2 * slot] & ~EVICT_FIRST | flags(retention);
    }
    return slot;
  }

  /** Returns whether the last {@link #use} gave its line a new slot. */
  boolean allocated() {
    return allocated;
  }

  /** Empties a slot. */
  public void evict(int slot) {
    evicted = entries[2 * slot];
    empty(slot / ways, slot % ways);
  }

  private void empty(int set, int way) {
    int slot = set * ways + way;
    held -= prints.isOccupied(set, way) ? 1 : 0;
    entries[2 * slot] = EMPTY;
    prints.set(set, way, Fingerprints.EMPTY);
  }

  /** Returns the dirty sectors that the last {@link #use} or {@link #evict} pushed out, if any. */
  public int evictedDirty() {
    return (int) evicted >> DIRTY_SHIFT & ALL_SECTORS;
  }

  /** Returns which of the sectors that {@link #evictedDirty} speaks of were valid. */
  int evictedValid() {
    return (int) evicted & ALL_SECTORS;
  }

  /**
   * Returns the line that the last {@link #use} or {@link #evict} pushed out, or -1. A cache with
   * more tags than lines may not name one that was clean.
   */
  public long evictedLine() {
    return (evicted >>> TAG_SHIFT) - 1;
  }

  /** Returns the line in a slot, or -1 if it is empty. */
  public long line(int slot) {
    return (entries[2 * slot] >>> TAG_SHIFT) - 1;
  }

  /** Returns the sectors whose every byte is known. */
  public int valid(int slot) {
    return (int) entries[2 * slot] & ALL_SECTORS;
  }

  /** Returns the sectors that hold stores which the next level has not seen. */
  public int dirty(int slot) {
    return (int) entries[2 * slot] >> DIRTY_SHIFT & ALL_SECTORS;
  }

  /** Makes more sectors of a line valid, and more of them dirty. */
  public void mark(int slot, int valid, int dirty) {
    entries[2 * slot] |= valid | dirty << DIRTY_SHIFT;
    everDirty |= dirty != 0;
  }

  /** Notes that a line has been written back. */
  void clean(int slot) {
    entries[2 * slot] &= ~((long) ALL_SECTORS << DIRTY_SHIFT);
  }

  /** Returns a word that the cache's user keeps with a slot. Only {@link #clear} resets it. */
  long note(int slot) {
    return entries[2 * slot + 1];
  }

  void setNote(int slot, long note) {
    entries[2 * slot + 1] = note;
  }

  /** Drops every line, dirty or not. */
  public void clear() {
    Arrays.fill(entries, EMPTY);
    prints.clear();
    held = 0;
    hinted = false;
  }

  /**
   * Consecutive lines go to consecutive sets, and each round of the sets starts an irregular part
   * of a turn further on. Like the address hashes of real chips, this spreads a run, a column with
   * a pitch that is a power of two, and a tile of such rows evenly.
   */
  int setOf(long line) {
    long turn = line * setStep + Math.multiplyHigh(line, setStep) * ROUND_STEP;
    return (int) ((turn >>> Integer.SIZE) * sets >>> Integer.SIZE);
  }

  /**
   * Reads as much of the cache into the host's as is worth it for so many look-ups, and returns
   * whether that was all of it. Only loads wait long enough for their slots.
   */
  boolean anticipate(int lookUps, int loads) {
    if (ReadAhead.pays(lookUps, prints.words())) {
      readAhead = ReadAhead.read(prints.words());
      readAhead += replacement instanceof Recency recency ? ReadAhead.read(recency.words()) : 0;
    }
    boolean whole = ReadAhead.pays(loads, entries);
    readAhead += whole ? ReadAhead.read(entries) : 0;
    return whole;
  }

  /** Notes the slot that a line probably has or would be given, for {@link #fetchExpected}. */
  void expect(long line) {
    int set = setOf(line);
    int way = prints.first(set, Fingerprints.of(line));
    if (way == Fingerprints.GROUP) {
      way = replacement instanceof Recency recency ? recency.likelyVictim(set, ways) : 0;
    }
    if (expectedCount == expected.length) {
      expected = Arrays.copyOf(expected, 2 * expectedCount + Integer.SIZE);
    }
    expected[expectedCount++] = set * ways + way;
  }

  /** Brings those slots into the host's cache. The loop is short, so that its waits overlap. */
  void fetchExpected() {
    long read = 0;
    for (int index = 0; index < expectedCount; index++) {
      read += entries[2 * expected[index]];
    }
    readAhead = read;
    expectedCount = 0;
  }

  /**
   * Returns a line's way or {@link #ABSENT}. The first fingerprint that matches mostly settles it.
   */
  private int search(int set, long line) {
    int way = prints.first(set, Fingerprints.of(line));
    if (way == Fingerprints.GROUP) {
      return ways <= Fingerprints.GROUP ? ABSENT : searchFrom(set, way, line);
    }
    return line(set * ways + way) == line ? way : searchFrom(set, way + 1, line);
  }

  private int searchFrom(int set, int from, long line) {
    int print = Fingerprints.of(line);
    int way = prints.next(set, print, from, ways);
    while (way < ways && line(set * ways + way) != line) {
      way = prints.next(set, print, way + 1, ways);
    }
    return way < ways ? way : ABSENT;
  }

  private int allocate(int set, long line, Retention retention) {
    int count = waysOf(set);
    int way =
        count <= Fingerprints.GROUP
            ? prints.first(set, Fingerprints.EMPTY)
            : prints.next(set, Fingerprints.EMPTY, 0, count);
    if (way >= count) {
      way = victim(set);
      evicted = entries[2 * (set * ways + way)];
    } else if (held++ == lines) {
      int other = hinted && flagged(set, EVICT_FIRST) != ABSENT ? set : anyOccupiedSet();
      int otherWay = victim(other);
      // The host would have to wait for this slot, and a clean line concerns nobody.
      evicted = everDirty ? entries[2 * (other * ways + otherWay)] : EMPTY;
      empty(other, otherWay);
    }
    int slot = set * ways + way;
    entries[2 * slot] = (line + 1) << TAG_SHIFT | flags(retention);
    prints.set(set, way, Fingerprints.of(line));
    replacement.filled(set, way);
    return slot;
  }

  private int anyOccupiedSet() {
    return prints.nextOccupiedSet(
        (int) ((random.nextLong() >>> Integer.SIZE) * sets >>> Integer.SIZE));
  }

  /** Returns the way that a set with at least one line gives up. */
  private int victim(int set) {
    int streamed = hinted ? flagged(set, EVICT_FIRST) : ABSENT;
    if (streamed != ABSENT) {
      return streamed;
    }
    // A way that is empty or to be kept is passed over, by telling the policy that it is new.
    for (int tried = 0; tried < ways; tried++) {
      int way = chosen(set, waysOf(set));
      if (prints.isOccupied(set, way) && !(hinted && has(set, way, EVICT_LAST))) {
        return way;
      }
      replacement.filled(set, way);
    }
    int way = 0;
    while (!prints.isOccupied(set, way)) {
      way++;
    }
    return way;
  }

  /** Returns the first way of a set that has a flag, or {@link #ABSENT}. */
  private int flagged(int set, long flag) {
    for (int way = 0; way < ways; way++) {
      if (has(set, way, flag)) {
        return way;
      }
    }
    return ABSENT;
  }

  private boolean has(int set, int way, long flag) {
    return (entries[2 * (set * ways + way)] & flag) != 0;
  }

  private int waysOf(int set) {
    return set < missingWays ? ways - 1 : ways;
  }

  private int chosen(int set, int count) {
    int way = replacement.victim(set, count);
    if (way < 0 || way >= count) {
      throw new IllegalStateException(
          replacement.getClass().getName() + " chose way " + way + " of a set that has " + count);
    }
    return way;
  }

  private long flags(Retention retention) {
    hinted |= retention != Retention.NORMAL;
    if (retention == Retention.EVICT_FIRST) {
      return EVICT_FIRST;
    }
    return retention == Retention.EVICT_LAST ? EVICT_LAST : 0;
  }
}
