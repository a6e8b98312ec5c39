package io.github.warpsim.cli.internal.text;

import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a whole program did: its transfers and launches in order, or for a test run its processes.
 */
record ProgramText(Report report, Style style, boolean all) {
  private static final int MOST_ROWS = 12;

  String render() {
    return report.processes().size() > 1 ? processes() : timeline();
  }

  /** Those with something wrong come first, with their findings below them. */
  private String processes() {
    List<List<String>> rows = new ArrayList<>();
    Map<Integer, Double> starts = new HashMap<>();
    Map<Integer, Double> ends = new HashMap<>();
    for (Activity activity : report.timeline()) {
      starts.merge(activity.process(), activity.start(), Math::min);
      ends.merge(activity.process(), activity.end(), Math::max);
    }
    for (Report.HostProcess process : report.processes()) {
      double nanos = ends.getOrDefault(rows.size(), 0.0) - starts.getOrDefault(rows.size(), 0.0);
      rows.add(
          List.of(
              String.valueOf(process.launches()),
              time(nanos),
              all ? process.command() : Text.fit(process.command(), 76),
              String.join(", ", process.findings())));
    }
    rows.sort(Comparator.comparing(row -> row.get(3).isEmpty()));
    List<List<String>> lines = new ArrayList<>();
    for (List<String> row : rows) {
      lines.add(row.subList(0, 3));
      if (!row.get(3).isEmpty()) {
        lines.add(List.of("", "", "  " + row.get(3)));
      }
    }
    return table(new Table("rrl").row("launches", "time", "process"), lines);
  }

  /** With several streams work may overlap, so each step then shows when it first starts. */
  private String timeline() {
    boolean streams = report.timeline().stream().map(Activity::stream).distinct().count() > 1;
    double origin = report.timeline().isEmpty() ? 0 : report.timeline().get(0).start();
    List<List<String>> rows = new ArrayList<>();
    for (Loops.Row row : Loops.of(report)) {
      String start = row.start().map(nanos -> Text.time(nanos - origin)).orElse("-");
      rows.add(
          streams
              ? List.of(
                  row.launch(), row.stream(), start, time(row.nanos()), row.times(), row.text())
              : List.of(row.launch(), time(row.nanos()), row.times(), row.text()));
    }
    Table table =
        streams
            ? new Table("rrrrrl").row("launch", "stream", "start", "time", "", "in order")
            : new Table("rrrl").row("launch", "time", "", "in order");
    return rows.isEmpty() ? "" : table(table, rows);
  }

  private String table(Table table, List<List<String>> rows) {
    int shown = all ? rows.size() : Math.min(rows.size(), MOST_ROWS);
    rows.subList(0, shown).forEach(table::row);
    String rest =
        shown < rows.size() ? "and " + (rows.size() - shown) + " more; --all shows them.\n" : "";
    return table.render("", style) + rest + "\n";
  }

  private static String time(double nanos) {
    return nanos > 0 ? Text.time(nanos) : "-";
  }
}
