package io.github.warpsim.compiler.internal.tensor;

import io.github.warpsim.core.spi.WarpView;
import java.util.stream.IntStream;

/**
 * A fixed rearrangement of bytes between a warp's registers and plain planes of words. On both
 * sides, byte b of lane l's word w is number {@code (32 w + l) 4 + b}.
 */
final class Permutation {
  private static final int PLANE_BYTES = WarpView.LANES * Integer.BYTES;

  /** The most bytes that always move together: 4, 2 or 1. */
  private final int unit;

  private final int unitMask;

  /** For each unit of the registers, the number of its first byte among the words. */
  private final int[] places;

  /** Takes, for each byte of the registers, its number among the words. */
  Permutation(int[] bytes) {
    unit = movesTogether(bytes, 4) ? 4 : movesTogether(bytes, 2) ? 2 : 1;
    unitMask = -1 >>> (Integer.SIZE - Byte.SIZE * unit);
    places = IntStream.range(0, bytes.length / unit).map(i -> bytes[i * unit]).toArray();
  }

  static int byteNumber(int word, int lane, int offset) {
    return (word + offset / Integer.BYTES) * PLANE_BYTES
        + lane * Integer.BYTES
        + offset % Integer.BYTES;
  }

  /**
   * Returns what {@code ldmatrix} does: lane 8 i + r holds row r of matrix i in four words, and
   * register i gets that 8 by 8 matrix of 16-bit elements, or its transpose.
   */
  static Permutation ofRows(int matrices, boolean transposed) {
    int[] bytes = new int[matrices * PLANE_BYTES];
    for (int i = 0; i < bytes.length; i++) {
      int row = i / 16 % 8;
      int column = i / 2 % 8;
      int lane = i / PLANE_BYTES * 8 + (transposed ? column : row);
      bytes[i] = byteNumber(0, lane, 2 * (transposed ? row : column) + i % 2);
    }
    return new Permutation(bytes);
  }

  /** Returns what {@code movmatrix} does to one word of each lane. */
  static Permutation transposition() {
    return new Permutation(
        IntStream.range(0, PLANE_BYTES).map(i -> i / 2 % 8 * 16 + i / 16 * 2 + i % 2).toArray());
  }

  private static boolean movesTogether(int[] bytes, int unit) {
    return IntStream.range(0, bytes.length)
        .allMatch(i -> bytes[i] % unit == i % unit && bytes[i] == bytes[i - i % unit] + i % unit);
  }

  /** Fills the registers. Planes beyond the permutation's own repeat them, as wmma's halves do. */
  void gather(int[] words, int[] registers, int frame, int[] planes) {
    int perPlane = PLANE_BYTES / unit;
    int own = places.length / perPlane;
    for (int word = 0; word < planes.length; word++) {
      int plane = frame + planes[word];
      if (word < own) {
        gatherPlane(words, word * perPlane, registers, plane);
      } else {
        System.arraycopy(registers, frame + planes[word - own], registers, plane, WarpView.LANES);
      }
    }
  }

  private void gatherPlane(int[] words, int first, int[] registers, int plane) {
    if (unit == Integer.BYTES) {
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        registers[plane + lane] = words[places[first + lane] >> 2];
      }
    } else if (unit == Short.BYTES) {
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        int at = first + 2 * lane;
        registers[plane + lane] = unitAt(words, at) | unitAt(words, at + 1) << Short.SIZE;
      }
    } else {
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        int word = 0;
        for (int i = 0; i < Integer.BYTES; i++) {
          word |= unitAt(words, first + Integer.BYTES * lane + i) << Byte.SIZE * i;
        }
        registers[plane + lane] = word;
      }
    }
  }

  private int unitAt(int[] words, int index) {
    int place = places[index];
    return (words[place >> 2] >>> (Byte.SIZE * (place & 3))) & unitMask;
  }

  void scatter(int[] registers, int frame, int[] planes, int[] words) {
    int next = 0;
    for (int plane : planes) {
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        int word = registers[frame + plane + lane];
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE * unit) {
          int place = places[next++];
          int to = Byte.SIZE * (place & 3);
          words[place >> 2] =
              (words[place >> 2] & ~(unitMask << to)) | ((word >>> shift) & unitMask) << to;
        }
      }
    }
  }
}
