package io.github.warpsim.host.program;

import io.github.warpsim.core.Severity;
import io.github.warpsim.device.journal.Findings;
import io.github.warpsim.device.journal.PackedList;
import io.github.warpsim.device.journal.Packing;
import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.Estimate;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import io.github.warpsim.runtime.report.TransferReport;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One report of several devices' work, process after process. */
final class MergedReport {
  private final Report blank;
  private final List<Report.HostProcess> processes = new ArrayList<>();
  private final PackedList<LaunchReport> launches = new PackedList<>(Packing.LAUNCHES);
  private final PackedList<TransferReport> transfers = new PackedList<>(Packing.TRANSFERS);
  private final PackedList<Estimate> estimates = new PackedList<>(Packing.ESTIMATES);
  private final PackedList<Activity> timeline = new PackedList<>(Packing.ACTIVITIES);
  private final Findings findings = new Findings();
  private final Set<String> sourceFolders = new LinkedHashSet<>();

  /** Takes the report of an unused device, which names the chip and the settings. */
  MergedReport(Report blank) {
    this.blank = blank;
  }

  /** Adds a process, with a report for each device that it had. */
  void add(String command, List<Report> reports) {
    int launchesBefore = launches.size();
    int transfersBefore = transfers.size();
    Set<String> wrong = new LinkedHashSet<>();
    for (Report report : reports) {
      int first = launches.size();
      addActivities(report.timeline());
      report
          .estimates()
          .forEach(estimate -> estimates.add(estimate.after(first, transfers.size())));
      launches.addAll(report.launches());
      report.transfers().forEach(copy -> transfers.add(copy.after(first)));
      for (ReportedFinding finding : report.findings()) {
        findings.add(afterLaunches(finding, first));
        if (finding.severity() != Severity.ADVICE) {
          wrong.add(finding.kind() + finding.place().map(place -> " at " + place).orElse(""));
        }
      }
      sourceFolders.addAll(report.host().sourceFolders());
    }
    processes.add(
        new Report.HostProcess(
            command,
            launches.size() - launchesBefore,
            transfers.size() - transfersBefore,
            List.copyOf(wrong)));
  }

  /** Makes the report say that it is incomplete, if no launch that was stopped says so already. */
  void markInterrupted() {
    if (findings.sorted().stream().noneMatch(finding -> finding.kind().equals("interrupted"))) {
      findings.add(
          ReportedFinding.ofHost(
              "interrupted",
              Severity.WARNING,
              "the program was interrupted between launches",
              "let it run to its end for a whole report"));
    }
  }

  Report report(double seconds) {
    return new Report(
        blank.version(),
        blank.arch(),
        blank.validation(),
        blank.overrides(),
        blank.mode(),
        launches.snapshot(),
        transfers.snapshot(),
        estimates.snapshot(),
        timeline.snapshot(),
        findings.sorted(),
        List.copyOf(processes),
        new Report.Host(
            Math.round(seconds * 1e3) / 1e3,
            blank.host().threads(),
            blank.host().warpsim(),
            List.copyOf(sourceFolders)));
  }

  /** Puts a device's work after all before it. Its launches and transfers are added next. */
  private void addActivities(List<Activity> activities) {
    double shift = Activity.span(timeline) - (activities.isEmpty() ? 0 : activities.get(0).start());
    for (Activity a : activities) {
      int earlier =
          switch (a.kind()) {
            case LAUNCH -> launches.size();
            case ESTIMATE -> estimates.size();
            case TRANSFER, MEMSET -> transfers.size();
          };
      timeline.add(
          new Activity(
              a.kind(),
              a.index().map(index -> earlier + index),
              a.buffer(),
              processes.size(),
              a.stream(),
              Math.rint((a.start() + shift) * 1000) / 1000,
              a.nanos()));
    }
  }

  private static ReportedFinding afterLaunches(ReportedFinding f, int earlier) {
    return new ReportedFinding(
        f.kind(),
        f.severity(),
        f.kernel(),
        f.launch().map(launch -> earlier + launch),
        f.file(),
        f.line(),
        f.message(),
        f.fix(),
        f.related(),
        f.count(),
        f.savedNanos(),
        f.savingTimed(),
        f.cause());
  }
}
