package io.github.warpsim.cli.internal.text;

import java.util.ArrayList;
import java.util.List;

/** Rows of text in aligned columns. Cells are cleaned, and the first row is the heading. */
public final class Table {
  /** A longer cell pushes its own row out, and not the whole column. */
  private static final int WIDEST_ALIGNED = 44;

  private final String alignments;
  private final List<List<String>> rows = new ArrayList<>();

  /** Takes a letter for each column, {@code l} or {@code r}; the last one serves for the rest. */
  public Table(String alignments) {
    this.alignments = alignments;
  }

  /** Adds a row. */
  public Table row(String... cells) {
    return row(List.of(cells));
  }

  /** Adds a row. */
  public Table row(List<String> cells) {
    rows.add(cells.stream().map(Text::clean).toList());
    return this;
  }

  /** Returns the lines, each after an indent. */
  public String render(String indent, Style style) {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        int width = row.get(column).length();
        widths[column] = Math.max(widths[column], width > WIDEST_ALIGNED ? 0 : width);
      }
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < rows.size(); i++) {
      String line = line(rows.get(i), widths);
      text.append(indent).append(i == 0 ? style.faint(line) : line).append('\n');
    }
    return text.toString();
  }

  private String line(List<String> row, int[] widths) {
    List<String> padded = new ArrayList<>();
    for (int column = 0; column < row.size(); column++) {
      String cell = row.get(column);
      String gap = " ".repeat(Math.max(0, widths[column] - cell.length()));
      boolean right = alignments.charAt(Math.min(column, alignments.length() - 1)) == 'r';
      padded.add(right ? gap + cell : cell + gap);
    }
    return String.join("  ", padded).stripTrailing();
  }
}
