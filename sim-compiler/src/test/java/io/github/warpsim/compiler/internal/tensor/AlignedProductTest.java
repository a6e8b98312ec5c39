package io.github.warpsim.compiler.internal.tensor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the product of all cells at once to the one that takes a dot product at a time. */
class AlignedProductTest {
  private enum Data {
    SMALL_INTEGERS,
    FEW_BITS,
    NORMAL,
    SPREAD,
    MOSTLY_ZERO,
    TINY,
    ANY_BITS,
    SOME_SPECIAL
  }

  private final Random random = new Random(21);

  // Data with few bits lie on both sides of the limit up to which sums are exact.
  private boolean narrow;
  private int significant;
  private int leastBit;
  private int spread;

  @ParameterizedTest
  @CsvSource({
    "16, 16, 16, 16, F16, F32",
    "16, 8, 8, 8, F16, F16",
    "32, 8, 16, 16, BF16, F32",
    "8, 32, 16, 16, F16, F16",
    "16, 16, 8, 4, TF32, F32",
    "16, 8, 32, 16, F16, F32",
    "16, 24, 32, 32, E4M3, F32",
    "16, 8, 32, 32, E5M2, F16",
    "16, 256, 16, 16, BF16, F32"
  })
  void givesTheSameBits(int m, int n, int k, int terms, MatrixElement factor, MatrixElement sum) {
    AlignedProduct product =
        new AlignedProduct(new MatrixShape(m, n, k), factor, factor, sum, terms);
    MatrixBuffers matrices = MatrixBuffers.own();
    for (int trial = 0; trial < 200_000 / (m * n); trial++) {
      narrow = trial % 3 == 0;
      fill(matrices.a, m * k, factor);
      fill(matrices.b, n * k, factor);
      fill(matrices.sums, m * n, sum);
      if (trial % 4 == 1) {
        cancelPairs(matrices, m * k, n * k);
      } else if (trial % 4 == 2) {
        Arrays.fill(matrices.sums, 0, m * n, 0);
        product.accumulateByCell(matrices);
        Arrays.setAll(matrices.sums, cell -> -matrices.sums[cell]);
      }
      double[] addends = Arrays.copyOf(matrices.sums, m * n);
      product.accumulateByCell(matrices);
      long[] expected = bits(matrices.sums, m * n);
      System.arraycopy(addends, 0, matrices.sums, 0, m * n);
      product.accumulate(matrices);
      assertThat(bits(matrices.sums, m * n)).as("trial %s", trial).isEqualTo(expected);
    }
  }

  /** Makes every second term the negative of the one before, except for a few. */
  private void cancelPairs(MatrixBuffers matrices, int aCells, int bCells) {
    for (int cell = 0; cell < aCells; cell += 2) {
      matrices.a[cell + 1] = random.nextInt(8) == 0 ? matrices.a[cell + 1] : -matrices.a[cell];
    }
    for (int cell = 0; cell < bCells; cell += 2) {
      matrices.b[cell + 1] = matrices.b[cell];
    }
  }

  private void fill(double[] matrix, int cells, MatrixElement type) {
    Data data = narrow ? Data.FEW_BITS : Data.values()[random.nextInt(Data.values().length)];
    significant =
        1 + random.nextInt(type.bits == Byte.SIZE ? 3 : type == MatrixElement.F32 ? 24 : 8);
    leastBit = random.nextInt(-6, 1);
    spread = 1 + random.nextInt(type.bits == Byte.SIZE ? 4 : 8);
    for (int cell = 0; cell < cells; cell++) {
      matrix[cell] = (random.nextBoolean() ? 1 : -1) * value(data, type);
    }
  }

  private double value(Data data, MatrixElement type) {
    return switch (data) {
      case SMALL_INTEGERS -> random.nextInt(8);
      case FEW_BITS -> fewBits();
      case NORMAL -> near(type, -2, 1);
      case SPREAD -> near(type, -6, 7);
      case MOSTLY_ZERO -> random.nextInt(8) == 0 ? near(type, -6, 7) : 0;
      case TINY -> type.decode(random.nextInt() >>> (Integer.SIZE - type.bits * 3 / 4));
      case ANY_BITS -> type.decode(random.nextInt());
      case SOME_SPECIAL ->
          switch (random.nextInt(64)) {
            case 0 -> Double.NaN;
            case 1, 2 -> Double.POSITIVE_INFINITY;
            default -> random.nextInt(3);
          };
    };
  }

  private double fewBits() {
    return Math.scalb((double) random.nextInt(1 << significant), leastBit + random.nextInt(spread));
  }

  private double near(MatrixElement type, int leastExponent, int greatestExponent) {
    while (true) {
      double value = type.decode(random.nextInt());
      if (Math.getExponent(value) >= type.minExponent && Double.isFinite(value)) {
        int exponent = random.nextInt(leastExponent, greatestExponent + 1);
        return Math.scalb(value, exponent - Math.getExponent(value));
      }
    }
  }

  private static long[] bits(double[] values, int count) {
    return Arrays.stream(values, 0, count).mapToLong(Double::doubleToLongBits).toArray();
  }
}
