package io.github.warpsim.compiler.internal.tensor;

import io.github.warpsim.core.internal.numeric.Rounding;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The floating-point dot product of a tensor core, which is not a chain of fused multiply-adds. The
 * products are exact. They and the accumulator are aligned to the largest exponent among them, cut
 * off towards zero, and added as integers. An f32 result is cut off too; an f16 is rounded to
 * nearest. This gives an H100's bits for every form in {@code corpus/tensor}.
 */
final class AlignedProduct implements Product {
  /** The fraction bits that terms keep below the largest exponent: two more than an f32 has. */
  private static final int FRACTION_BITS = 25;

  private static final int F32_FRACTION_BITS = 23;
  private static final int F16_MAX_EXPONENT = 15;

  /** With 8-bit floats, wgmma keeps only this many, in the result as well. */
  private static final int FP8_FRACTION_BITS = 13;

  /** Below the exponent of any product, and far enough above a double's least to scale by. */
  private static final int LEAST_EXPONENT = -300;

  /**
   * The exponent given to zero. It puts a term below the least exponent, whatever it is multiplied
   * by.
   */
  private static final int ZERO_EXPONENT = -500;

  /**
   * The exponent given to an infinity or a NaN. It puts a term above all others, even if it is
   * multiplied by zero.
   */
  private static final int SPECIAL_EXPONENT = 2 * Double.MAX_EXPONENT;

  private static final int DOUBLE_FRACTION_BITS = 52;
  private static final double SUBNORMAL_STEPS = 1.0 / Float.MIN_VALUE;
  private static final Map<MatrixElement, int[]> EXPONENT_TABLES = new ConcurrentHashMap<>();

  private final MatrixShape shape;
  private final int[] aExponentOf;
  private final int[] bExponentOf;
  private final int[] sumExponentOf;
  private final MatrixElement sumType;
  private final int termsPerSum;
  private final int fractionBits;
  private final long resultMask;
  private final int[] places;
  private final long[] aMarks;
  private final long[] bMarks;

  /** Takes how many products are summed at once; a longer k takes several sums, one by one. */
  AlignedProduct(
      MatrixShape shape,
      MatrixElement aType,
      MatrixElement bType,
      MatrixElement sumType,
      int termsPerSum) {
    this.shape = shape;
    aExponentOf = exponentTable(aType);
    bExponentOf = exponentTable(bType);
    sumExponentOf = exponentTable(sumType);
    this.sumType = sumType;
    this.termsPerSum = termsPerSum;
    fractionBits = aType.isFp8() ? FP8_FRACTION_BITS : FRACTION_BITS;
    resultMask = -1L << (DOUBLE_FRACTION_BITS - Math.min(fractionBits, F32_FRACTION_BITS));
    places = CellVectors.places(shape);
    aMarks = Peaks.marksByDepth(termsPerSum, true);
    bMarks = Peaks.marksByDepth(termsPerSum, false);
  }

  @Override
  public void accumulate(MatrixBuffers matrices) {
    if (shape.m() == 1) {
      accumulateByCell(matrices);
      return;
    }
    if (cutsNothing(matrices)) {
      for (int start = 0; start < shape.k(); start += termsPerSum) {
        ExactSums.addTerms(matrices, shape, start, start + termsPerSum);
        roundSums(matrices.sums);
      }
      return;
    }
    int k = shape.k();
    for (int start = 0; start < k; start += termsPerSum) {
      matrices.aPeaks.find(
          matrices.a, aExponentOf, matrices.aExponents, shape.m(), k, start, termsPerSum, aMarks);
      matrices.bPeaks.find(
          matrices.b, bExponentOf, matrices.bExponents, shape.n(), k, start, termsPerSum, bMarks);
      for (int row = 0; row < shape.m(); row++) {
        findLargest(matrices, row, start);
        align(matrices, row);
      }
      matrices.vectors.addTerms(matrices, shape, start, start + termsPerSum);
      roundTotals(matrices, start);
    }
  }

  /**
   * Tells whether no term and no addend has a bit that its alignment would cut off. The first rows
   * are enough to rule out most data.
   */
  private boolean cutsNothing(MatrixBuffers matrices) {
    int k = shape.k();
    if (span(ExactSums.bits(matrices.a, k)) + span(ExactSums.bits(matrices.b, k)) > fractionBits) {
      return false;
    }
    long a = ExactSums.bits(matrices.a, shape.m() * k);
    long b = ExactSums.bits(matrices.b, shape.n() * k);
    long addends = ExactSums.bits(matrices.sums, places.length);
    int term = top(a, aExponentOf) + top(b, bExponentOf);
    int largest = Math.max(term, top(addends, sumExponentOf));
    if (termsPerSum < k) {
      // A later sum's addend holds the earlier terms, each less than four times its power of two.
      int growth = Integer.numberOfTrailingZeros(4 * k);
      largest = Math.max(Math.max(term + growth, largest) + 1, sumType.minExponent);
      if (sumType == MatrixElement.F16 && largest > F16_MAX_EXPONENT) {
        return false;
      }
    }
    return (a | b | addends) >= 0
        && largest - Math.min(bottom(a) + bottom(b), bottom(addends)) <= fractionBits;
  }

  /** Returns the greatest exponent of the numbers that have some {@link ExactSums#bits}. */
  private static int top(long bits, int[] table) {
    return exponent(
        Long.highestOneBit(bits) * Rounding.powerOfTwo(ExactSums.LEAST_EXPONENT), table);
  }

  private static int bottom(long bits) {
    return Long.numberOfTrailingZeros(bits) + ExactSums.LEAST_EXPONENT;
  }

  private static int span(long bits) {
    return bits == 0
        ? 0
        : Long.SIZE - 1 - Long.numberOfLeadingZeros(bits) - Long.numberOfTrailingZeros(bits);
  }

  private void roundSums(double[] sums) {
    for (int cell = 0; cell < places.length; cell++) {
      sums[cell] = round(sums[cell]);
    }
  }

  /** Finds the exponent that each sum in a row is aligned to. */
  private void findLargest(MatrixBuffers matrices, int row, int start) {
    long marks = matrices.aPeaks.marks[row];
    int top = matrices.aPeaks.tops[row];
    int[] bTops = matrices.bPeaks.tops;
    int levels = Peaks.levels(termsPerSum);
    int n = shape.n();
    for (int column = 0; column < n; column++) {
      int least =
          Math.max(LEAST_EXPONENT, exponent(matrices.sums[row * n + column], sumExponentOf));
      int shared = Peaks.shared(marks, matrices.bPeaks.marks[column], termsPerSum);
      int largest = Math.max(least, top + bTops[column] - levels + shared);
      // One test, which seldom holds, in place of two that the host could not predict.
      if ((shared - 1 & least - largest) < 0) {
        largest = largest(matrices, row * shape.k() + start, column * shape.k() + start, least);
      }
      matrices.largest[row * n + column] = largest;
    }
  }

  /**
   * Sets the scale of each sum in a row. Its total starts with the accumulator, and with 1 for each
   * negative term, which will be rounded down instead of cut off.
   */
  private void align(MatrixBuffers matrices, int row) {
    CellVectors vectors = matrices.vectors;
    long signs = matrices.aPeaks.signs[row];
    for (int column = 0, cell = row * shape.n(); column < shape.n(); column++, cell++) {
      double scale =
          Rounding.powerOfTwo(fractionBits - Math.min(matrices.largest[cell], -LEAST_EXPONENT));
      int negative = Peaks.negativeTerms(signs, matrices.bPeaks.signs[column]);
      vectors.scales[places[cell]] = scale * CellVectors.NUDGE;
      vectors.totals[places[cell]] = (int) (matrices.sums[cell] * scale) + negative;
    }
  }

  private void roundTotals(MatrixBuffers matrices, int start) {
    CellVectors vectors = matrices.vectors;
    double[] sums = matrices.sums;
    for (int cell = 0; cell < places.length; cell++) {
      int largest = matrices.largest[cell];
      if (largest > Double.MAX_EXPONENT) {
        int inA = cell / shape.n() * shape.k() + start;
        int inB = cell % shape.n() * shape.k() + start;
        sums[cell] = round(special(matrices, inA, inB, sums[cell]));
      } else {
        sums[cell] =
            round(vectors.totals[places[cell]] * Rounding.powerOfTwo(largest - fractionBits));
      }
    }
  }

  private void findExponents(MatrixBuffers matrices) {
    exponents(matrices.a, shape.m() * shape.k(), aExponentOf, matrices.aExponents);
    exponents(matrices.b, shape.n() * shape.k(), bExponentOf, matrices.bExponents);
  }

  /** Computes one dot product at a time, which suits the single row of a sparse product. */
  void accumulateByCell(MatrixBuffers matrices) {
    int k = shape.k();
    findExponents(matrices);
    for (int start = 0; start < k; start += termsPerSum) {
      for (int row = 0, cell = 0; row < shape.m(); row++) {
        for (int column = 0; column < shape.n(); column++, cell++) {
          matrices.sums[cell] =
              round(dot(matrices, row * k + start, column * k + start, matrices.sums[cell]));
        }
      }
    }
  }

  private double dot(MatrixBuffers matrices, int inA, int inB, double addend) {
    double[] a = matrices.a;
    double[] b = matrices.b;
    int largest =
        largest(matrices, inA, inB, Math.max(LEAST_EXPONENT, exponent(addend, sumExponentOf)));
    if (largest > Double.MAX_EXPONENT) {
      return special(matrices, inA, inB, addend);
    }
    double scale = Rounding.powerOfTwo(fractionBits - largest);
    long sum = (long) (addend * scale);
    for (int i = 0; i < termsPerSum; i++) {
      sum += (long) (a[inA + i] * b[inB + i] * scale);
    }
    return (double) sum * Rounding.powerOfTwo(largest - fractionBits);
  }

  private int largest(MatrixBuffers matrices, int inA, int inB, int least) {
    int largest = least;
    for (int i = 0; i < termsPerSum; i++) {
      largest = Math.max(largest, matrices.aExponents[inA + i] + matrices.bExponents[inB + i]);
    }
    return largest;
  }

  private double special(MatrixBuffers matrices, int inA, int inB, double addend) {
    double sum = addend;
    for (int i = 0; i < termsPerSum; i++) {
      sum += matrices.a[inA + i] * matrices.b[inB + i];
    }
    return sum;
  }

  /** Adding 0 makes a negative zero positive, as the hardware does. */
  private double round(double sum) {
    if (sumType == MatrixElement.F16) {
      return sumType.decode(sumType.encode(sum)) + 0.0;
    }
    double cut = Double.longBitsToDouble(Double.doubleToRawLongBits(sum) & resultMask);
    if (Math.abs(cut) < Float.MIN_NORMAL) {
      return (double) (long) (cut * SUBNORMAL_STEPS) / SUBNORMAL_STEPS;
    }
    return Math.abs(cut) <= Float.MAX_VALUE ? cut : (float) cut;
  }

  private static void exponents(double[] values, int count, int[] table, int[] exponents) {
    for (int i = 0; i < count; i++) {
      exponents[i] = exponent(values[i], table);
    }
  }

  /** A table takes no branch, which zeros among the data would make hard to predict. */
  private static int exponent(double value, int[] table) {
    int field = (int) (Double.doubleToRawLongBits(value) >>> DOUBLE_FRACTION_BITS);
    return table[field & (table.length - 1)];
  }

  /** Returns a type's exponents by the exponent field of a double, in which none is subnormal. */
  private static int[] exponentTable(MatrixElement type) {
    return EXPONENT_TABLES.computeIfAbsent(type, AlignedProduct::newExponentTable);
  }

  private static int[] newExponentTable(MatrixElement type) {
    int[] table = new int[2 * (Double.MAX_EXPONENT + 1)];
    Arrays.setAll(table, field -> Math.max(field - Double.MAX_EXPONENT, type.minExponent));
    table[0] = ZERO_EXPONENT;
    table[table.length - 1] = SPECIAL_EXPONENT;
    return table;
  }
}
