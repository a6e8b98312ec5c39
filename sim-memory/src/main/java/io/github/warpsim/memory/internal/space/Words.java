package io.github.warpsim.memory.internal.space;

/** Bytes and halves of little-endian words. */
final class Words {
  private Words() {}

  /** Returns the one, two or four bytes at an address, from the word that holds it. */
  static int extract(int word, long address, int bytes) {
    return word >>> 8 * (int) address & -1 >>> 32 - 8 * bytes;
  }

  /** Returns the word with the one, two or four bytes at an address replaced. */
  static int insert(int word, long address, int bytes, int value) {
    int shift = 8 * (int) address;
    int field = -1 >>> 32 - 8 * bytes << shift;
    return word & ~field | value << shift & field;
  }
}
