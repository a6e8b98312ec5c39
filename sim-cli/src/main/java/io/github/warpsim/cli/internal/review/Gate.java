package io.github.warpsim.cli.internal.review;

import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.runtime.internal.shared.Names;
import io.github.warpsim.runtime.internal.shared.json.JsonWriter;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A condition of {@code --fail-if}. One that could never be met is refused, not passed. */
public sealed interface Gate {
  /** Returns a line for each way in which a comparison meets the condition. */
  List<String> failures(Comparison comparison);

  /**
   * Reads {@code METRIC > +5%}, {@code METRIC < 90} or {@code new-findings[=KIND|SEVERITY]}.
   *
   * @param reports both must have the metric
   */
  static Gate parse(String text, List<Report> reports) {
    Matcher findings = Pattern.compile("new-findings(?:\\s*=\\s*([\\w-]+))?").matcher(text.strip());
    if (findings.matches()) {
      return NewFindings.of(findings.group(1));
    }
    Matcher limit =
        Pattern.compile("([\\w.:]+)\\s*([<>])\\s*([-+]?)(\\d+(?:\\.\\d+)?(?:e\\d{1,2})?)\\s*(%?)")
            .matcher(text.strip());
    if (!limit.matches()) {
      throw new WarpsimException(
          "--fail-if "
              + Names.quote(text)
              + " is not a condition; write 'time > +5%', 'METRIC < 90' or 'new-findings'");
    }
    boolean signed = !limit.group(3).isEmpty();
    boolean percent = !limit.group(5).isEmpty();
    if (percent && !signed) {
      throw new WarpsimException(
          "--fail-if "
              + Names.quote(text)
              + " is ambiguous; write +5% or -5% for a change, or 5 for a value");
    }
    String metric = limit.group(1).equals("time") ? LaunchReport.DURATION : limit.group(1);
    requireMetric(metric, reports);
    double bound = Double.parseDouble(limit.group(3) + limit.group(4));
    ToDoubleFunction<Comparison.Change> figure =
        percent
            ? change -> 100 * change.relative()
            : signed ? change -> change.after() - change.before() : Comparison.Change::after;
    boolean above = limit.group(2).equals(">");
    return new Limit(
        text.strip(),
        metric,
        signed,
        change ->
            above ? figure.applyAsDouble(change) > bound : figure.applyAsDouble(change) < bound);
  }

  private static void requireMetric(String metric, List<Report> reports) {
    Set<String> known = new TreeSet<>(List.of("time", "warpInstructions", "threadInstructions"));
    reports.forEach(
        report -> report.launches().forEach(launch -> known.addAll(launch.metrics().keySet())));
    if (reports.stream().map(Report::mode).distinct().count() > 1
        && !metric.endsWith("Instructions")) {
      throw new WarpsimException(
          "--fail-if: only one of the reports was timed; make both in the same --mode");
    }
    if (!known.contains(metric)) {
      throw new WarpsimException(
          metric.equals(LaunchReport.DURATION)
              ? "--fail-if: neither report has a timed launch; make them without --mode functional"
              : "--fail-if: " + Names.unknown("metric", metric, known));
    }
  }

  /**
   * A limit on each pair of launches. One on a change also applies to the total, which a launch
   * that has no counterpart moves.
   */
  record Limit(String text, String metric, boolean onChange, Predicate<Comparison.Change> passed)
      implements Gate {
    @Override
    public List<String> failures(Comparison comparison) {
      Map<String, Comparison.Change> judged = new LinkedHashMap<>();
      for (Comparison.Pair pair : comparison.launches()) {
        if (pair.metrics().containsKey(metric)) {
          judged.put(pair.label(), pair.metrics().get(metric));
        }
      }
      boolean unpaired = !comparison.added().isEmpty() || !comparison.removed().isEmpty();
      if (onChange && unpaired && comparison.totals().containsKey(metric)) {
        judged.put("all launches", comparison.totals().get(metric));
      }
      if (judged.isEmpty()) {
        throw new WarpsimException(
            "--fail-if " + Names.quote(text) + ": no kernel with that metric is in both reports");
      }
      return judged.entrySet().stream()
          .filter(entry -> passed.test(entry.getValue()))
          .map(
              entry ->
                  text
                      + " in "
                      + entry.getKey()
                      + ": "
                      + ComparisonText.describe(metric, entry.getValue()))
          .toList();
    }
  }

  /** Findings that the first report lacks. */
  record NewFindings(Predicate<ReportedFinding> counts) implements Gate {
    /** Plugins add kinds, so only a name that looks like a slip for a built-in one is refused. */
    private static final List<String> NAMES =
        List.of(
            """
            error warning advice out-of-bounds misaligned-address uninitialized-read shared-race
            global-race missing-fence stale-read barrier-divergence hang trap uncoalesced
            bank-conflict constant-divergence local-memory low-occupancy cache-thrashing
            in-the-valley costly-dcci pageable-transfer zero-copy-reuse"""
                .split("\\s"));

    static NewFindings of(@Nullable String name) {
      if (name != null && !NAMES.contains(name) && Names.nearest(name, NAMES).isPresent()) {
        throw new WarpsimException("--fail-if: " + Names.unknown("kind or severity", name, NAMES));
      }
      return new NewFindings(
          finding ->
              name == null
                  || name.equals(finding.kind())
                  || name.equals(JsonWriter.nameOf(finding.severity())));
    }

    @Override
    public List<String> failures(Comparison comparison) {
      return comparison.newFindings().stream()
          .filter(counts)
          .map(finding -> "new " + ComparisonText.describe(finding))
          .toList();
    }
  }
}
