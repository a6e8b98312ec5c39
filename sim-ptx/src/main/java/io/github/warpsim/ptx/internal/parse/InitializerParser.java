package io.github.warpsim.ptx.internal.parse;

import io.github.warpsim.ptx.Operand.Immediate.Form;
import io.github.warpsim.ptx.Type;
import io.github.warpsim.ptx.Variable.Initializer;
import io.github.warpsim.ptx.Variable.Relocation;
import io.github.warpsim.ptx.internal.parse.Token.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Parses the initial value of one variable: constants, addresses, and bytes masked out of them. */
final class InitializerParser {
  /** A short row skips to the next, so a small text could otherwise ask for a huge array. */
  private static final int LARGEST_VALUE = 256 << 20;

  private final Tokens tokens;
  private final ExpressionParser expressions;
  private final Type type;
  private final long[] sizes;
  private final List<Relocation> relocations = new ArrayList<>();
  private byte[] bytes = new byte[16];
  private int length;

  /** Takes the bytes of the whole (0 if unsized), of a row, and so on down to one element. */
  InitializerParser(Tokens tokens, Type type, long[] sizes) {
    this.tokens = tokens;
    this.type = type;
    this.sizes = sizes;
    expressions = new ExpressionParser(tokens);
  }

  Initializer parse() {
    value(0, 0);
    return new Initializer(Arrays.copyOf(bytes, length), relocations);
  }

  /** Returns the variable's size, which for an unsized array its value decides. */
  long variableBytes() {
    return sizes[0] != 0 ? sizes[0] : (length + sizes[1] - 1) / sizes[1] * sizes[1];
  }

  private void value(int dimension, long offset) {
    if (dimension == sizes.length - 1) {
      scalar(offset);
      return;
    }
    tokens.enter();
    tokens.expect("{");
    for (long used = 0; !tokens.accept("}"); used += sizes[dimension + 1]) {
      if (used > 0) {
        tokens.expect(",");
      }
      if (sizes[dimension] != 0 && used >= sizes[dimension]) {
        throw tokens.error(
            "more values than the array's " + used / sizes[dimension + 1] + " elements");
      }
      reserve(offset + used);
      value(dimension + 1, offset + used);
    }
    tokens.leave();
  }

  private void scalar(long offset) {
    reserve(offset + type.bytes());
    if (tokens.at(Kind.NUMBER) && tokens.peekSecond().is("(")) {
      maskedByte(offset);
    } else if (atAddress()) {
      if (type.bytes() != Long.BYTES && type.bytes() != Integer.BYTES) {
        throw tokens.error("an address does not fit in ." + type.ptxName() + "; use .u64");
      }
      address(offset, type.bytes(), 0);
    } else {
      store(offset, bitsOf(expressions.expression()));
    }
  }

  /** Parses {@code 0xFF00(x)}, with which a packed struct holds one byte of a pointer. */
  private void maskedByte(long offset) {
    Constant mask = Constant.parse(tokens.take().text());
    int shift = mask == null ? 0 : Long.numberOfTrailingZeros(mask.bits());
    if (mask == null || shift % Byte.SIZE != 0 || mask.bits() >>> shift != 0xFF) {
      throw tokens.error("a mask must select one whole byte, as 0xFF or 0xFF00 does");
    }
    tokens.expect("(");
    if (atAddress()) {
      address(offset, 1, shift);
    } else {
      store(offset, (expressions.integer() >>> shift) & 0xFF);
    }
    tokens.expect(")");
  }

  private boolean atAddress() {
    return tokens.at(Kind.NAME) && !tokens.peek().text().equals(ExpressionParser.WARP_SIZE_NAME);
  }

  private void address(long offset, int width, int shift) {
    String symbol = tokens.take().text();
    boolean generic = symbol.equals("generic") && tokens.accept("(");
    long addend = 0;
    if (generic) {
      symbol = tokens.expect(Kind.NAME, "a variable's name");
      addend = expressions.offset();
      tokens.expect(")");
    }
    addend += expressions.offset();
    relocations.add(new Relocation(offset, width, symbol, addend, generic, shift));
  }

  private long bitsOf(Constant value) {
    if (value.isInteger()) {
      boolean converted = type == Type.F32 || type == Type.F64;
      return converted ? Constant.of(value.asDouble()).immediate().as(type) : value.bits();
    }
    int literalBits = value.form() == Form.F32 ? Float.SIZE : Double.SIZE;
    boolean untyped =
        type.kind() == Type.Kind.BITS && (type.bits() == literalBits || type == Type.B32);
    if (type != Type.F32 && type != Type.F64 && !untyped) {
      throw tokens.error(
          "a ." + type.ptxName() + " cannot take a floating-point value; give its bits");
    }
    return value.immediate().as(type);
  }

  private void store(long offset, long value) {
    for (int i = 0; i < Math.min(type.bytes(), Long.BYTES); i++) {
      bytes[(int) offset + i] = (byte) (value >>> (Byte.SIZE * i));
    }
  }

  private void reserve(long end) {
    if (end > LARGEST_VALUE) {
      throw tokens.error("an initial value over 256 MiB is not supported; copy it from the host");
    }
    length = (int) end;
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length, 2 * bytes.length));
    }
  }
}
