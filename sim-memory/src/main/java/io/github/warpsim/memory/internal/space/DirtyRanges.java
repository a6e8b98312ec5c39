package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.spi.Request;

/** A few ranges of addresses that between them cover every store of an SM's epoch. */
final class DirtyRanges {
  private static final int MOST = 8;

  /** Stores nearer than this are taken to be in one buffer, and share a range. */
  private static final long NEAR = 1L << 30;

  private final long[] firsts = new long[MOST];
  private final long[] lasts = new long[MOST];
  private int count;

  /** A bit for each 4 GiB of addresses, modulo 64, that a store or the bytes before it are in. */
  private long regions;

  void add(long first, long last) {
    long from = first - Request.LINE_BYTES >> Integer.SIZE;
    long to = last >> Integer.SIZE;
    regions |= to - from > 1 ? -1 : 1L << from | 1L << to;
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

  /** Returns false only if no store is in the 128 bytes from an address on. */
  boolean mayHold(long address) {
    return (regions >>> (address >> Integer.SIZE) & 1) != 0;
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
    regions = 0;
  }
}
