package io.github.warpsim.core.internal.exec;

/** Moves between widths, for generated code and for steps. */
public final class Bits {
  private Bits() {}

  public static long join(int low, int high) {
    return (long) high << 32 | low & 0xFFFF_FFFFL;
  }

  public static int low(long value) {
    return (int) value;
  }

  public static int high(long value) {
    return (int) (value >>> 32);
  }

  public static long widenSigned(int value) {
    return value;
  }

  public static long widenUnsigned(int value) {
    return value & 0xFFFF_FFFFL;
  }

  /** Returns a field of fewer than 32 bits, extended by its sign. */
  public static int signedField(int word, int shift, int bits) {
    return word << 32 - shift - bits >> 32 - bits;
  }

  public static int unsignedField(int word, int shift, int bits) {
    return word << 32 - shift - bits >>> 32 - bits;
  }

  /** Returns the word with a field of fewer than 32 bits replaced. */
  public static int withField(int word, int value, int shift, int bits) {
    int field = (1 << bits) - 1 << shift;
    return word & ~field | value << shift & field;
  }

  public static int not(int predicate) {
    return predicate ^ 1;
  }

  public static int choose(int predicate, int ifTrue, int ifFalse) {
    return ifFalse ^ (ifTrue ^ ifFalse) & -predicate;
  }

  public static long chooseWide(int predicate, long ifTrue, long ifFalse) {
    return ifFalse ^ (ifTrue ^ ifFalse) & -predicate;
  }

  public static long multiply(long a, long b) {
    return a * b;
  }

  public static int exclusiveOr(int a, int b) {
    return a ^ b;
  }

  public static long add(long a, long b) {
    return a + b;
  }
}
