package io.github.warpsim.ptx.internal.parse;

import io.github.warpsim.ptx.internal.parse.Token.Kind;
import java.util.List;

/** Parses and folds constant expressions, with C's precedence and the PTX manual's types. */
final class ExpressionParser {
  static final String WARP_SIZE_NAME = "WARP_SZ";

  /** What {@code WARP_SZ} is inside an expression, as on every chip that ptxas knows. */
  private static final int WARP_SIZE = 32;

  private static final List<String> UNARY = List.of("-", "+", "!", "~");

  private final Tokens tokens;

  ExpressionParser(Tokens tokens) {
    this.tokens = tokens;
  }

  Constant expression() {
    tokens.enter();
    Constant value = binary(1);
    if (tokens.accept("?")) {
      boolean condition = integerOf(value) != 0;
      Constant ifTrue = expression();
      tokens.expect(":");
      Constant ifFalse = expression();
      value = condition ? ifTrue : ifFalse;
      if (value.isInteger()) {
        value = Constant.integer(value.bits(), ifTrue.unsigned() || ifFalse.unsigned());
      }
    }
    tokens.leave();
    return value;
  }

  long integer() {
    return integerOf(expression());
  }

  /** Parses the {@code +4} or {@code -4} after a name, if there is one. */
  long offset() {
    return tokens.at("+") || tokens.at("-") ? integer() : 0;
  }

  /** Returns how tightly a binary operator binds, or 0 for any other token. */
  static int precedence(Token token) {
    if (token.kind() != Kind.PUNCTUATION) {
      return 0;
    }
    return switch (token.text()) {
      case "||" -> 1;
      case "&&" -> 2;
      case "|" -> 3;
      case "^" -> 4;
      case "&" -> 5;
      case "==", "!=" -> 6;
      case "<", ">", "<=", ">=" -> 7;
      case "<<", ">>" -> 8;
      case "+", "-" -> 9;
      case "*", "/", "%" -> 10;
      default -> 0;
    };
  }

  private Constant binary(int weakest) {
    Constant left = unary();
    while (precedence(tokens.peek()) >= weakest) {
      Token operator = tokens.take();
      tokens.enter();
      Constant right = binary(precedence(operator) + 1);
      tokens.leave();
      left =
          left.isInteger() && right.isInteger()
              ? foldIntegers(operator, left, right)
              : foldFloats(operator, left.asDouble(), right.asDouble());
    }
    return left;
  }

  private Constant unary() {
    if (!tokens.at(Kind.PUNCTUATION) || !UNARY.contains(tokens.peek().text())) {
      return primary();
    }
    String operator = tokens.take().text();
    Constant value = nestedUnary();
    return switch (operator) {
      case "-" -> value.negated();
      case "!" -> Constant.of(integerOf(value) == 0);
      case "~" -> Constant.integer(~integerOf(value), true);
      default -> value;
    };
  }

  private Constant nestedUnary() {
    tokens.enter();
    Constant value = unary();
    tokens.leave();
    return value;
  }

  private Constant primary() {
    if (tokens.accept("(")) {
      boolean unsigned = tokens.acceptDotted("u64");
      if (unsigned || tokens.acceptDotted("s64")) {
        tokens.expect(")");
        return Constant.integer(integerOf(nestedUnary()), unsigned);
      }
      Constant value = expression();
      tokens.expect(")");
      return value;
    }
    if (tokens.at(Kind.NAME) && tokens.peek().text().equals(WARP_SIZE_NAME)) {
      tokens.take();
      return Constant.integer(WARP_SIZE, false);
    }
    Token token = tokens.peek();
    Constant value = Constant.parse(tokens.expect(Kind.NUMBER, "a constant"));
    if (value == null) {
      throw tokens.error(
          token.line(),
          token.described()
              + " is not a number of up to 64 bits; write 42, 0x2A, 1.5 or 0f3FC00000");
    }
    return value;
  }

  private Constant foldIntegers(Token operator, Constant left, Constant right) {
    long a = left.bits();
    long b = right.bits();
    boolean unsigned = left.unsigned() || right.unsigned();
    if (b == 0 && (operator.is("/") || operator.is("%"))) {
      throw tokens.error(operator.line(), "this constant expression divides by zero");
    }
    return switch (operator.text()) {
      case "+" -> Constant.integer(a + b, unsigned);
      case "-" -> Constant.integer(a - b, unsigned);
      case "*" -> Constant.integer(a * b, unsigned);
      case "/" -> Constant.integer(unsigned ? Long.divideUnsigned(a, b) : a / b, unsigned);
      case "%" -> Constant.integer(Long.remainderUnsigned(a, b), false);
      case "<<" -> Constant.integer(a << b, left.unsigned());
      case ">>" -> Constant.integer(left.unsigned() ? a >>> b : a >> b, left.unsigned());
      case "&" -> Constant.integer(a & b, true);
      case "|" -> Constant.integer(a | b, true);
      case "^" -> Constant.integer(a ^ b, true);
      case "&&" -> Constant.of(a != 0 && b != 0);
      case "||" -> Constant.of(a != 0 || b != 0);
      default -> compare(operator, unsigned ? Long.compareUnsigned(a, b) : Long.compare(a, b), 0);
    };
  }

  private Constant foldFloats(Token operator, double a, double b) {
    return switch (operator.text()) {
      case "+" -> Constant.of(a + b);
      case "-" -> Constant.of(a - b);
      case "*" -> Constant.of(a * b);
      case "/" -> Constant.of(a / b);
      default -> compare(operator, a, b);
    };
  }

  private Constant compare(Token operator, double a, double b) {
    return Constant.of(
        switch (operator.text()) {
          case "<" -> a < b;
          case ">" -> a > b;
          case "<=" -> a <= b;
          case ">=" -> a >= b;
          case "==" -> a == b;
          case "!=" -> a != b;
          default -> throw tokens.error(operator.line(), operator.described() + " takes integers");
        });
  }

  private long integerOf(Constant value) {
    if (!value.isInteger()) {
      throw tokens.error("expected an integer, found a floating-point constant");
    }
    return value.bits();
  }
}
