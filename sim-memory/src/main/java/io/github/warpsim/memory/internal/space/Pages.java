package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.spi.LanePattern;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * A buffer's words in the heap. A page takes memory only once it is written, and reads as zeros
 * until then. Making a page changes no word, so any thread may do so at any time.
 */
final class Pages {
  static final int SHIFT = 18;
  static final int BYTES = 1 << SHIFT;

  private static final int[] ZEROS = new int[BYTES / Integer.BYTES];
  private static final VarHandle PAGE = MethodHandles.arrayElementVarHandle(int[][].class);

  private final long bytes;
  private final int[][] table;

  /** Whether a thread has begun to make each page. A race here at worst makes a page twice. */
  private final boolean[] begun;

  /**
   * Whether a word may have changed since this was last cleared. Threads that race here all set it.
   */
  boolean changed;

  Pages(long bytes) {
    this.bytes = bytes;
    table = new int[(int) ((bytes + BYTES - 1) >> SHIFT)][];
    Arrays.fill(table, ZEROS);
    begun = new boolean[table.length];
  }

  /** Returns the index in its page of the word that holds an offset. */
  static int index(long offset) {
    return ((int) offset & BYTES - 1) >> 2;
  }

  /** Makes an offset's page, unless another thread is making it. */
  void prepare(long offset) {
    if (!begun[number(offset)]) {
      begun[number(offset)] = true;
      writable(offset);
    }
  }

  boolean holdsZeros(long offset) {
    return readable(offset) == ZEROS;
  }

  int[] readable(long offset) {
    return table[number(offset)];
  }

  /** The loop is short so that the host waits for many lanes' words at once. */
  void gather(long base, LanePattern pattern, int[] words, int to) {
    int[][] all = table;
    for (int todo = pattern.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      long offset = base + pattern.offset(lane);
      words[to + lane] = all[number(offset)][index(offset)];
    }
  }

  int[] writable(long offset) {
    if (!changed) {
      changed = true;
    }
    int[] page = readable(offset);
    return page == ZEROS ? make(number(offset)) : page;
  }

  /** Returns what puts, once, every word back as it is now. */
  Runnable checkpoint() {
    int[][] saved = new int[table.length][];
    Arrays.setAll(saved, number -> table[number] == ZEROS ? ZEROS : table[number].clone());
    return () -> {
      System.arraycopy(saved, 0, table, 0, saved.length);
      Arrays.fill(begun, false);
      changed = true;
    };
  }

  private int[] make(int number) {
    int[] page = new int[(int) (Math.min(BYTES, bytes - ((long) number << SHIFT)) + 3) / 4];
    int[] first = (int[]) PAGE.compareAndExchange(table, number, ZEROS, page);
    return first == ZEROS ? page : first;
  }

  private static int number(long offset) {
    return (int) (offset >> SHIFT);
  }
}
