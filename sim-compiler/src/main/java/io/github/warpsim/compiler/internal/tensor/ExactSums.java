package io.github.warpsim.compiler.internal.tensor;

/**
 * Products whose sums lose no bit, so that their terms can be added in any order: those of
 * integers, and those of floats with few significant bits, as in tests and quantised models.
 */
final class ExactSums {
  private static final int FRACTION_BITS = 52;
  private static final int EXPONENT_MASK = 0x7FF;

  private ExactSums() {}

  /**
   * Returns the exponent of the lowest bit that is set in any of the first values; a very great one
   * if all are zero.
   */
  static int lowestBit(double[] values, int count) {
    int lowest = EXPONENT_MASK;
    for (int i = 0; i < count; i++) {
      long bits = Double.doubleToRawLongBits(values[i]);
      // The exponent field of zero wraps round to the greatest.
      int field = (int) (bits >>> FRACTION_BITS) - 1 & EXPONENT_MASK;
      lowest = Math.min(lowest, field + Long.numberOfTrailingZeros(bits | 1L << FRACTION_BITS));
    }
    return lowest + 1 - Double.MAX_EXPONENT - FRACTION_BITS;
  }

  /** Returns the one of the first values that has the greatest exponent, less its sign. */
  static double greatest(double[] values, int count) {
    int high = 0;
    for (int i = 0; i < count; i++) {
      high = Math.max(high, (int) (Double.doubleToRawLongBits(values[i]) << 1 >>> 33));
    }
    return Double.longBitsToDouble((long) high << Integer.SIZE);
  }

  /** Adds a run of terms to every sum, for two rows and four columns at a time. */
  static void addTerms(MatrixBuffers matrices, MatrixShape shape, int start, int end) {
    for (int row = 0; row < shape.m(); row += 2) {
      for (int column = 0; column < shape.n(); column += 4) {
        addTile(matrices, shape, row, column, start, end);
      }
    }
  }

  private static void addTile(
      MatrixBuffers matrices, MatrixShape shape, int row, int column, int start, int end) {
    double[] a = matrices.a;
    double[] b = matrices.b;
    double[] sums = matrices.sums;
    int k = shape.k();
    int upper = row * shape.n() + column;
    int lower = upper + shape.n();
    double upper0 = sums[upper];
    double upper1 = sums[upper + 1];
    double upper2 = sums[upper + 2];
    double upper3 = sums[upper + 3];
    double lower0 = sums[lower];
    double lower1 = sums[lower + 1];
    double lower2 = sums[lower + 2];
    double lower3 = sums[lower + 3];
    for (int term = start; term < end; term++) {
      double above = a[row * k + term];
      double below = a[(row + 1) * k + term];
      double factor = b[column * k + term];
      upper0 = Math.fma(above, factor, upper0);
      lower0 = Math.fma(below, factor, lower0);
      factor = b[(column + 1) * k + term];
      upper1 = Math.fma(above, factor, upper1);
      lower1 = Math.fma(below, factor, lower1);
      factor = b[(column + 2) * k + term];
      upper2 = Math.fma(above, factor, upper2);
      lower2 = Math.fma(below, factor, lower2);
      factor = b[(column + 3) * k + term];
      upper3 = Math.fma(above, factor, upper3);
      lower3 = Math.fma(below, factor, lower3);
    }
    sums[upper] = upper0;
    sums[upper + 1] = upper1;
    sums[upper + 2] = upper2;
    sums[upper + 3] = upper3;
    sums[lower] = lower0;
    sums[lower + 1] = lower1;
    sums[lower + 2] = lower2;
    sums[lower + 3] = lower3;
  }
}
