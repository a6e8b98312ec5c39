package io.github.warpsim.memory.internal.space;

import java.util.Arrays;

/** Copies of the lines that an SM has stored to, with those stores applied: a hash table. */
final class Overlay {
  /** The SM has stored to none of a range's lines. */
  static final int NONE = -1;

  /** A range must be read word by word. */
  static final int MIXED = -2;

  private static final int MOST_LINES_LOCATED = 8;
  private static final int LINE_WORDS = 32;
  private static final int LINE_BYTES = 4 * LINE_WORDS;

  /** Each line's address, or 0 for a free place; at most half are taken. */
  private long[] keys = new long[64];

  private int[] starts = new int[64];
  private int[] words = {};
  private int lines;

  /** The last look-up, since neighbouring lanes mostly share a line. */
  private long lastKey;

  private int lastPlace;

  /** Returns the word at an aligned offset: the SM's own if it has one, or else memory's. */
  int word(Allocation buffer, long offset) {
    int place = place(key(buffer, offset));
    return keys[place] == 0 ? buffer.word(offset) : words[starts[place] + inLine(offset)];
  }

  /**
   * Says where the bytes from one offset to another are: the byte of {@link #words} at which the
   * first is, if they are in one line that the SM has; or else {@link #NONE} or {@link #MIXED}.
   */
  int locate(Allocation buffer, long first, long last) {
    if (last - first > MOST_LINES_LOCATED * LINE_BYTES) {
      return MIXED;
    }
    for (long line = first & -LINE_BYTES; line <= last; line += LINE_BYTES) {
      int place = place(key(buffer, line));
      if (keys[place] != 0) {
        return (first ^ last) < LINE_BYTES ? 4 * starts[place] + (int) (first - line) : MIXED;
      }
    }
    return NONE;
  }

  int[] words() {
    return words;
  }

  /** Stores one, two or four bytes. */
  void set(Allocation buffer, long offset, int bytes, int value) {
    int index = writable(buffer, offset, true);
    words[index] = Words.insert(words[index], offset, bytes, value);
  }

  /** Loads consecutive words, each the SM's own if it has one. */
  void getWords(Allocation buffer, long offset, int[] to, int at, int count) {
    for (int done = 0, run; done < count; done += run) {
      long start = offset + 4L * done;
      run = Math.min(count - done, LINE_WORDS - inLine(start));
      int place = place(key(buffer, start));
      if (keys[place] == 0) {
        buffer.getWords(start, Integer.BYTES, to, at + done, run);
      } else {
        System.arraycopy(words, starts[place] + inLine(start), to, at + done, run);
      }
    }
  }

  /** Stores consecutive words. */
  void setWords(Allocation buffer, long offset, int[] source, int from, int count) {
    for (int done = 0, run; done < count; done += run) {
      long start = offset + 4L * done;
      run = Math.min(count - done, LINE_WORDS - inLine(start));
      int index = writable(buffer, start, run < LINE_WORDS);
      System.arraycopy(source, from + done, words, index, run);
    }
  }

  /**
   * Returns where the SM's own word at an offset is.
   *
   * @param partial whether a new line needs the words that are in memory
   */
  private int writable(Allocation buffer, long offset, boolean partial) {
    long key = key(buffer, offset);
    int place = place(key);
    if (keys[place] == 0) {
      place = add(key);
      if (partial) {
        long start = offset & -LINE_BYTES;
        int count = (int) Math.min(LINE_WORDS, (buffer.bytes() - start + 3) / 4);
        buffer.getWords(start, Integer.BYTES, words, starts[place], count);
      }
    }
    return starts[place] + inLine(offset);
  }

  void clear() {
    if (lines > 0) {
      Arrays.fill(keys, 0);
      lines = 0;
      lastKey = 0;
    }
  }

  private static long key(Allocation buffer, long offset) {
    return buffer.start() + (offset & -LINE_BYTES);
  }

  private static int inLine(long offset) {
    return (int) offset >> 2 & LINE_WORDS - 1;
  }

  private int place(long key) {
    if (key != lastKey) {
      int place = (int) (key * 0x9E37_79B9_7F4A_7C15L >>> 40) & keys.length - 1;
      while (keys[place] != 0 && keys[place] != key) {
        place = place + 1 & keys.length - 1;
      }
      lastKey = key;
      lastPlace = place;
    }
    return lastPlace;
  }

  private int add(long key) {
    if (2 * (lines + 1) > keys.length) {
      grow();
    }
    int start = LINE_WORDS * lines++;
    if (start == words.length) {
      words = Arrays.copyOf(words, 2 * start + 8 * LINE_WORDS);
    }
    int place = place(key);
    keys[place] = key;
    starts[place] = start;
    return place;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldStarts = starts;
    keys = new long[2 * oldKeys.length];
    starts = new int[keys.length];
    lastKey = 0;
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldKeys[i] != 0) {
        int place = place(oldKeys[i]);
        keys[place] = oldKeys[i];
        starts[place] = oldStarts[i];
      }
    }
  }
}
