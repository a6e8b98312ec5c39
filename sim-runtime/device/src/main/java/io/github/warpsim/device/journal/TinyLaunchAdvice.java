package io.github.warpsim.device.journal;

import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.Severity;
import io.github.warpsim.core.Vocabulary;
import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds kernels that are launched many times for less work than a launch costs. */
public final class TinyLaunchAdvice {
  private static final int LEAST_LAUNCHES = 100;
  private static final double WORTHWHILE_SHARE = 0.2;

  private TinyLaunchAdvice() {}

  /** Returns the advice for these launches, given the timeline that they are on. */
  public static List<ReportedFinding> of(
      List<LaunchReport> launches, List<Activity> timeline, Vocabulary words) {
    Map<String, List<Activity>> byKernel = new LinkedHashMap<>();
    for (Activity activity : timeline) {
      if (activity.kind() == Activity.Kind.LAUNCH) {
        LaunchReport launch = launches.get(activity.index().orElseThrow());
        if (launch.bottleneck().equals(Optional.of("launch"))) {
          byKernel.computeIfAbsent(launch.kernel(), name -> new ArrayList<>()).add(activity);
        }
      }
    }
    double least = WORTHWHILE_SHARE * Activity.span(timeline);
    return byKernel.values().stream()
        .filter(tiny -> tiny.size() >= LEAST_LAUNCHES)
        .map(tiny -> finding(launches, tiny, words))
        .filter(finding -> finding.savedNanos() >= least)
        .toList();
  }

  private static ReportedFinding finding(
      List<LaunchReport> launches, List<Activity> tiny, Vocabulary words) {
    double taken = 0;
    double overhead = 0;
    for (Activity activity : tiny) {
      LaunchReport launch = launches.get(activity.index().orElseThrow());
      double alone = launch.nanos().orElse(0);
      double working =
          alone * launch.metric("sm__cycles_active.max") / launch.metric("gpc__cycles_elapsed.max");
      // Launches in a graph cost less than they do alone, and waiting for the device is no
      // overhead.
      double nanos = Math.min(alone, activity.nanos());
      taken += nanos;
      overhead += Math.max(0, nanos - working);
    }
    Optional<Integer> index = tiny.get(0).index();
    LaunchReport first = launches.get(index.orElseThrow());
    Optional<LaunchReport.Line> line = first.lines().stream().findFirst();
    return new ReportedFinding(
        "tiny-launches",
        Severity.ADVICE,
        Optional.of(first.kernel()),
        index,
        line.map(LaunchReport.Line::file),
        line.map(LaunchReport.Line::line),
        "%s launches spend %s%% of their time on the fixed cost of a launch"
            .formatted(tiny.size(), Math.round(100 * overhead / taken)),
        "batch their work into fewer, larger launches, or move the loop into the kernel"
            + words.aside(FixTerm.GRAPH_CAPTURE),
        Optional.empty(),
        tiny.size(),
        // Launches in different streams overlap.
        overhead * Math.min(1, Activity.span(tiny) / taken),
        Optional.empty(),
        Optional.empty());
  }
}
