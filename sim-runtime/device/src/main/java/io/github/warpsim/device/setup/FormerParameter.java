package io.github.warpsim.device.setup;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A parameter that stored architecture files may set, and the one that it is read as.
 *
 * @param perUnit how many of its units make one of the successor's
 */
record FormerParameter(String key, String successor, double perUnit, long least, long most) {
  /**
   * The queues were measured in cycles of work. A plain request is one, and a scattered store 250.
   */
  private static final List<FormerParameter> ALL =
      List.of(
          new FormerParameter("l1.queueCycles", "l1.queueRequests", 1, 1, 4096),
          new FormerParameter("l1.storeQueueCycles", "sm.storeQueueRequests", 250, 0, 4096));

  /** Returns the one with a key, if the chip with the given parameters has replaced it. */
  static Optional<FormerParameter> find(String key, Set<String> known) {
    return ALL.stream()
        .filter(
            each -> each.key.equals(key) && !known.contains(key) && known.contains(each.successor))
        .findFirst();
  }

  /** Returns the successor's value. What is no number is left for the chip to refuse. */
  String converted(String value) {
    Double number = Doubles.tryParse(value);
    return number == null || number < 0
        ? value
        : Long.toString(Math.max(least, Math.min(most, Math.round(number / perUnit))));
  }
}
