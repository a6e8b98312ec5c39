package io.github.warpsim.cli.internal.text;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Users' text made safe for a terminal, and figures made short. */
public final class Text {
  /** The columns that a report may fill. */
  static final int WIDTH = 100;

  private static final MathContext THREE_DIGITS = new MathContext(3);

  private static final Pattern BETWEEN_TABS_AND_LINE_FEEDS = Pattern.compile("[^\\t\\n]+");

  private Text() {}

  /** Replaces what could move the cursor, start an escape sequence, reorder a line or break XML. */
  public static String clean(String text) {
    StringBuilder clean = new StringBuilder(text.length());
    text.codePoints()
        .forEach(c -> clean.appendCodePoint(c == '\t' ? ' ' : isUnsafe(c) ? '\uFFFD' : c));
    return clean.toString();
  }

  /** As {@link #clean}, but keeps the ends of lines. */
  public static String cleanLines(String text) {
    return text.lines().map(Text::clean).collect(Collectors.joining("\n"));
  }

  /** As {@link #clean}, but keeps each tab and line feed. */
  public static String cleanKeepingLayout(String text) {
    return BETWEEN_TABS_AND_LINE_FEEDS
        .matcher(text)
        .replaceAll(part -> Matcher.quoteReplacement(clean(part.group())));
  }

  /** Cleans text and cuts its end off, if need be, to fit a width. */
  public static String fit(String text, int width) {
    String clean = clean(text);
    return clean.codePointCount(0, clean.length()) <= width
        ? clean
        : clean.substring(0, clean.offsetByCodePoints(0, width - "...".length())) + "...";
  }

  /**
   * Cleans text and breaks it into lines; those after the first are indented as far as the lead.
   */
  public static String wrap(String lead, String text) {
    StringBuilder lines = new StringBuilder(lead);
    int column = lead.length();
    for (String word : clean(text).strip().split(" ", -1)) {
      if (column > lead.length()) {
        boolean fits = column + 1 + word.length() <= WIDTH;
        lines.append(fits ? " " : "\n" + " ".repeat(lead.length()));
        column = fits ? column + 1 : lead.length();
      }
      lines.append(word);
      column += word.length();
    }
    return lines.append('\n').toString();
  }

  /** Says what following a piece of advice would save. */
  public static String saving(ReportedFinding advice) {
    return (advice.savingTimed().orElse(false) ? "would save about " : "could save up to ")
        + time(advice.savedNanos());
  }

  /** Returns a duration such as {@code 19.8 us}. */
  public static String time(double nanos) {
    return scaled(nanos, 1000, " ns", " us", " ms", " s");
  }

  /** Returns a size such as {@code 4 MiB}. */
  public static String bytes(double bytes) {
    return scaled(bytes, 1024, " B", " KiB", " MiB", " GiB", " TiB");
  }

  /** Returns a rate such as {@code 424 GB/s}. */
  static String rate(double bytes, double nanos) {
    return scaled(bytes / nanos * 1e3, 1000, " MB/s", " GB/s", " TB/s");
  }

  /** Returns a count such as {@code 1.05M}. */
  public static String count(double count) {
    return scaled(count, 1000, "", "k", "M", "G", "T");
  }

  /** Returns a number to three significant digits. */
  public static String figure(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).round(THREE_DIGITS).stripTrailingZeros().toPlainString()
        : "-";
  }

  /** Returns a fraction as a whole percentage. */
  public static String percent(double fraction) {
    return Math.round(fraction * 100) + "%";
  }

  /** Returns a count with its noun, such as {@code 1 block} or {@code 8 blocks}. */
  public static String plural(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** Returns a launch's shape as it is written in CUDA, such as {@code <<<(8,8), 256>>>}. */
  public static String shape(Dim3 grid, Dim3 block) {
    return "<<<" + extent(grid) + ", " + extent(block) + ">>>";
  }

  /** Returns the names of the limits that bind, in a user's words. */
  public static String limits(Occupancy occupancy) {
    return occupancy.binding().stream().map(Text::limit).collect(Collectors.joining(" and "));
  }

  /** Returns the name of a limit on occupancy, in a user's words. */
  public static String limit(String name) {
    return name.equals("shared_mem") ? "shared memory" : name;
  }

  /**
   * Returns a word as it must be typed in a shell, to which nothing is special between single
   * quotes.
   */
  public static String shellWord(String word) {
    return word.matches("[\\w./+-][\\w./=:,+-]*") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private static String extent(Dim3 extent) {
    if (extent.z() > 1) {
      return extent.toString();
    }
    return extent.y() > 1 ? "(" + extent.x() + "," + extent.y() + ")" : String.valueOf(extent.x());
  }

  private static String scaled(double value, int step, String... units) {
    int unit = 0;
    double left = value;
    while (unit < units.length - 1 && left >= step - 0.5) {
      left /= step;
      unit++;
    }
    return figure(left) + units[unit];
  }

  private static boolean isUnsafe(int codePoint) {
    int type = Character.getType(codePoint);
    boolean joiner = codePoint == 0x200C || codePoint == 0x200D; // Some scripts need these.
    return type == Character.CONTROL
        || (type == Character.FORMAT && !joiner)
        || type == Character.SURROGATE
        || codePoint == 0xFFFE
        || codePoint == 0xFFFF
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }
}
