package io.github.warpsim.runtime;

import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.ReportedFinding;
import io.github.warpsim.runtime.report.TransferReport;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What has happened on a device so far: the makings of its report. */
@Singleton
final class Journal {
  private final List<LaunchReport> launches = new ArrayList<>();
  private final List<TransferReport> transfers = new ArrayList<>();
  private final Map<List<Object>, ReportedFinding> findings = new LinkedHashMap<>();
  private final Map<Object, Object> shared = new LinkedHashMap<>();
  private double nanos;

  @Inject
  Journal() {}

  /** Adds a launch. One that repeats an earlier launch exactly takes no more memory. */
  LaunchReport launched(LaunchReport launch) {
    LaunchReport kept = share(launch);
    launches.add(kept);
    nanos += launch.nanos().orElse(0);
    return kept;
  }

  /** Returns an equal value that is in the report already, or else this one. */
  @SuppressWarnings("unchecked") // Each key is its own value.
  <T> T share(T value) {
    return (T) shared.computeIfAbsent(value, first -> first);
  }

  void transferred(Transfer kind, String buffer, long bytes, Optional<Double> duration) {
    transfers.add(new TransferReport(kind, buffer, bytes, launches.size(), duration));
    nanos += duration.orElse(0.0);
  }

  /** Adds a finding, or adds its totals to those of an earlier one of its kind and place. */
  void found(ReportedFinding finding) {
    Object place = finding.kernel().isPresent() ? finding.place() : finding.message();
    findings.merge(
        List.of(finding.kind(), finding.kernel(), place, finding.related()),
        finding,
        (first, again) ->
            first.withTotals(
                first.count() + again.count(), first.savedNanos() + again.savedNanos()));
  }

  int launchCount() {
    return launches.size();
  }

  double nanos() {
    return nanos;
  }

  List<LaunchReport> launches() {
    return List.copyOf(launches);
  }

  List<TransferReport> transfers() {
    return List.copyOf(transfers);
  }

  List<ReportedFinding> findings() {
    return List.copyOf(findings.values());
  }
}
