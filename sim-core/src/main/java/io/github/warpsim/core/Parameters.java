package io.github.warpsim.core;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A chip's numbers and choices, by dotted key, as {@code arch show} lists them. A getter refuses a
 * missing or ill-formed value with a {@link WarpsimException} that names the key.
 */
public final class Parameters {
  private static final Pattern QUANTITY =
      Pattern.compile(
          "([-+]?[0-9.]+(?:e[-+]?[0-9]{1,3})?)\\s*(?:([kmgt])(i?))?(b/s|b|hz)?",
          Pattern.CASE_INSENSITIVE);

  /** Models multiply and divide their numbers, and the results must stay finite. */
  private static final double LARGEST = 1e18;

  private static final double MOST_CYCLES = 1e6;

  private final String chip;
  private final Map<String, String> values;
  private final Map<String, BigDecimal> quantities = new ConcurrentHashMap<>();

  /** Takes each value as text; the items of a list are separated by commas. */
  public Parameters(String chip, Map<String, String> values) {
    this.chip = chip;
    this.values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
  }

  /** Returns the chip's name, for messages. */
  public String chip() {
    return chip;
  }

  /** Returns every value as text, in the order given. */
  public Map<String, String> values() {
    return values;
  }

  /** Returns whether the chip has a parameter. */
  public boolean has(String key) {
    return values.containsKey(key);
  }

  /** Returns a value as it was written. */
  public String text(String key) {
    String value = values.get(key);
    if (value == null) {
      throw new WarpsimException(chip + " has no parameter " + key + "; add it to its file");
    }
    return value.strip();
  }

  /** Returns a value that is {@code true} or {@code false}. */
  public boolean flag(String key) {
    return choice(key, Map.of("true", true, "false", false));
  }

  /** Returns what the value names, in either letter case; the names must be in lower case. */
  public <T> T choice(String key, Map<String, T> options) {
    T chosen = options.get(text(key).toLowerCase(Locale.ROOT));
    if (chosen == null) {
      throw invalid(key, "choose one of " + String.join(", ", new TreeSet<>(options.keySet())));
    }
    return chosen;
  }

  /**
   * Returns a number from 0 to 1e18. It may carry a unit: {@code 4MiB} is binary, while {@code
   * 200GB/s} and {@code 1.98GHz} are decimal.
   */
  public double number(String key) {
    double value = quantity(key, text(key)).doubleValue();
    if (value > LARGEST) {
      throw invalid(key, "it must be at most 1e18");
    }
    return value;
  }

  /** Returns a number from 1e-18 to 1e18. */
  public double positive(String key) {
    double value = number(key);
    if (value < 1 / LARGEST) {
      throw invalid(key, value == 0 ? "it must be above 0" : "it must be at least 1e-18");
    }
    return value;
  }

  /** Returns a time from 0 to a million cycles. The simulator's clock has no room for far more. */
  public double cycles(String key) {
    double value = number(key);
    if (value > MOST_CYCLES) {
      throw invalid(key, "it must be at most 1000000");
    }
    return value;
  }

  /** Returns a whole number that is not negative, such as a size. */
  public long bytes(String key) {
    return whole(key, text(key), 0, Long.MAX_VALUE);
  }

  /** Returns a whole number that is not negative. */
  public int integer(String key) {
    return integer(key, 0, Integer.MAX_VALUE);
  }

  /** Returns a whole number within inclusive bounds. */
  public int integer(String key, int least, int most) {
    return (int) whole(key, text(key), least, most);
  }

  /** Returns a list of whole numbers, which may be empty. */
  public List<Integer> integers(String key) {
    return Arrays.stream(text(key).split(","))
        .filter(item -> !item.isBlank())
        .map(item -> (int) whole(key, item.strip(), 0, Integer.MAX_VALUE))
        .toList();
  }

  /** Returns the exception for a value that breaks a rule, such as "it must divide l1.line". */
  public WarpsimException invalid(String key, String rule) {
    return new WarpsimException(chip + ": " + key + " is " + text(key) + ", but " + rule);
  }

  private long whole(String key, String text, long least, long most) {
    BigDecimal value = quantity(key, text);
    if (value.stripTrailingZeros().scale() > 0
        || value.compareTo(BigDecimal.valueOf(least)) < 0
        || value.compareTo(BigDecimal.valueOf(most)) > 0) {
      throw invalid(key, "it must be a whole number from " + least + " to " + most);
    }
    return value.longValueExact();
  }

  /** Every launch asks for dozens of numbers, and a small launch costs less than parsing them. */
  private BigDecimal quantity(String key, String text) {
    return quantities.computeIfAbsent(text, unparsed -> parse(key, unparsed));
  }

  private BigDecimal parse(String key, String text) {
    Matcher parts = QUANTITY.matcher(text);
    if (!parts.matches() || !parts.group(1).matches("\\+?(\\d+\\.?\\d*|\\.\\d+)([eE].*)?")) {
      throw invalid(key, "it must be a number of at least 0, such as 32, 1.5e9 or 4MiB");
    }
    BigDecimal value = new BigDecimal(parts.group(1));
    if (parts.group(2) == null) {
      return value;
    }
    boolean binary = !parts.group(3).isEmpty();
    String prefix = parts.group(2).toUpperCase(Locale.ROOT);
    if (!binary && "b".equalsIgnoreCase(parts.group(4))) {
      throw invalid(
          key, prefix + "B can be binary or decimal; write " + prefix + "iB, or the bytes in full");
    }
    return value.multiply(BigDecimal.valueOf(binary ? 1024 : 1000).pow("KMGT".indexOf(prefix) + 1));
  }
}
