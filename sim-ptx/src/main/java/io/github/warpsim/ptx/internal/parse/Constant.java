package io.github.warpsim.ptx.internal.parse;

import io.github.warpsim.ptx.Operand.Immediate;
import io.github.warpsim.ptx.Operand.Immediate.Form;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of a constant expression: .s64, .u64, .f64, or the exact bits of an .f32. */
record Constant(Form form, long bits, boolean unsigned) {
  private static final Pattern DECIMAL_FLOAT =
      Pattern.compile("(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

  static Constant integer(long value, boolean unsigned) {
    return new Constant(Form.INTEGER, value, unsigned);
  }

  static Constant of(boolean value) {
    return integer(value ? 1 : 0, false);
  }

  static Constant of(double value) {
    return new Constant(Form.F64, Double.doubleToRawLongBits(value), false);
  }

  /** Returns a literal's value, or null if it is malformed or does not fit in 64 bits. */
  static @Nullable Constant parse(String text) {
    char prefix =
        text.length() > 1 && text.charAt(0) == '0' ? Character.toLowerCase(text.charAt(1)) : ' ';
    try {
      return switch (prefix) {
        case 'f' -> exactFloat(Form.F32, text.substring(2), Float.SIZE);
        case 'd' -> exactFloat(Form.F64, text.substring(2), Double.SIZE);
        case 'x' -> integer(text.substring(2), 16);
        case 'b' -> integer(text.substring(2), 2);
        default -> decimalOrOctal(text);
      };
    } catch (NumberFormatException malformed) {
      return null;
    }
  }

  private static @Nullable Constant exactFloat(Form form, String digits, int bits) {
    return digits.length() * 4 == bits
        ? new Constant(form, Long.parseUnsignedLong(digits, 16), false)
        : null;
  }

  private static @Nullable Constant decimalOrOctal(String text) {
    if (text.indexOf('.') >= 0 || text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
      return DECIMAL_FLOAT.matcher(text).matches() ? of(Double.parseDouble(text)) : null;
    }
    return integer(text, text.charAt(0) == '0' ? 8 : 10);
  }

  private static Constant integer(String digits, int radix) {
    boolean suffixed = digits.endsWith("U");
    long value = Long.parseUnsignedLong(digits, 0, digits.length() - (suffixed ? 1 : 0), radix);
    return integer(value, suffixed || value < 0);
  }

  boolean isInteger() {
    return form == Form.INTEGER;
  }

  double asDouble() {
    return switch (form) {
      case INTEGER ->
          unsigned && bits < 0 ? 2.0 * (double) (bits >>> 1 | (bits & 1)) : (double) bits;
      case F32 -> Float.intBitsToFloat((int) bits);
      case F64 -> Double.longBitsToDouble(bits);
    };
  }

  Constant negated() {
    long negated =
        switch (form) {
          case INTEGER -> -bits;
          case F32 -> bits ^ (1L << (Float.SIZE - 1));
          case F64 -> bits ^ Long.MIN_VALUE;
        };
    return new Constant(form, negated, unsigned);
  }

  Immediate immediate() {
    return new Immediate(form, bits);
  }
}
