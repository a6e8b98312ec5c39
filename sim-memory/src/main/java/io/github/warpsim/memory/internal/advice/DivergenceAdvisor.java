package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.SourceLine;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Finds launches that are limited by instructions, most of whose lanes are switched off. */
final class DivergenceAdvisor implements Advisor {
  private static final double LEAST_IDLE = 0.3;

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    Map<SourceLine, List<Executed>> lines = Executed.byLine(profile);
    List<Executed> all = lines.values().stream().flatMap(List::stream).toList();
    double share = idle(profile, all);
    if (share < LEAST_IDLE) {
      return List.of();
    }
    double saved = Saving.ofInstructions(profile, share).savedNanos();
    if (!Saving.worthRewriting(profile, saved / 2)) {
      return List.of();
    }
    List<Executed> worst =
        Collections.max(
            lines.values(),
            Comparator.comparingDouble(code -> idle(profile, code) * (double) runs(code)));
    long threads = profile.launch().block().count();
    boolean partWarps =
        1 - (double) threads / (profile.launch().occupancy().warpsPerBlock() * WarpView.LANES)
            > share / 2;
    return List.of(
        Finding.advice(
            "idle-lanes",
            worst.get(0).instruction().source(),
            "this line runs with %s of %s lanes active, and the kernel with %s: %s"
                .formatted(
                    AccessGroup.mean(WarpView.LANES * (1 - idle(profile, worst)), 1),
                    WarpView.LANES,
                    AccessGroup.mean(WarpView.LANES * (1 - share), 1),
                    partWarps
                        ? "a block of " + threads + " threads does not fill its warps"
                        : "a warp runs every path that any of its lanes takes"),
            partWarps
                ? "make the threads of a block a multiple of " + WarpView.LANES
                : "give neighbouring threads the same path: branch on %s / %s, give the work to the first threads, or group the items by kind or length"
                    .formatted(
                        profile.launch().vocabulary().of(FixTerm.THREAD_INDEX), WarpView.LANES),
            saved));
  }

  private static long runs(List<Executed> code) {
    return Executed.count(code, each -> true);
  }

  /** Returns the share of lanes that were off while these instructions ran. */
  private static double idle(LaunchProfile profile, List<Executed> code) {
    double lanes =
        code.stream()
            .mapToLong(each -> profile.counters().get(each.id(), LaunchProfile.ACTIVE_LANES))
            .sum();
    return code.isEmpty() ? 0 : 1 - lanes / (double) (WarpView.LANES * runs(code));
  }
}
