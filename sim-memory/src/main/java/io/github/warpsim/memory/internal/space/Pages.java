package io.github.warpsim.memory.internal.space;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A buffer's words in the heap. A page takes memory only once it is needed: until then it is all
 * zeros, or follows a rule. Making a page changes no word, so any thread may do so at any time.
 */
final class Pages {
  static final int SHIFT = 18;
  static final int BYTES = 1 << SHIFT;

  private static final int WORDS = BYTES / Integer.BYTES;
  private static final int[] ZEROS = new int[WORDS];
  private static final VarHandle PAGE = MethodHandles.arrayElementVarHandle(int[][].class);

  /** A page that is computed more than twice over is not streamed through, and is worth keeping. */
  private static final int MOST_COMPUTED = 2 * WORDS;

  private final long bytes;

  /** Null where a page follows the rule. */
  private final int[] @Nullable [] table;

  private @Nullable LongToIntFunction rule;

  // By page. Threads race on these, which at worst makes a page later or twice.
  private final boolean[] begun;
  private int[] computed = {};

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

  /** Replaces every word by what a rule gives for its number. */
  void follow(LongToIntFunction words) {
    rule = words;
    computed = new int[table.length];
    Arrays.fill(table, null);
    Arrays.fill(begun, false);
  }

  /** Returns the rule if an offset's page has not been made from it, or else null. */
  @Nullable LongToIntFunction ruleAt(long offset) {
    return rule != null && table[number(offset)] == null ? rule : null;
  }

  /** Notes that about so many more words of an offset's page have been taken from the rule. */
  void noteComputed(long offset, int words) {
    computed[number(offset)] += words;
    if (computed[number(offset)] > MOST_COMPUTED) {
      prepare(offset);
    }
  }

  /** Makes an offset's page, unless another thread is at it. */
  void prepare(long offset) {
    if (!begun[number(offset)]) {
      begun[number(offset)] = true;
      writable(offset);
    }
  }

  boolean holdsZeros(long offset) {
    return table[number(offset)] == ZEROS;
  }

  int[] readable(long offset) {
    int[] page =
        rule == null ? table[number(offset)] : (int[]) PAGE.getAcquire(table, number(offset));
    return page == null ? make(number(offset)) : page;
  }

  int[] writable(long offset) {
    int[] page = table[number(offset)];
    return page == null || page == ZEROS ? make(number(offset)) : page;
  }

  /** Returns what puts, once, every word back as it is now. */
  Runnable checkpoint() {
    int[] @Nullable [] saved = table.clone();
    for (int number = 0; number < saved.length; number++) {
      int[] page = saved[number];
      saved[number] = page == null || page == ZEROS ? page : page.clone();
    }
    return () -> {
      System.arraycopy(saved, 0, table, 0, saved.length);
      Arrays.fill(begun, false);
    };
  }

  private int[] make(int number) {
    if (table[number] != ZEROS) {
      return compute(number);
    }
    int[] page = blank(number);
    int[] first = (int[]) PAGE.compareAndExchange(table, number, ZEROS, page);
    return first == ZEROS ? page : first;
  }

  /** Threads mostly want the same page at the same time, so they wait and do not all compute it. */
  private synchronized int[] compute(int number) {
    int[] page = table[number];
    if (page == null) {
      LongToIntFunction words = Objects.requireNonNull(rule);
      long first = (long) number * WORDS;
      page = blank(number);
      Arrays.setAll(page, index -> words.applyAsInt(first + index));
      PAGE.setRelease(table, number, page);
    }
    return page;
  }

  private int[] blank(int number) {
    return new int[(int) (Math.min(BYTES, bytes - ((long) number << SHIFT)) + 3) / 4];
  }

  private static int number(long offset) {
    return (int) (offset >> SHIFT);
  }
}
