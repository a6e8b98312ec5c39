package io.github.warpsim.compiler.internal.tensor;

import io.github.warpsim.core.internal.exec.Bits;

/**
 * Where each row of a factor has its greatest exponents. From these, the greatest exponent among a
 * dot product's terms is nearly always found without going through them.
 *
 * <p>A row has a few levels, each with a bit for every term. Level d marks the terms that are at
 * most d below the row's top. A's levels ascend in a long and B's descend, so that one {@code &}
 * tests all the pairs of levels with the same sum.
 */
final class Peaks {
  private static final int MOST_ROWS = 256;
  private static final int MOST_LEVELS = 4;

  /** The bits of a double's fraction that are in its high word. */
  private static final int HIGH_FRACTION_BITS = 20;

  /** The greatest exponent of each row. */
  final int[] tops = new int[MOST_ROWS];

  final long[] marks = new long[MOST_ROWS];

  /** A bit for each positive term of a row in the low word, and for each negative in the high. */
  final long[] signs = new long[MOST_ROWS];

  static int levels(int terms) {
    return Math.min(MOST_LEVELS, Long.SIZE / terms);
  }

  /** Returns the marks of a row's first term, by how far it is below the top. */
  static long[] marksByDepth(int terms, boolean ascending) {
    int levels = levels(terms);
    long[] marks = new long[levels + 1];
    for (int depth = levels - 1; depth >= 0; depth--) {
      marks[depth] = marks[depth + 1] | 1L << terms * (ascending ? depth : levels - 1 - depth);
    }
    return marks;
  }

  /**
   * Takes a run of terms from each row of a factor.
   *
   * @param exponentOf the exponents by the exponent field of a double
   * @param exponents takes the exponent of each of those terms
   */
  void find(
      double[] factor,
      int[] exponentOf,
      int[] exponents,
      int rows,
      int k,
      int start,
      int terms,
      long[] marksByDepth) {
    for (int row = 0, first = start; row < rows; row++, first += k) {
      int top = Integer.MIN_VALUE;
      int negative = 0;
      int zero = 0;
      for (int i = first + terms - 1; i >= first; i--) {
        int high = (int) (Double.doubleToRawLongBits(factor[i]) >>> Integer.SIZE);
        int exponent = exponentOf[high >>> HIGH_FRACTION_BITS & exponentOf.length - 1];
        exponents[i] = exponent;
        top = Math.max(top, exponent);
        negative += negative + (high >>> 31);
        zero += zero + ((high & Integer.MAX_VALUE) - 1 >>> 31);
      }
      tops[row] = top;
      signs[row] = Bits.join(~negative & ~zero & -1 >>> Integer.SIZE - terms, negative & ~zero);
      marks[row] = marks(exponents, first, terms, top, marksByDepth);
    }
  }

  private static long marks(int[] exponents, int first, int terms, int top, long[] marksByDepth) {
    int unmarked = marksByDepth.length - 1;
    long found = 0;
    for (int i = first + terms - 1; i >= first; i--) {
      found += found + marksByDepth[Math.min(top - exponents[i], unmarked)];
    }
    return found;
  }

  /** Returns how many products of two rows are negative, given their {@link #signs}. */
  static int negativeTerms(long a, long b) {
    return Long.bitCount(a & Long.rotateLeft(b, Integer.SIZE));
  }

  /**
   * Returns how many levels a row of A and one of B share. Their greatest term is below the sum of
   * their tops by the number of other levels, or if they share none, by at least that.
   */
  static int shared(long a, long b, int terms) {
    long second = b >>> terms;
    long third = second >>> terms;
    return any(a & b) + any(a & second) + any(a & third) + any(a & (third >>> terms));
  }

  private static int any(long bits) {
    return (int) ((bits | -bits) >>> (Long.SIZE - 1));
  }
}
