package io.github.warpsim.cache.internal;

import java.util.SplittableRandom;

/**
 * Says which slice is a line's home. Memory is cut into chunks of a few lines, and each round of as
 * many chunks as there are slices visits every slice once, starting at a hashed place. NVIDIA's own
 * hash is not published; this one shares what was measured of it: a stream loads all slices alike,
 * and no stride camps on a few.
 */
public final class SliceMap {
  private final int slices;
  private final int chunkShift;
  private final Divisor bySlices;
  private final int[] order;

  public SliceMap(int slices, int chunkLines) {
    this.slices = slices;
    chunkShift = Integer.numberOfTrailingZeros(chunkLines);
    bySlices = new Divisor(slices);
    // The order stands twice in the table, so that a place plus a start needs no wrapping.
    order = new int[2 * slices];
    SplittableRandom random = new SplittableRandom(1);
    for (int slice = 0; slice < slices; slice++) {
      int place = random.nextInt(slice + 1);
      order[slice] = order[place];
      order[place] = slice;
    }
    System.arraycopy(order, 0, order, slices, slices);
  }

  public int home(long line) {
    long chunk = line >>> chunkShift;
    long round = bySlices.quotient(chunk);
    long hash = round * 0x9E3779B97F4A7C15L;
    hash = (hash ^ hash >>> 32) * 0xBF58476D1CE4E5B9L;
    int start = (int) ((hash >>> 32) * slices >>> 32);
    return order[(int) (chunk - round * slices) + start];
  }

  /** Numbers the lines of one home consecutively. */
  public long indexInHome(long line) {
    return bySlices.quotient(line >>> chunkShift) << chunkShift | line & (1L << chunkShift) - 1;
  }
}
