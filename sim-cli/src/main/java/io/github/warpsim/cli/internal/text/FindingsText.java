package io.github.warpsim.cli.internal.text;

import io.github.warpsim.core.Severity;
import io.github.warpsim.files.json.JsonWriter;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Findings as a compiler would print them: place, kind, the line, the cause and the fix. */
record FindingsText(SourceText sources, Style style) {
  private static final int MOST_IN_FULL = 3;
  private static final int MOST_PLACES = 4;

  /** Unless all are wanted, advice that repeats a fix is only listed by its place. */
  String render(List<ReportedFinding> findings, boolean all) {
    StringBuilder text = new StringBuilder();
    Set<String> fixes = new HashSet<>();
    List<ReportedFinding> rest = new ArrayList<>();
    int shown = 0;
    for (ReportedFinding finding : findings) {
      boolean fresh = fixes.add(finding.fix()) || finding.severity() != Severity.ADVICE;
      if (all || (fresh && shown++ < MOST_IN_FULL)) {
        text.append(inFull(finding)).append('\n');
      } else {
        rest.add(finding);
      }
    }
    return text.append(rest.isEmpty() ? "" : inBrief(rest) + "\n").toString();
  }

  private static String inBrief(List<ReportedFinding> findings) {
    String first =
        findings.stream()
            .limit(MOST_PLACES)
            .map(
                finding -> finding.kind() + finding.place().map(place -> " at " + place).orElse(""))
            .collect(Collectors.joining(", "));
    int more = findings.size() - MOST_PLACES;
    return Text.wrap("Also ", first + (more > 0 ? " and " + more + " more" : "") + "; see --all.");
  }

  private String inFull(ReportedFinding finding) {
    String label = JsonWriter.nameOf(finding.severity()) + "[" + Text.clean(finding.kind()) + "]";
    StringBuilder text = new StringBuilder();
    finding.place().ifPresent(place -> text.append(style.strong(Text.clean(place))).append(": "));
    text.append(style.of(finding.severity(), label));
    finding.kernel().ifPresent(kernel -> text.append(" in ").append(Text.fit(kernel, 48)));
    if (finding.savedNanos() > 0) {
      text.append(", ").append(Text.saving(finding));
    } else if (finding.count() > 1 && finding.severity() != Severity.ADVICE) {
      text.append(", seen ").append(Text.plural(finding.count(), "time"));
    }
    text.append('\n');
    finding
        .file()
        .flatMap(file -> finding.line().flatMap(line -> quote(file, line)))
        .ifPresent(text::append);
    finding
        .related()
        .filter(other -> !Optional.of(other.toString()).equals(finding.place()))
        .flatMap(other -> quote(other.file(), other.line()))
        .ifPresent(text::append);
    text.append(Text.wrap("  ", finding.message()));
    finding.cause().stream()
        .flatMap(cause -> cause.sentences().stream())
        .forEach(sentence -> text.append(Text.wrap("  ", sentence)));
    return text.append(finding.fix().isEmpty() ? "" : Text.wrap("  Fix: ", finding.fix()))
        .toString();
  }

  private Optional<String> quote(String file, int line) {
    String margin = String.format(Locale.ROOT, "%6d | ", line);
    return sources
        .line(file, line)
        .map(code -> style.faint(margin) + Text.fit(code, Text.WIDTH - margin.length()) + "\n");
  }
}
