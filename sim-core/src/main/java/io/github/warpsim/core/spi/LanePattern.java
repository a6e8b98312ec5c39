package io.github.warpsim.core.spi;

/**
 * Where the active lanes of an access point, relative to the lowest of them. An instruction usually
 * repeats its pattern from warp to warp while the base moves, so whatever depends only on the
 * pattern can be kept until {@link #generation()} changes. Only the simulator changes one.
 */
public final class LanePattern {
  /** The {@link #stride()} of lanes that are not evenly spaced. */
  public static final long IRREGULAR = Long.MIN_VALUE;

  private final long[] offsets = new long[WarpView.LANES];
  private int mask;
  private long lowest;
  private long highest;
  private long stride;
  private long offsetBits;
  private long generation;

  /**
   * Takes the pattern of the given addresses, indexed by lane, and returns its base: the address of
   * the lowest active lane. The mask must not be 0.
   */
  public long set(int lanes, long[] addresses) {
    int first = Integer.numberOfTrailingZeros(lanes);
    long base = addresses[first];
    if ((lanes & mask) == -1 && hasOffsets(addresses, base)) {
      return base;
    }
    long changed = lanes ^ mask;
    long low = 0;
    long high = 0;
    long bits = 0;
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      long offset = addresses[lane] - base;
      changed |= offset ^ offsets[lane];
      low = Math.min(low, offset);
      high = Math.max(high, offset);
      bits |= offset;
      offsets[lane] = offset;
    }
    describe(lanes, low, high, bits);
    generation += changed == 0 ? 0 : 1;
    return base;
  }

  /**
   * Takes the pattern of elements of an array, whose size is the scale. The lanes' indices are the
   * words from a place on. The mask must not be 0.
   */
  public void setIndexed(int lanes, int[] indices, int from, int scale, boolean signed) {
    int flip = signed ? 0 : Integer.MIN_VALUE;
    int first = indices[from + Integer.numberOfTrailingZeros(lanes)] ^ flip;
    int low = first;
    int high = first;
    long bits = 0;
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      int index = indices[from + lane] ^ flip;
      long offset = ((long) index - first) * scale;
      low = Math.min(low, index);
      high = Math.max(high, index);
      bits |= offset;
      offsets[lane] = offset;
    }
    describe(lanes, ((long) low - first) * scale, ((long) high - first) * scale, bits);
    generation++;
  }

  private void describe(int lanes, long low, long high, long bits) {
    mask = lanes;
    lowest = low;
    highest = high;
    offsetBits = bits;
    stride = findStride();
  }

  private long findStride() {
    int rest = mask & mask - 1;
    if (rest == 0) {
      return 0;
    }
    int first = Integer.numberOfTrailingZeros(mask);
    int second = Integer.numberOfTrailingZeros(rest);
    long step = second - first == 1 ? offsets[second] : offsets[second] / (second - first);
    for (int todo = rest; todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      if (offsets[lane] != step * (lane - first)) {
        return IRREGULAR;
      }
    }
    return step;
  }

  private boolean hasOffsets(long[] addresses, long base) {
    for (int lane = WarpView.LANES - 1; lane > 0; lane--) {
      if (addresses[lane] - base != offsets[lane]) {
        return false;
      }
    }
    return true;
  }

  /** Returns the active lanes. */
  public int mask() {
    return mask;
  }

  /** Returns an active lane's distance from the base, in bytes. */
  public long offset(int lane) {
    return offsets[lane];
  }

  /** Returns the least offset, which is 0 or negative. */
  public long lowest() {
    return lowest;
  }

  /** Returns the greatest offset. */
  public long highest() {
    return highest;
  }

  /** Returns the bytes from one lane to the next: 0 if all agree, or {@link #IRREGULAR}. */
  public long stride() {
    return stride;
  }

  /** Returns whether every offset is a multiple of the given power of two. */
  public boolean alignedTo(int bytes) {
    return (offsetBits & (bytes - 1)) == 0;
  }

  /** Returns a number that changes whenever this instance's mask or offsets do. */
  public long generation() {
    return generation;
  }
}
