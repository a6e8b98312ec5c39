package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.internal.exec.Bits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The words that kernels' stores and atomics have replaced during a trial, so that it can be taken
 * back.
 */
final class UndoLog {
  /**
   * An entry is its old words, and then its address (two words), its stride, and the count of its
   * words with the bytes of each in the lowest byte.
   */
  private static final int TRAILER = 4;

  /** The log grows in pieces of so many words, so that it is never copied. */
  private static final int PIECE = 1 << 16;

  /** Whether a trial is under way. */
  boolean active;

  private final List<int[]> pieces = new ArrayList<>();
  private int piece = -1;

  /** The most pieces that a trial has filled since the latest launch started. */
  private int needed;

  /** The piece in use, whose first word tells where its entries end. */
  private int[] words = {1};

  /** Keeps words that lie so many bytes apart, before they are replaced. */
  void keep(Allocation buffer, long offset, int stride, int count) {
    int at = add(buffer.start() + offset, stride, Integer.BYTES, count);
    buffer.getWords(offset, stride, words, at, count);
  }

  /** Keeps one, two or four bytes, before they are replaced. */
  void keep(Allocation buffer, long offset, int bytes) {
    int at = add(buffer.start() + offset, 0, bytes, 1);
    words[at] = buffer.word(offset & ~3) >>> Byte.SIZE * (int) (offset & 3);
  }

  /** Ends a trial, and puts back what it has replaced unless it is to stand. */
  void end(boolean stands, DeviceMemory memory) {
    needed = Math.max(needed, piece + 1);
    for (; !stands && piece >= 0; piece--) {
      words = pieces.get(piece);
      while (words[0] > 1) {
        undoLast(memory);
      }
    }
    active = false;
    piece = -1;
    words = new int[] {1};
  }

  /** Returns the memory that the trial has taken. */
  long bytes() {
    return (long) Integer.BYTES * PIECE * (piece + 1);
  }

  /** Starts a launch. It gives up half of the room that the last one did not need. */
  void trim() {
    pieces.subList((pieces.size() + needed) / 2, pieces.size()).clear();
    needed = 0;
  }

  private int add(long address, int stride, int bytes, int count) {
    if (words[0] + count + TRAILER > words.length) {
      if (++piece == pieces.size()) {
        pieces.add(new int[PIECE]);
      }
      words = pieces.get(piece);
      words[0] = 1;
    }
    int at = words[0];
    int trailer = at + count;
    words[trailer] = Bits.low(address);
    words[trailer + 1] = Bits.high(address);
    words[trailer + 2] = stride;
    words[trailer + 3] = count << Byte.SIZE | bytes;
    words[0] = trailer + TRAILER;
    return at;
  }

  private void undoLast(DeviceMemory memory) {
    int trailer = words[0] - TRAILER;
    long address = Bits.join(words[trailer], words[trailer + 1]);
    Allocation buffer = Objects.requireNonNull(memory.find(address));
    int bytes = (byte) words[trailer + 3];
    int count = words[trailer + 3] >> Byte.SIZE;
    words[0] = trailer - count;
    if (bytes == Integer.BYTES) {
      buffer.setWords(address - buffer.start(), words[trailer + 2], words, words[0], count);
    } else {
      buffer.setNarrow(address - buffer.start(), bytes, words[words[0]]);
    }
  }
}
