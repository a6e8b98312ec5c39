package io.github.warpsim.cache.internal;

import java.util.Arrays;

/**
 * Measures how many other lines a stream of accesses touches before it returns to a line: the stack
 * distance of Mattson et al. (IBM Systems Journal, 1970). A fully associative LRU cache hits
 * exactly when that is less than its capacity, so one pass gives the hit rate at every capacity.
 *
 * <p>Accesses are weighed in sectors, and a sector's first use misses even if its line is present.
 * Each line's latest access is a mark in a Fenwick tree over time, as in Bennett and Kruskal
 * (1975), so an access costs O(log n).
 */
public final class ReuseDistances {
  private static final int INITIAL_SIZE = 1 << 10;

  /** A Fenwick tree: 1 at each time that is still some line's latest access. Times start at 1. */
  private int[] marks = new int[INITIAL_SIZE + 1];

  private int now;

  // An open-addressed table by line. A time of 0 is an empty slot.
  private long[] lines = new long[INITIAL_SIZE];
  private int[] lastTimes = new int[INITIAL_SIZE];
  private int[] sectorsSeen = new int[INITIAL_SIZE];
  private int distinctLines;

  private long[] sectorsByDistance = new long[INITIAL_SIZE];
  private long sectorsCounted;

  /**
   * Records a read. Memory grows by 4 bytes an access and about 50 a distinct line.
   *
   * @param sectors a bit for each sector of the line that is wanted
   */
  public void read(long line, int sectors) {
    int slot = slotOf(line);
    if (lastTimes[slot] != 0) {
      int distance = distinctLines - marksUpTo(lastTimes[slot]);
      sectorsByDistance[distance] += Integer.bitCount(sectors & sectorsSeen[slot]);
    }
    sectorsCounted += Integer.bitCount(sectors);
    touch(slot, line, sectors);
  }

  /** Records a write, which takes room and can be read back, but is neither a hit nor a miss. */
  public void write(long line, int sectors) {
    touch(slotOf(line), line, sectors);
  }

  /**
   * Returns the hit rate of the reads at each capacity in lines, from 0 up to the number of
   * distinct lines. No larger cache does better.
   */
  public double[] hitRates() {
    double[] rates = new double[distinctLines + 1];
    long hits = 0;
    for (int capacity = 1; capacity <= distinctLines; capacity++) {
      hits += sectorsByDistance[capacity - 1];
      rates[capacity] = (double) hits / Math.max(1, sectorsCounted);
    }
    return rates;
  }

  private void touch(int slot, long line, int sectors) {
    if (lastTimes[slot] == 0) {
      lines[slot] = line;
      distinctLines++;
    } else {
      mark(lastTimes[slot], -1);
    }
    if (++now == marks.length) {
      // The new root covers all time so far, and the other new nodes cover only the future.
      marks = Arrays.copyOf(marks, 2 * now - 1);
      marks[marks.length - 1] = marks[now - 1];
    }
    mark(now, 1);
    lastTimes[slot] = now;
    sectorsSeen[slot] |= sectors;
    if (2 * distinctLines > lines.length) {
      growTable();
    }
  }

  private void mark(int time, int change) {
    for (int node = time; node < marks.length; node += node & -node) {
      marks[node] += change;
    }
  }

  private int marksUpTo(int time) {
    int sum = 0;
    for (int node = time; node > 0; node -= node & -node) {
      sum += marks[node];
    }
    return sum;
  }

  private int slotOf(long line) {
    int mask = lines.length - 1;
    int slot = (int) (line * 0x9E3779B97F4A7C15L >>> Long.numberOfLeadingZeros(mask));
    while (lastTimes[slot] != 0 && lines[slot] != line) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void growTable() {
    long[] oldLines = lines;
    int[] oldTimes = lastTimes;
    int[] oldSectors = sectorsSeen;
    lines = new long[2 * oldLines.length];
    lastTimes = new int[lines.length];
    sectorsSeen = new int[lines.length];
    sectorsByDistance = Arrays.copyOf(sectorsByDistance, lines.length);
    for (int old = 0; old < oldLines.length; old++) {
      if (oldTimes[old] != 0) {
        int slot = slotOf(oldLines[old]);
        lines[slot] = oldLines[old];
        lastTimes[slot] = oldTimes[old];
        sectorsSeen[slot] = oldSectors[old];
      }
    }
  }
}
