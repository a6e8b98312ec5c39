package io.github.warpsim.cli.internal.valley;

import io.github.warpsim.analytic.Sample;
import io.github.warpsim.core.Severity;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.ReportedFinding;
import io.github.warpsim.runtime.valley.KernelValley;
import io.github.warpsim.runtime.workload.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * A launch of a simulated workload, with its valley model.
 *
 * @param index its place among the workload's timed launches
 * @param activeNanos the part of its duration in which blocks ran
 * @param warpsEachSm the warps that each SM ran in all
 */
record TimedLaunch(
    int index, LaunchReport report, KernelValley valley, double activeNanos, long warpsEachSm) {

  /** Simulates a workload, and returns the launch that took the longest. */
  static TimedLaunch longest(Path file, Simulator.Builder builder) {
    return Collections.max(
        all(file, builder), Comparator.comparingDouble(TimedLaunch::activeNanos));
  }

  /** Simulates the workload on another chip, and returns this same launch. */
  TimedLaunch again(Path file, Simulator.Builder builder) {
    return all(file, builder).get(index);
  }

  /** Returns the launch's point had it taken another time, with the same fixed cost of starting. */
  Sample taking(double nanos) {
    double active = nanos - (report.nanos().orElseThrow() - activeNanos);
    if (active <= 0) {
      throw new WarpsimException(
          report.kernel() + " was recorded as too short to have a throughput");
    }
    return new Sample(valley.launch().threads(), valley.launch().gops() * activeNanos / active);
  }

  private static List<TimedLaunch> all(Path file, Simulator.Builder builder) {
    List<TimedLaunch> launches = new ArrayList<>();
    builder.onProfile(
        (report, profile) -> {
          long sms =
              Math.min(report.grid().count(), profile.launch().parameters().integer("sm.count"));
          long warps = (report.grid().count() + sms - 1) / sms * report.occupancy().warpsPerBlock();
          KernelValley.of(report, profile)
              .map(
                  valley ->
                      new TimedLaunch(
                          launches.size(), report, valley, profile.activeNanos(), warps))
              .ifPresent(launches::add);
        });
    try (Simulator simulator = builder.build()) {
      Workload.read(file).run(simulator);
      requireSound(file, simulator);
    }
    if (launches.isEmpty()) {
      throw new WarpsimException(
          file
              + ": no launch could be measured; that needs --mode timing, a kernel that matches"
              + " --only, and an architecture that outlines its caches");
    }
    return launches;
  }

  private static void requireSound(Path file, Simulator simulator) {
    for (ReportedFinding finding : simulator.report().findings()) {
      if (finding.severity() == Severity.ERROR) {
        throw new WarpsimException(
            "%s: the workload has an error (%s); see it with warpsim run"
                .formatted(file, finding.kind()));
      }
    }
    if (!simulator.report().launches().stream().allMatch(LaunchReport::completed)) {
      throw new CancellationException("the simulation was interrupted");
    }
  }
}
