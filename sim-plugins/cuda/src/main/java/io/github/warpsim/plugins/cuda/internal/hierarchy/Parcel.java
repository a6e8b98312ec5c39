package io.github.warpsim.plugins.cuda.internal.hierarchy;

/**
 * The lines that one group of SMs sends to one {@link SliceWorker} in an epoch, in order, and the
 * answers to them. It is what passes between host threads, so it is flat and read from end to end.
 */
final class Parcel {
  /** A line is its place, its cycle, and a word of its mask, repeats and purpose. */
  static final int WORDS = 3;

  private static final int REPEAT_BITS = 8;

  long[] lines = new long[0];

  /** When each line is served; negated for a read that shares another's answer. */
  long[] answers = new long[0];

  int count;

  /** How many answers the group has taken. */
  int taken;

  /** Empties it, and makes room for so many lines. */
  void reset(int most) {
    if (answers.length < most) {
      lines = new long[2 * most * WORDS];
      answers = new long[2 * most];
    }
    count = 0;
    taken = 0;
  }

  /** The purpose is a {@link Tally#key}. Repeats are an atomic's most lanes on one address. */
  void add(long place, long cycle, int mask, int repeats, int purpose) {
    int at = WORDS * count++;
    lines[at] = place;
    lines[at + 1] = cycle;
    lines[at + 2] = (long) (purpose << REPEAT_BITS | repeats) << 32 | Integer.toUnsignedLong(mask);
  }

  long cycle(int line) {
    return lines[WORDS * line + 1];
  }

  static int mask(long word) {
    return (int) word;
  }

  static int repeats(long word) {
    return (int) (word >>> 32) & (1 << REPEAT_BITS) - 1;
  }

  static int purpose(long word) {
    return (int) (word >>> 32 + REPEAT_BITS);
  }
}
