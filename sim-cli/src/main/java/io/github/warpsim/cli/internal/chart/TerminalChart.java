package io.github.warpsim.cli.internal.chart;

import io.github.warpsim.cli.internal.chart.Chart.Point;
import io.github.warpsim.cli.internal.chart.Chart.Series;
import io.github.warpsim.cli.internal.chart.Chart.Style;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Draws a chart in plain ASCII with a symbol for each series, so that it survives a log file. */
public final class TerminalChart {
  private static final int COLUMNS = 70;
  private static final int MOST_ROWS = 18;
  private static final String SYMBOLS = "*ox+#@%=~&";

  private final Chart chart;
  private final char[][] cells;
  private final int margin;

  private TerminalChart(Chart chart) {
    this.chart = chart;
    // A whole number of rows between ticks keeps them evenly spaced.
    int gaps = Math.max(1, chart.y().ticks().size() - 1);
    cells = new char[1 + gaps * Math.max(1, MOST_ROWS / gaps)][];
    Arrays.setAll(cells, row -> blank());
    margin = 1 + chart.y().ticks().stream().mapToInt(t -> t.label().length()).max().orElse(0);
  }

  /** Returns the chart as lines of text, each ending in a newline. */
  public static String render(Chart chart) {
    return new TerminalChart(chart).draw();
  }

  private String draw() {
    for (Chart.Mark mark : chart.marks()) {
      for (int row = 0; row < cells.length; row++) {
        put(column(mark.x()), row, ':');
      }
    }
    for (int i = 0; i < chart.series().size(); i++) {
      plot(chart.series().get(i), symbol(i));
    }
    List<String> lines = new ArrayList<>(List.of(chart.title(), "", chart.y().label()));
    for (int row = cells.length - 1; row >= 0; row--) {
      lines.add(leftMargin(row) + new String(cells[row]));
    }
    lines.addAll(horizontalAxis());
    lines.addAll(legend());
    StringBuilder text = new StringBuilder();
    lines.forEach(line -> text.append(line.stripTrailing()).append('\n'));
    return text.toString();
  }

  private void plot(Series series, char symbol) {
    List<Point> points = chart.drawable(series);
    boolean marked = series.style() == Style.POINTS || series.style() == Style.LINE_AND_POINTS;
    if (series.style() != Style.POINTS) {
      for (int i = 1; i < points.size(); i++) {
        join(points.get(i - 1), points.get(i), marked ? '.' : symbol, !marked);
      }
    }
    if (marked || points.size() == 1) {
      points.forEach(point -> put(column(point.x()), row(point.y()), symbol));
    }
  }

  /**
   * Draws where the segment crosses the middle of each column, so that a line is one cell thick.
   */
  private void join(Point from, Point to, char symbol, boolean overwrite) {
    double start = chart.x().fraction(from.x()) * (COLUMNS - 1);
    double end = chart.x().fraction(to.x()) * (COLUMNS - 1);
    double low = chart.y().fraction(from.y());
    double rise = chart.y().fraction(to.y()) - low;
    int first = (int) Math.max(0, Math.ceil(Math.min(start, end)));
    for (int column = first; column <= Math.min(COLUMNS - 1, Math.max(start, end)); column++) {
      double along = start == end ? 1 : (column - start) / (end - start);
      int row = (int) Math.round((low + along * rise) * (cells.length - 1));
      if (overwrite || (row >= 0 && row < cells.length && cells[row][column] == ' ')) {
        put(column, row, symbol);
      }
    }
  }

  private String leftMargin(int row) {
    String label =
        chart.y().ticks().stream()
            .filter(tick -> row(tick.value()) == row)
            .map(Axis.Tick::label)
            .findFirst()
            .orElse("");
    return " ".repeat(margin - label.length()) + label + (label.isEmpty() ? " |" : " +");
  }

  private List<String> horizontalAxis() {
    char[] rule = "-".repeat(COLUMNS).toCharArray();
    StringBuilder labels = new StringBuilder();
    for (Axis.Tick tick : chart.x().ticks()) {
      int column = column(tick.value());
      rule[column] = '+';
      int start = Math.max(0, margin + 2 + column - tick.label().length() / 2);
      if (start > labels.length()) {
        labels.append(" ".repeat(start - labels.length())).append(tick.label());
      }
    }
    String indent = " ".repeat(margin + 2);
    List<String> lines = new ArrayList<>(List.of(indent + new String(rule), labels.toString()));
    if (!chart.bands().isEmpty()) {
      lines.add(indent + bands());
    }
    lines.add(indent + centred(chart.x().label(), COLUMNS, ' '));
    return lines;
  }

  private String bands() {
    char[] line = blank();
    for (Chart.Band band : chart.bands()) {
      int from = Math.max(0, column(band.from()));
      int width = Math.min(COLUMNS - 1, column(band.to())) - from;
      if (width > 0) {
        String label = band.label().length() < width ? band.label() : "";
        ("|" + centred(label, width - 1, '-') + "|").getChars(0, width + 1, line, from);
      }
    }
    return new String(line);
  }

  private List<String> legend() {
    List<String> entries = new ArrayList<>();
    if (chart.series().size() > 1) {
      for (int i = 0; i < chart.series().size(); i++) {
        entries.add(symbol(i) + " " + chart.series().get(i).label());
      }
    }
    chart.marks().forEach(mark -> entries.add(": " + mark.label()));
    List<String> lines = new ArrayList<>();
    for (String entry : entries) {
      int last = lines.size() - 1;
      if (last >= 0 && lines.get(last).length() + entry.length() < margin + COLUMNS) {
        lines.set(last, lines.get(last) + "   " + entry);
      } else {
        lines.add(" ".repeat(margin + 2) + entry);
      }
    }
    return lines;
  }

  private void put(int column, int row, char symbol) {
    if (column >= 0 && column < COLUMNS && row >= 0 && row < cells.length) {
      cells[row][column] = symbol;
    }
  }

  private int column(double x) {
    return (int) Math.round(chart.x().fraction(x) * (COLUMNS - 1));
  }

  private int row(double y) {
    return (int) Math.round(chart.y().fraction(y) * (cells.length - 1));
  }

  private static char symbol(int series) {
    return SYMBOLS.charAt(series % SYMBOLS.length());
  }

  private static char[] blank() {
    return " ".repeat(COLUMNS).toCharArray();
  }

  private static String centred(String text, int width, char fill) {
    int spare = Math.max(0, width - text.length());
    String side = String.valueOf(fill);
    return side.repeat(spare / 2) + text + side.repeat(spare - spare / 2);
  }
}
