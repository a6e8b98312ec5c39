package io.github.warpsim.cli.internal.text;

import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The launches of one kernel. */
public record KernelTotals(List<LaunchReport> launches) {
  public static final Comparator<KernelTotals> COSTLIEST_FIRST =
      Comparator.comparingDouble(KernelTotals::nanos)
          .thenComparingLong(KernelTotals::instructions)
          .reversed();

  /** Returns a report's kernels, in the order of their first launches. */
  public static List<KernelTotals> of(Report report) {
    Map<String, List<LaunchReport>> byEntry = new LinkedHashMap<>();
    for (LaunchReport launch : report.launches()) {
      byEntry.computeIfAbsent(launch.entry(), entry -> new ArrayList<>()).add(launch);
    }
    return byEntry.values().stream().map(KernelTotals::new).toList();
  }

  String name() {
    return launches.get(0).kernel();
  }

  double nanos() {
    return launches.stream().mapToDouble(launch -> launch.nanos().orElse(0)).sum();
  }

  long instructions() {
    return launches.stream().mapToLong(LaunchReport::warpInstructions).sum();
  }

  public LaunchReport longest() {
    return launches.stream()
        .max(Comparator.comparingDouble(launch -> launch.nanos().orElse(0)))
        .orElseThrow();
  }
}
