package io.github.warpsim.core.numeric;

import io.github.warpsim.core.internal.isa.ops.Narrowing;
import io.github.warpsim.core.internal.isa.ops.Rounding;

/**
 * Converts to and from the floating-point formats below single precision, as PTX's {@code cvt}
 * does. A narrow value is the low bits of an {@code int}. Rounding is to nearest, with ties to even
 * unless a method says otherwise.
 */
public final class NarrowFloats {
  private NarrowFloats() {}

  /** Returns the 16 bits of the nearest IEEE half-precision number. */
  public static int toF16(double value) {
    return Narrowing.toF16(value, Rounding.NEAREST);
  }

  /** Returns the value of an IEEE half-precision number. */
  public static float fromF16(int bits) {
    return Narrowing.fromF16(bits);
  }

  /** Returns the 16 bits of the nearest bfloat16. */
  public static int toBf16(double value) {
    return Narrowing.toBf16(value, Rounding.NEAREST);
  }

  /** Returns the value of a bfloat16. */
  public static float fromBf16(int bits) {
    return Narrowing.fromBf16(bits);
  }

  /** Returns the 8 bits of the nearest finite E4M3 number. */
  public static int toE4m3(double value) {
    return Narrowing.toE4m3(value);
  }

  /** Returns the value of an E4M3 number. */
  public static float fromE4m3(int bits) {
    return Narrowing.fromE4m3(bits);
  }

  /** Returns the 8 bits of the nearest finite E5M2 number. */
  public static int toE5m2(double value) {
    return Narrowing.toE5m2(value);
  }

  /** Returns the value of an E5M2 number. */
  public static float fromE5m2(int bits) {
    return Narrowing.fromE5m2(bits);
  }
}
