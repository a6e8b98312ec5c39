package io.github.warpsim.compiler.internal.tensor;

/**
 * Products whose sums lose no bit, so that their terms can be added in any order: those of
 * integers, and those of floats with few significant bits, as in tests and quantised models.
 */
final class ExactSums {
  /** The exponent of the lowest bit of {@link #bits}: that of the least half-precision number. */
  static final int LEAST_EXPONENT = -24;

  private static final int FRACTION_BITS = 52;

  /** Added to a small number, it leaves that in its fraction, in units of the least exponent. */
  private static final double SHIFTER = 0x1p28;

  private ExactSums() {}

  /**
   * Returns the bits that are set in the size of any of the first values, as a fixed-point number;
   * or -1 if one does not fit that.
   */
  static long bits(double[] values, int count) {
    long bits = 0;
    long lost = 0;
    for (int i = 0; i < count; i++) {
      double size = Math.abs(values[i]);
      bits |= Double.doubleToRawLongBits(size + SHIFTER);
      lost |= Double.doubleToRawLongBits(size + SHIFTER - SHIFTER - size);
    }
    bits &= ~Double.doubleToRawLongBits(SHIFTER);
    return lost == 0 && bits >>> FRACTION_BITS == 0 ? bits : -1;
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
