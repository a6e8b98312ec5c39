package io.github.warpsim.compiler.internal.tensor;

import io.github.warpsim.compiler.internal.isa.ops.Packing;
import io.github.warpsim.core.spi.WarpView;
import java.util.function.IntBinaryOperator;

/**
 * A matrix spread over the registers of a warp. A is held as m rows of k and B as n rows of k, so
 * that every dot product runs along a row of each. A cell is {@code row * columns + column}.
 *
 * <p>The layouts are the PTX manual's. Those of {@code wmma}, which it leaves open, are an H100's.
 */
final class Fragment {

  /** A tile is 8 rows. Four neighbouring lanes share a row, each with a run of its elements. */
  static final int TILE_ROWS = 8;

  static final int LANES_PER_ROW = 4;

  final MatrixElement type;
  final int rows;
  final int columns;

  /** By element and then lane. */
  private final int[] cells;

  /** Whether each word holds two elements that are neighbours in a row. */
  private final boolean inPairs;

  private Fragment(
      MatrixElement type, int rows, int columns, IntBinaryOperator cellOfLaneAndElement) {
    this.type = type;
    this.rows = rows;
    this.columns = columns;
    cells = new int[rows * columns];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = cellOfLaneAndElement.applyAsInt(i % WarpView.LANES, i / WarpView.LANES);
    }
    inPairs = type.bits == Short.SIZE && cells[WarpView.LANES] == cells[0] + 1;
  }

  /** A or B: a register for each tile. Tiles go down a band of 16 rows, and then along k. */
  static Fragment factor(MatrixElement type, int rows, int k) {
    return tiled(type, rows, k, type.perRegister(), Math.min(rows, 2 * TILE_ROWS));
  }

  /** The B of {@code wmma}, which with 16 columns is two of {@code mma}'s side by side. */
  static Fragment wmmaB(MatrixElement type, MatrixShape shape) {
    return shape.m() == shape.n()
        ? tiled(type, shape.n(), shape.k(), type.perRegister(), TILE_ROWS)
        : factor(type, shape.n(), shape.k());
  }

  /** C or D: two elements for each tile. A wide product of 8 rows is done as its transpose. */
  static Fragment accumulator(MatrixElement type, int m, int n) {
    if (m > TILE_ROWS || n == m) {
      return tiled(type, m, n, 2, m);
    }
    Fragment tall = tiled(type, n, m, 2, n);
    return new Fragment(type, m, n, (lane, i) -> tall.column(lane, i) * n + tall.row(lane, i));
  }

  /** A or B of Volta's f16 m8n8k4: four matrices, one under another, each on eight lanes. */
  static Fragment quadPairFactor(boolean alongK) {
    return new Fragment(
        MatrixElement.F16,
        WarpView.LANES,
        4,
        (lane, i) ->
            alongK ? (quadRow(lane) + lane % 4) * 4 + i : (quadRow(lane) + i) * 4 + lane % 4);
  }

  static Fragment quadPairAccumulator(MatrixElement type) {
    return new Fragment(
        type,
        WarpView.LANES,
        TILE_ROWS,
        (lane, i) ->
            type == MatrixElement.F16
                ? (quadRow(lane) + lane % 4) * TILE_ROWS + i
                : (quadRow(lane) + (lane & 1) + (i & 2)) * TILE_ROWS
                    + (i & 4)
                    + (lane & 2)
                    + (i & 1));
  }

  /** Quads q and q + 4 hold the upper and the lower half of matrix q. */
  private static int quadRow(int lane) {
    return lane / 4 % 4 * TILE_ROWS + lane / 16 * 4;
  }

  private static Fragment tiled(MatrixElement type, int rows, int columns, int run, int bandRows) {
    int down = bandRows / TILE_ROWS;
    int across = columns / (LANES_PER_ROW * run);
    return new Fragment(
        type,
        rows,
        columns,
        (lane, element) -> {
          int tile = element / run;
          int row =
              tile / (down * across) * bandRows + tile % down * TILE_ROWS + lane / LANES_PER_ROW;
          int column =
              (tile / down % across * LANES_PER_ROW + lane % LANES_PER_ROW) * run + element % run;
          return row * columns + column;
        });
  }

  int elementsPerLane() {
    return cells.length / WarpView.LANES;
  }

  /** Returns the 32-bit words of each lane. */
  int words() {
    return elementsPerLane() * type.bits / Integer.SIZE;
  }

  int row(int lane, int element) {
    return cells[element * WarpView.LANES + lane] / columns;
  }

  int column(int lane, int element) {
    return cells[element * WarpView.LANES + lane] % columns;
  }

  /** Decodes the matrix, whose word w of lane l is {@code registers[frame + planes[w] + l]}. */
  void read(int[] registers, int frame, int[] planes, double[] matrix) {
    if (type.bits <= Short.SIZE) {
      readNarrow(registers, frame, planes, matrix);
    } else if (type == MatrixElement.F32) {
      readFloats(registers, frame, planes, matrix);
    } else {
      readWide(registers, frame, planes, matrix);
    }
  }

  private void readNarrow(int[] registers, int frame, int[] planes, double[] matrix) {
    float[] values = type.valuesByBits();
    if (inPairs) {
      readPairs(registers, frame, planes, values, matrix);
      return;
    }
    for (int element = 0; element < elementsPerLane(); element++) {
      int plane = frame + planes[element * type.bits / Integer.SIZE];
      int shift = element * type.bits % Integer.SIZE;
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        matrix[cells[element * WarpView.LANES + lane]] =
            values[(registers[plane + lane] >>> shift) & (values.length - 1)];
      }
    }
  }

  private void readPairs(
      int[] registers, int frame, int[] planes, float[] values, double[] matrix) {
    for (int word = 0; word < words(); word++) {
      int plane = frame + planes[word];
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        int pair = registers[plane + lane];
        int cell = cells[2 * word * WarpView.LANES + lane];
        matrix[cell] = values[pair & values.length - 1];
        matrix[cell + 1] = values[pair >>> Short.SIZE & values.length - 1];
      }
    }
  }

  private void readFloats(int[] registers, int frame, int[] planes, double[] matrix) {
    for (int word = 0; word < elementsPerLane(); word++) {
      int plane = frame + planes[word];
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        matrix[cells[word * WarpView.LANES + lane]] = Float.intBitsToFloat(registers[plane + lane]);
      }
    }
  }

  private void readWide(int[] registers, int frame, int[] planes, double[] matrix) {
    for (int element = 0; element < elementsPerLane(); element++) {
      int word = element * type.bits / Integer.SIZE;
      int low = frame + planes[word];
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        matrix[cells[element * WarpView.LANES + lane]] =
            type == MatrixElement.F64
                ? wide(registers[low + lane], registers[frame + planes[word + 1] + lane])
                : type.decode(registers[low + lane]);
      }
    }
  }

  /** Encodes an accumulator into the registers that {@link #read} would take it from. */
  void write(double[] matrix, int[] registers, int frame, int[] planes) {
    if (type != MatrixElement.F32) {
      writeAny(matrix, registers, frame, planes);
      return;
    }
    for (int word = 0; word < elementsPerLane(); word++) {
      int plane = frame + planes[word];
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        registers[plane + lane] =
            MatrixElement.encodeFloat(matrix[cells[word * WarpView.LANES + lane]]);
      }
    }
  }

  private void writeAny(double[] matrix, int[] registers, int frame, int[] planes) {
    for (int element = 0; element < elementsPerLane(); element++) {
      int word = element * type.bits / Integer.SIZE;
      int shift = element * type.bits % Integer.SIZE;
      int low = frame + planes[word];
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        double value = matrix[cells[element * WarpView.LANES + lane]];
        if (type == MatrixElement.F64) {
          long bits = Double.doubleToRawLongBits(value);
          registers[low + lane] = (int) bits;
          registers[frame + planes[word + 1] + lane] = (int) (bits >>> Integer.SIZE);
        } else {
          registers[low + lane] =
              (shift == 0 ? 0 : registers[low + lane]) | type.encode(value) << shift;
        }
      }
    }
  }

  private static double wide(int low, int high) {
    return Double.longBitsToDouble(Packing.join(low, high));
  }
}
