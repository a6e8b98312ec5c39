package io.github.warpsim.cache.internal;

import java.util.Arrays;

/** The tags of a fully associative cache, in order of use. Every operation takes constant time. */
public final class LineTable {
  /** The slot of a line that is not held. */
  public static final int ABSENT = -1;

  private final long[] lines;
  private final int[] buckets;
  private final int[] nextInBucket;

  /** A ring through all the slots. It starts and ends at an extra one, which holds nothing. */
  private final int[] newer;

  private final int[] older;
  private final int ends;
  private int size;

  public LineTable(int slots) {
    lines = new long[slots];
    buckets = new int[4 * Integer.highestOneBit(slots)];
    nextInBucket = new int[slots];
    newer = new int[slots + 1];
    older = new int[slots + 1];
    ends = slots;
    Arrays.fill(lines, ABSENT);
    Arrays.fill(buckets, ABSENT);
    Arrays.setAll(newer, slot -> (slot + 1) % (slots + 1));
    Arrays.setAll(older, slot -> (slot + slots) % (slots + 1));
  }

  /** Returns how many lines are held. */
  public int size() {
    return size;
  }

  public int find(long line) {
    if (lines[newest()] == line) {
      return newest();
    }
    int slot = buckets[bucket(line)];
    while (slot != ABSENT && lines[slot] != line) {
      slot = nextInBucket[slot];
    }
    return slot;
  }

  /** Returns the slot that was used last, which holds a line unless the table is empty. */
  public int newest() {
    return older[ends];
  }

  /** Adds an absent line in a free slot, or else in that of the line unused for longest. */
  public int add(long line) {
    int slot = newer[ends];
    if (lines[slot] != ABSENT) {
      remove(slot);
    }
    lines[slot] = line;
    nextInBucket[slot] = buckets[bucket(line)];
    buckets[bucket(line)] = slot;
    size++;
    touch(slot);
    return slot;
  }

  public void touch(int slot) {
    if (slot != newest()) {
      moveAfter(slot, newest());
    }
  }

  public void remove(int slot) {
    int bucket = bucket(lines[slot]);
    if (buckets[bucket] == slot) {
      buckets[bucket] = nextInBucket[slot];
    } else {
      int before = buckets[bucket];
      while (nextInBucket[before] != slot) {
        before = nextInBucket[before];
      }
      nextInBucket[before] = nextInBucket[slot];
    }
    lines[slot] = ABSENT;
    size--;
    moveAfter(slot, ends);
  }

  private void moveAfter(int slot, int place) {
    newer[older[slot]] = newer[slot];
    older[newer[slot]] = older[slot];
    older[slot] = place;
    newer[slot] = newer[place];
    older[newer[place]] = slot;
    newer[place] = slot;
  }

  private int bucket(long line) {
    return (int) ((line * 0x9E37_79B9_7F4A_7C15L) >>> 40) & (buckets.length - 1);
  }
}
