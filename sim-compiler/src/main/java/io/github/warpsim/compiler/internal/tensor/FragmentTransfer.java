package io.github.warpsim.compiler.internal.tensor;

import io.github.warpsim.core.spi.WarpView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The accesses that ptxas makes of a {@code wmma.load} or {@code wmma.store}, and how their bytes
 * reach the fragment. In memory the matrix is lines, a stride apart. A place is a byte's offset as
 * it would be if the lines were packed.
 *
 * <p>Halves, and narrower factors whose lines run along k, move as tiles of 8 lines by 16 bytes: a
 * word for each lane, or from shared memory up to four tiles in one {@code ldmatrix}. Otherwise
 * each lane moves its own elements, as many at once as are neighbours in memory.
 */
final class FragmentTransfer {
  /** What {@code ldmatrix} reads of each line. */
  static final int ROW_BYTES = 16;

  private static final int MOST_TILES = 4;

  /**
   * One access.
   *
   * @param places the packed offset for each active lane, from lane 0
   * @param planes where its words are among {@link MatrixBuffers#words}
   */
  @SuppressWarnings("ArrayRecordComponent") // Read on every access, and never compared.
  record Piece(int[] places, int[] planes) {}

  final int lineBytes;
  final List<Piece> pieces = new ArrayList<>();

  /** What each lane moves in every piece. */
  final int bytes;

  /** Whether the lanes of every piece lie as those of the first do, whatever the stride. */
  final boolean piecesAlike;

  final Permutation permutation;
  final Fragment fragment;
  private final boolean linesAreRows;

  /**
   * Plans a transfer.
   *
   * @param linesAreRows whether a line in memory is a row of the {@link Fragment}
   * @param sharedFactor whether it loads A or B from shared memory
   */
  FragmentTransfer(Fragment fragment, boolean linesAreRows, boolean sharedFactor) {
    this.fragment = fragment;
    this.linesAreRows = linesAreRows;
    int bits = fragment.type.bits;
    lineBytes = (linesAreRows ? fragment.columns : fragment.rows) * bits / Byte.SIZE;
    if (bits == Short.SIZE || (bits < Short.SIZE && linesAreRows)) {
      bytes = sharedFactor ? ROW_BYTES : Integer.BYTES;
      addTiles(sharedFactor ? Math.min(MOST_TILES, fragment.words()) : 1);
    } else {
      int size = bits / Byte.SIZE;
      boolean paired = fragment.elementsPerLane() > 1 && place(0, size) == place(0, 0) + size;
      bytes = paired ? 2 * size : size;
      for (int offset = 0; offset < fragment.words() * Integer.BYTES; offset += bytes) {
        int first = offset;
        addPiece(WarpView.LANES, lane -> place(lane, first));
      }
    }
    permutation = findPermutation();
    piecesAlike = pieces.stream().allMatch(this::liesLikeFirst);
  }

  private boolean liesLikeFirst(Piece piece) {
    Piece first = pieces.get(0);
    // With lines this far apart, no step along a line is taken for one to the next.
    long pitch = 4L * lineBytes;
    long distance = offset(piece, 0, pitch) - offset(first, 0, pitch);
    return IntStream.range(0, piece.places().length)
        .allMatch(lane -> offset(piece, lane, pitch) - offset(first, lane, pitch) == distance);
  }

  /** Returns how far from the matrix's start a lane of a piece points. */
  long offset(Piece piece, int lane, long pitch) {
    int place = piece.places()[lane];
    return (place >> Integer.numberOfTrailingZeros(lineBytes)) * pitch + (place & lineBytes - 1);
  }

  /** Sets the address of each lane of a piece, and returns those lanes. */
  int aim(Piece piece, long start, long pitch, long[] addresses) {
    int lanes = piece.places().length;
    for (int lane = 0; lane < lanes; lane++) {
      addresses[lane] = start + offset(piece, lane, pitch);
    }
    return -1 >>> (WarpView.LANES - lanes);
  }

  private void addTiles(int tilesPerPiece) {
    int across = lineBytes / ROW_BYTES;
    int lanesPerLine = ROW_BYTES / bytes;
    for (int tile = 0; tile < fragment.words(); tile += tilesPerPiece) {
      int firstLine = tile * Fragment.TILE_ROWS;
      addPiece(
          tilesPerPiece * Fragment.TILE_ROWS * lanesPerLine,
          lane -> {
            int line = firstLine + lane / lanesPerLine;
            int own = line / Fragment.TILE_ROWS;
            int inMatrix = own / across * Fragment.TILE_ROWS + line % Fragment.TILE_ROWS;
            return inMatrix * lineBytes + own % across * ROW_BYTES + lane % lanesPerLine * bytes;
          });
    }
  }

  private void addPiece(int lanes, IntUnaryOperator placeOfLane) {
    int words = (bytes + Integer.BYTES - 1) / Integer.BYTES;
    int first = pieces.size() * words;
    pieces.add(
        new Piece(
            IntStream.range(0, lanes).map(placeOfLane).toArray(),
            IntStream.range(first, first + words).map(word -> word * WarpView.LANES).toArray()));
  }

  /** Returns the place of a byte of a lane's registers. */
  private int place(int lane, int offset) {
    int bits = fragment.type.bits;
    int element = offset * Byte.SIZE / bits;
    int row = fragment.row(lane, element);
    int column = fragment.column(lane, element);
    int line = linesAreRows ? row : column;
    int along = linesAreRows ? column : row;
    return line * lineBytes + (along * bits + offset * Byte.SIZE % bits) / Byte.SIZE;
  }

  private Permutation findPermutation() {
    int[] byPlace = new int[fragment.words() * WarpView.LANES * Integer.BYTES];
    for (Piece piece : pieces) {
      for (int lane = 0; lane < piece.places().length; lane++) {
        for (int i = 0; i < bytes; i++) {
          byPlace[piece.places()[lane] + i] =
              Permutation.byteNumber(piece.planes()[0] / WarpView.LANES, lane, i);
        }
      }
    }
    int[] byRegister = new int[byPlace.length];
    Arrays.setAll(
        byRegister,
        i -> {
          int word = i / Integer.BYTES;
          return byPlace[
              place(
                  word % WarpView.LANES,
                  word / WarpView.LANES * Integer.BYTES + i % Integer.BYTES)];
        });
    return new Permutation(byRegister);
  }
}
