package io.github.warpsim.device.journal;

import io.github.warpsim.core.Severity;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A report's findings, in which repeats of one kind at one place are one finding. */
public final class Findings {
  /**
   * Errors, then warnings, then advice by the time that it would save. Advice on the host's copies,
   * which mostly set the work up, follows all advice on kernels.
   */
  public static final Comparator<ReportedFinding> BY_IMPORTANCE =
      Comparator.comparing(ReportedFinding::severity)
          .thenComparing(
              finding -> finding.severity() == Severity.ADVICE && finding.kernel().isEmpty())
          .thenComparing(ReportedFinding::savedNanos, Comparator.reverseOrder());

  private final Map<List<Object>, ReportedFinding> byPlace = new LinkedHashMap<>();

  /**
   * Adds a finding, or adds its totals to those of an earlier one of its kind and place. The graver
   * of the two is kept.
   */
  public void add(ReportedFinding finding) {
    Object place = finding.kernel().isPresent() ? finding.place() : finding.message();
    byPlace.merge(
        List.of(finding.kind(), finding.kernel(), place, finding.related()),
        finding,
        (first, again) ->
            again.severity().compareTo(first.severity()) < 0
                ? again.plus(first)
                : first.plus(again));
  }

  /** Returns them, the most important first. */
  public List<ReportedFinding> sorted() {
    return byPlace.values().stream().sorted(BY_IMPORTANCE).toList();
  }
}
