package io.github.warpsim.cli.internal.review;

import io.github.warpsim.cli.internal.SimulationOptions;
import io.github.warpsim.core.Severity;
import io.github.warpsim.runtime.internal.shared.json.JsonFile;
import io.github.warpsim.runtime.internal.shared.json.JsonValue;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** Findings that a project has accepted, from a file that it keeps beside its code. */
public final class Suppressions {
  private static final int VERSION = 1;

  private final List<Predicate<ReportedFinding>> rules;

  private Suppressions(List<Predicate<ReportedFinding>> rules) {
    this.rules = rules;
  }

  /** Reads a file of suppressions. */
  public static Suppressions read(Path file) {
    JsonValue document =
        JsonFile.read(file).object("$schema", "version", "suppress").requireVersion(VERSION);
    return new Suppressions(
        document.get("suppress").elements().stream().map(Suppressions::rule).toList());
  }

  private static Predicate<ReportedFinding> rule(JsonValue entry) {
    entry.object("kind", "kernel", "file", "reason");
    Predicate<String> kind =
        SimulationOptions.matcher(entry.get("kind").asText().toLowerCase(Locale.ROOT));
    Optional<Predicate<String>> kernel =
        entry.find("kernel").map(name -> SimulationOptions.matcher(name.asText()));
    Optional<Predicate<String>> file = entry.find("file").map(name -> pathMatcher(name.asText()));
    return finding ->
        kind.test(finding.kind())
            && matches(kernel, finding.kernel())
            && matches(file, finding.file());
  }

  /** A file's pattern may leave out leading folders. */
  private static Predicate<String> pathMatcher(String pattern) {
    String path = pattern.replace('\\', '/');
    return SimulationOptions.matcher(path).or(SimulationOptions.matcher("*/" + path));
  }

  private static boolean matches(Optional<Predicate<String>> pattern, Optional<String> name) {
    return pattern.isEmpty() || name.filter(pattern.get()).isPresent();
  }

  /**
   * Returns a report without the accepted findings. An error that ended its launch always stays.
   */
  public Report apply(Report report) {
    return report.withFindings(
        report.findings().stream()
            .filter(
                finding ->
                    endedLaunch(report, finding)
                        || rules.stream().noneMatch(rule -> rule.test(finding)))
            .toList());
  }

  private static boolean endedLaunch(Report report, ReportedFinding finding) {
    return finding.severity() == Severity.ERROR
        && report.launches().stream()
            .anyMatch(
                launch ->
                    !launch.completed() && finding.kernel().equals(Optional.of(launch.kernel())));
  }
}
