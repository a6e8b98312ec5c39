package io.github.warpsim.cli.memory;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.runtime.CacheStart;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import io.github.warpsim.runtime.workload.Workload;
import java.nio.file.Path;
import java.util.List;

/** Runs the workloads of examples/memory, as docs/guide.md does. */
final class Examples {
  static final Path FOLDER = Invocation.ROOT.resolve("examples/memory");

  private Examples() {}

  static Report run(String example, String chip) {
    return run(example, Simulator.builder(chip));
  }

  static Report run(String example, Simulator.Builder builder) {
    return run(example, builder, CacheStart.COLD);
  }

  static Report run(String example, Simulator.Builder builder, CacheStart caches) {
    try (Simulator device = builder.caches(caches).build()) {
      Workload.read(FOLDER.resolve(example + ".json")).run(device);
      return device.report();
    }
  }

  /** Returns a metric of each launch. */
  static List<Double> each(Report report, String metric) {
    return report.launches().stream().map(launch -> launch.metric(metric)).toList();
  }

  static List<Double> times(Report report) {
    return each(report, LaunchReport.DURATION);
  }

  static List<ReportedFinding> findings(Report report, String kind) {
    return report.findings().stream().filter(finding -> finding.kind().equals(kind)).toList();
  }

  /** Returns the kernel of each finding of a kind. */
  static List<String> kernels(Report report, String kind) {
    return findings(report, kind).stream()
        .map(finding -> finding.kernel().orElse(""))
        .distinct()
        .toList();
  }
}
