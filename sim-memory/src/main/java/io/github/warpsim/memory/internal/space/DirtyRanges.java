package io.github.warpsim.memory.internal.space;

/** A few ranges of addresses that between them cover every store of an SM's epoch. */
final class DirtyRanges {
  private static final int MOST = 8;

  /** Stores nearer than this are taken to be in one buffer, and share a range. */
  private static final long NEAR = 1L << 30;

  private final long[] firsts = new long[MOST];
  private final long[] lasts = new long[MOST];
  private int count;

  void add(long first, long last) {
    int index = 0;
    while (index < count && (first > lasts[index] + NEAR || last < firsts[index] - NEAR)) {
      index++;
    }
    if (index == count && count < MOST) {
      firsts[count] = first;
      lasts[count++] = last;
      return;
    }
    index = Math.min(index, MOST - 1);
    firsts[index] = Math.min(firsts[index], first);
    lasts[index] = Math.max(lasts[index], last);
  }

  boolean overlaps(long first, long last) {
    for (int i = 0; i < count; i++) {
      if (first <= lasts[i] && last >= firsts[i]) {
        return true;
      }
    }
    return false;
  }

  void clear() {
    count = 0;
  }
}
