package io.github.warpsim.compiler.internal.tensor;

/**
 * A value for every cell of a product, so that one term of all the dot products is one long loop.
 * HotSpot vectorises such a loop only if all its arrays have the same index. Place p therefore
 * stands for row {@code p % m} and column {@code p % (n + 1)}. As m is a power of two and n is
 * even, every cell has one place, and a column of either factor is spread by repeating it. Column n
 * is padding.
 */
final class CellVectors {
  /** The largest product is a warp's part of a wgmma: 16 by 256. */
  private static final int MOST_PLACES = 16 * (256 + 1);

  /**
   * A product has at most 22 significant bits. Times this it is never a whole number, and has
   * passed none, so rounding it down cuts a positive product off, and leaves a negative one 1 too
   * low.
   */
  static final double NUDGE = 1 + 0x1p-30;

  /** The power of two that aligns each cell's terms, times {@link #NUDGE}. */
  final double[] scales = new double[MOST_PLACES];

  /** The sums of the aligned terms, which are whole numbers. */
  final double[] totals = new double[MOST_PLACES];

  private final double[] a = new double[MOST_PLACES];
  private final double[] b = new double[MOST_PLACES];

  /** Returns the place of each cell. */
  static int[] places(MatrixShape shape) {
    int[] places = new int[shape.m() * shape.n()];
    for (int place = 0; place < length(shape); place++) {
      int column = place % (shape.n() + 1);
      if (column < shape.n()) {
        places[place % shape.m() * shape.n() + column] = place;
      }
    }
    return places;
  }

  private static int length(MatrixShape shape) {
    return shape.m() * (shape.n() + 1);
  }

  /** Adds a run of terms to {@link #totals}, each scaled and rounded down. */
  void addTerms(MatrixBuffers matrices, MatrixShape shape, int start, int end) {
    int length = length(shape);
    for (int term = start; term < end; term++) {
      for (int row = 0; row < shape.m(); row++) {
        a[row] = matrices.a[row * shape.k() + term];
      }
      for (int column = 0; column < shape.n(); column++) {
        b[column] = matrices.b[column * shape.k() + term];
      }
      repeat(a, shape.m(), length);
      repeat(b, shape.n() + 1, length);
      addFloors(totals, a, b, scales, length);
    }
  }

  private static void repeat(double[] array, int period, int length) {
    for (int filled = period; filled < length; filled *= 2) {
      System.arraycopy(array, 0, array, filled, Math.min(filled, length - filled));
    }
  }

  /** A cast, which would cut towards zero, is not vectorised. */
  private static void addFloors(
      double[] totals, double[] a, double[] b, double[] scales, int length) {
    for (int i = 0; i < length; i++) {
      totals[i] += Math.floor(a[i] * b[i] * scales[i]);
    }
  }
}
