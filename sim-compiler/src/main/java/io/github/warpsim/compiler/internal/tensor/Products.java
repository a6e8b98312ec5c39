package io.github.warpsim.compiler.internal.tensor;

import io.github.warpsim.compiler.internal.isa.ops.DirectedFloats;
import io.github.warpsim.compiler.internal.isa.ops.Floats;
import io.github.warpsim.core.internal.numeric.Rounding;
import io.github.warpsim.core.spi.WarpView;
import java.util.Arrays;

/** The products that are not a single {@link AlignedProduct}, as an H100 computes them. */
final class Products {
  private Products() {}

  /** Adds to a sum the products of a row of A and one of B, which start at the given cells. */
  private interface Dot {
    double apply(MatrixBuffers matrices, int inA, int inB, double sum);
  }

  /** Exact sums, which saturate or wrap once, at the end. On single bits a product is an and. */
  static Product integer(MatrixShape shape, boolean saturating, boolean xor) {
    int k = shape.k();
    if (!xor && shape.m() > 1) {
      return matrices -> {
        ExactSums.addTerms(matrices, shape, 0, k);
        for (int cell = 0; saturating && cell < shape.m() * shape.n(); cell++) {
          matrices.sums[cell] = (int) matrices.sums[cell];
        }
      };
    }
    return byCell(
        shape,
        (matrices, inA, inB, start) -> {
          double sum = start;
          for (int i = 0; i < k; i++) {
            double a = matrices.a[inA + i];
            double b = matrices.b[inB + i];
            sum += xor ? Math.abs(a - b) : a * b;
          }
          return saturating ? (int) sum : sum;
        });
  }

  /** Double precision is a chain of fused multiply-adds in the order of k. */
  static Product chained(MatrixShape shape, int rounding) {
    int k = shape.k();
    return byCell(
        shape,
        (matrices, inA, inB, start) -> {
          double sum = start;
          for (int i = 0; i < k; i++) {
            double a = matrices.a[inA + i];
            double b = matrices.b[inB + i];
            sum =
                rounding == Rounding.NEAREST
                    ? Floats.fma(a, b, sum)
                    : DirectedFloats.fma(a, b, sum, rounding);
          }
          return sum;
        });
  }

  private static Product byCell(MatrixShape shape, Dot dot) {
    return matrices -> {
      for (int row = 0, cell = 0; row < shape.m(); row++) {
        for (int column = 0; column < shape.n(); column++, cell++) {
          matrices.sums[cell] =
              dot.apply(matrices, row * shape.k(), column * shape.k(), matrices.sums[cell]);
        }
      }
    };
  }

  /**
   * For Volta's four m8n8k4 products, ptxas emits single-precision arithmetic that adds C last. It
   * starts from zero, but with A in columns from the first product, which keeps a zero's sign.
   */
  static Product quadPairs(boolean rowMajorA) {
    int size = Fragment.TILE_ROWS;
    int k = 4;
    return matrices -> {
      for (int cell = 0; cell < WarpView.LANES * size; cell++) {
        int row = cell / size;
        int column = row / size * size + cell % size;
        float sum = rowMajorA ? 0 : -0f;
        for (int i = 0; i < k; i++) {
          // A product of halves is exact in single precision, so this is a fused multiply-add.
          sum += (float) (matrices.a[row * k + i] * matrices.b[column * k + i]);
        }
        matrices.sums[cell] = sum + (float) matrices.sums[cell];
      }
    };
  }

  /**
   * For {@code mma} on 8-bit floats, ptxas widens them to halves. One product takes the low pair of
   * each register and a second the high pair, starting from zero; C is added last.
   */
  static Product widened(MatrixShape shape, MatrixElement sumType) {
    Product halves =
        new AlignedProduct(shape, MatrixElement.F16, MatrixElement.F16, sumType, shape.k() / 2);
    int cells = shape.m() * shape.n();
    return matrices -> {
      lowPairsFirst(matrices.a, shape.m(), shape.k(), matrices.addends);
      lowPairsFirst(matrices.b, shape.n(), shape.k(), matrices.addends);
      System.arraycopy(matrices.sums, 0, matrices.addends, 0, cells);
      Arrays.fill(matrices.sums, 0, cells, 0);
      halves.accumulate(matrices);
      for (int cell = 0; cell < cells; cell++) {
        matrices.sums[cell] += matrices.addends[cell];
      }
    };
  }

  private static void lowPairsFirst(double[] matrix, int rows, int k, double[] spare) {
    for (int start = 0; start < rows * k; start += k) {
      System.arraycopy(matrix, start, spare, 0, k);
      for (int i = 0; i < k; i++) {
        matrix[start + i / 2 % 2 * (k / 2) + i / 4 * 2 + i % 2] = spare[i];
      }
    }
  }
}
