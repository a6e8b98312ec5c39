package io.github.warpsim.analytic;

import java.math.BigDecimal;
import java.util.function.DoublePredicate;

/** The values that a quantity may take, and the words that say so. */
enum Range {
  POSITIVE("above 0", value -> value > 0 && Double.isFinite(value)),
  POSITIVE_OR_UNLIMITED("above 0, or unlimited", value -> value > 0),
  NOT_NEGATIVE("0 or more", value -> value >= 0 && Double.isFinite(value)),
  ONE_OR_MORE("1 or more", value -> value >= 1 && Double.isFinite(value)),
  FRACTION("from 0 to 1", value -> value >= 0 && value <= 1),
  COUNT("a whole number, 1 or more", value -> value >= 1 && isWhole(value)),
  COUNT_OR_NONE("a whole number, 0 or more", value -> value >= 0 && isWhole(value)),
  THREADS(
      "a whole number from 1 to " + ValleyModel.THREAD_LIMIT,
      value -> value >= 1 && value <= ValleyModel.THREAD_LIMIT && isWhole(value));

  private final String words;

  @SuppressWarnings("ImmutableEnumChecker") // The predicates above capture nothing.
  private final DoublePredicate test;

  Range(String words, DoublePredicate test) {
    this.words = words;
    this.test = test;
  }

  /** Returns {@code value} if it is in range, and refuses it by name if not. */
  double check(String name, double value) {
    if (!test.test(value)) {
      throw new ModelException(name + " must be " + words + ", but is " + plain(value));
    }
    return value;
  }

  /** A number as a person would write it: no exponent, no trailing zeros. */
  static String plain(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }

  private static boolean isWhole(double value) {
    return Double.isFinite(value) && value == Math.rint(value);
  }
}
