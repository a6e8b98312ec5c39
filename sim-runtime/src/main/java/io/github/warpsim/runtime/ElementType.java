package io.github.warpsim.runtime;

import io.github.warpsim.core.numeric.NarrowFloats;
import io.github.warpsim.runtime.internal.shared.json.Numbers;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Locale;

/** The type of a buffer's elements or of a scalar argument. All are little-endian. */
public enum ElementType {
  U8(1, 'u'),
  S8(1, 'i'),
  U16(2, 'u'),
  S16(2, 'i'),
  U32(4, 'u'),
  S32(4, 'i'),
  U64(8, 'u'),
  S64(8, 'i'),
  F16(2, 'f'),
  BF16(2, 'f'),
  F32(4, 'f'),
  F64(8, 'f');

  private final int bytes;
  private final char kind;

  ElementType(int bytes, char kind) {
    this.bytes = bytes;
    this.kind = kind;
  }

  /** Returns the size of one element. */
  public int bytes() {
    return bytes;
  }

  /** Tells floating-point types from integers. */
  public boolean isFloat() {
    return kind == 'f';
  }

  /** Tells whether this is a signed integer type. */
  public boolean isSigned() {
    return kind == 'i';
  }

  /** Returns NumPy's code for this type, such as {@code f4}. NumPy holds bf16 as its raw bits. */
  public String numpyCode() {
    return this == BF16 ? "u2" : String.valueOf(kind) + bytes;
  }

  /**
   * Returns the bits of a number in this type. An integer may be given signed or unsigned, since
   * PTX declares a C++ {@code int} as {@code .u32}.
   *
   * @throws IllegalArgumentException if an integer type cannot hold the number
   */
  public long encode(Number number) {
    if (isFloat()) {
      return encodeReal(number.doubleValue());
    }
    BigInteger whole =
        Numbers.whole(number)
            .orElseThrow(
                () -> new IllegalArgumentException(this + " needs a whole number, not " + number));
    if (whole.bitLength() > bytes * Byte.SIZE - (whole.signum() < 0 ? 1 : 0)) {
      throw new IllegalArgumentException(number + " does not fit in " + this);
    }
    return whole.longValue();
  }

  /** Returns the bits of the nearest value. The 16-bit floats are rounded by way of f32. */
  public long encodeReal(double value) {
    return switch (this) {
      case F64 -> Double.doubleToRawLongBits(value);
      case F32 -> Float.floatToRawIntBits((float) value);
      case F16 -> NarrowFloats.toF16((float) value);
      case BF16 -> NarrowFloats.toBf16((float) value);
      default -> (long) value;
    };
  }

  /** Returns the value of an element's bits, as {@link #get} gives them. */
  public Number decode(long bits) {
    return switch (this) {
      case F64 -> Double.valueOf(Double.longBitsToDouble(bits));
      case F32 -> Float.valueOf(Float.intBitsToFloat((int) bits));
      case F16 -> Float.valueOf(NarrowFloats.fromF16((int) bits & 0xFFFF));
      case BF16 -> Float.valueOf(NarrowFloats.fromBf16((int) bits & 0xFFFF));
      case U64 -> new BigInteger(Long.toUnsignedString(bits));
      default -> Long.valueOf(isSigned() ? bits : bits & ((1L << bytes * Byte.SIZE) - 1));
    };
  }

  /** Stores an element's bits at a byte index of a little-endian buffer. */
  public void put(ByteBuffer buffer, int at, long bits) {
    switch (bytes) {
      case 1 -> buffer.put(at, (byte) bits);
      case 2 -> buffer.putShort(at, (short) bits);
      case 4 -> buffer.putInt(at, (int) bits);
      default -> buffer.putLong(at, bits);
    }
  }

  /** Loads an element's bits, sign-extended, from a byte index of a little-endian buffer. */
  public long get(ByteBuffer buffer, int at) {
    return switch (bytes) {
      case 1 -> buffer.get(at);
      case 2 -> buffer.getShort(at);
      case 4 -> buffer.getInt(at);
      default -> buffer.getLong(at);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
