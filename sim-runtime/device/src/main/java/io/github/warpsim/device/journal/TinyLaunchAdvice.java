package io.github.warpsim.device.journal;

import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.Severity;
import io.github.warpsim.core.Vocabulary;
import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds kernels that are launched many times for less work than a launch costs. */
public final class TinyLaunchAdvice {
  private static final int LEAST_LAUNCHES = 100;
  private static final double WORTHWHILE_SHARE = 0.2;

  /** The first of one kernel's tiny launches, and the totals of all. */
  private final Activity earliest;

  private long count;
  private double end;
  private double taken;
  private double overhead;

  private TinyLaunchAdvice(Activity earliest) {
    this.earliest = earliest;
  }

  /** Returns the advice for these launches, given the timeline that they are on. */
  public static List<ReportedFinding> of(
      List<LaunchReport> launches, List<Activity> timeline, Vocabulary words) {
    Map<String, TinyLaunchAdvice> byKernel = new LinkedHashMap<>();
    for (Activity activity : timeline) {
      if (activity.kind() == Activity.Kind.LAUNCH) {
        LaunchReport launch = launches.get(activity.index().orElseThrow());
        if (launch.bottleneck().equals(Optional.of("launch"))) {
          byKernel
              .computeIfAbsent(launch.kernel(), name -> new TinyLaunchAdvice(activity))
              .add(launch, activity);
        }
      }
    }
    double least = WORTHWHILE_SHARE * Activity.span(timeline);
    return byKernel.values().stream()
        .filter(tiny -> tiny.count >= LEAST_LAUNCHES)
        .map(tiny -> tiny.finding(launches, words))
        .filter(finding -> finding.savedNanos() >= least)
        .toList();
  }

  private void add(LaunchReport launch, Activity activity) {
    double alone = launch.nanos().orElse(0);
    double working =
        alone * launch.metric("sm__cycles_active.max") / launch.metric("gpc__cycles_elapsed.max");
    // Launches in a graph cost less than they do alone, and waiting for the device is no overhead.
    double nanos = Math.min(alone, activity.nanos());
    count++;
    end = Math.max(end, activity.end());
    taken += nanos;
    overhead += Math.max(0, nanos - working);
  }

  private ReportedFinding finding(List<LaunchReport> launches, Vocabulary words) {
    Optional<Integer> index = earliest.index();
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
            .formatted(count, Math.round(100 * overhead / taken)),
        "batch their work into fewer, larger launches, or move the loop into the kernel"
            + words.aside(FixTerm.GRAPH_CAPTURE),
        Optional.empty(),
        count,
        // Launches in different streams overlap.
        overhead * Math.min(1, (end - earliest.start()) / taken),
        Optional.empty(),
        Optional.empty());
  }
}
