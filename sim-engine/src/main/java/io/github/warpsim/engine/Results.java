package io.github.warpsim.engine;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.internal.exec.ClusterLimits;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.FindingLog;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.internal.space.Fault;
import io.github.warpsim.core.internal.timing.Profile;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.ptx.SourceLine;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds up what a launch's host threads counted, for the launch and for each source line. */
final class Results {
  private static final Metric WARP_INSTRUCTIONS = Metric.of("warpsim__ptx_instructions");
  private static final Comparator<SourceLine> BY_PLACE =
      Comparator.comparing(SourceLine::file).thenComparingInt(SourceLine::line);
  private static final Comparator<Finding> BY_IMPORTANCE =
      Comparator.comparing(Finding::severity).thenComparingDouble(finding -> -finding.savedNanos());

  private final LaunchDescription info;
  private final FindingLog findings;
  private final Counters counters;
  private final SortedMap<String, Number> metrics = new TreeMap<>();
  private long warpInstructions;
  private long threadInstructions;
  private @Nullable Profile profile;

  Results(LaunchDescription info, List<Worker> workers, FindingLog findings) {
    this.info = info;
    this.findings = findings;
    counters = workers.get(0).counters;
    workers.stream().skip(1).forEach(worker -> counters.addAll(worker.counters));
    for (Worker worker : workers) {
      info.code()
          .blocks()
          .forEach(block -> count(block, worker.blockRuns[block.id], worker.blockLanes[block.id]));
    }
    addLaunchMetrics();
  }

  Counters counters() {
    return counters;
  }

  long warpInstructions() {
    return warpInstructions;
  }

  private void count(CodeBlock block, long runs, long lanes) {
    warpInstructions += runs * block.size;
    threadInstructions += lanes * block.size;
    for (int i = block.source.first(); runs > 0 && i < block.source.end(); i++) {
      counters.add(block.routine.firstId + i, WARP_INSTRUCTIONS, runs);
      counters.add(block.routine.firstId + i, LaunchProfile.ACTIVE_LANES, lanes);
    }
  }

  private void addLaunchMetrics() {
    BlockResources block = info.resources();
    Occupancy occupancy = info.occupancy();
    metrics.put("launch__grid_size", info.grid().count());
    if (info.launch().clustered()) {
      long size = info.cluster().count();
      metrics.put("launch__cluster_size", size);
      metrics.put(
          "launch__cluster_max_active",
          ClusterLimits.from(info.parameters()).resident(size, occupancy.blocks()));
    }
    metrics.put("launch__block_size", (long) block.threads());
    metrics.put("launch__registers_per_thread", (long) block.registers());
    metrics.put("launch__shared_mem_per_block_static", (long) block.staticSharedBytes());
    metrics.put("launch__shared_mem_per_block_dynamic", (long) block.dynamicSharedBytes());
    metrics.put("launch__shared_mem_config_size", (long) occupancy.sharedBytesPerSm());
    occupancy
        .limits()
        .forEach((name, blocks) -> metrics.put("launch__occupancy_limit_" + name, (long) blocks));
    put("sm__maximum_warps_per_active_cycle_pct", 100 * occupancy.fraction());
  }

  /** Adds the time, and what the advisors make of it. */
  void addTiming(
      Profile timed, List<Metric> alwaysReported, List<Advisor> advisors, Profile.Retimer retimer) {
    profile = timed;
    alwaysReported.forEach(metric -> metrics.put(metric.name(), 0L));
    timed.metrics().forEach(this::put);
    Profile repeatable = timed.with(retimer);
    for (Advisor advisor : advisors) {
      advisor.advise(repeatable).forEach(findings);
      advisor.metrics(timed).forEach(this::put);
    }
  }

  /** Keeps three decimals, which is more than any figure here means. */
  private void put(String name, double value) {
    double rounded = Math.rint(value * 1000) / 1000;
    if (rounded == Math.rint(rounded) && Math.abs(rounded) < 0x1p53) {
      metrics.put(name, (long) rounded);
    } else if (Double.isFinite(rounded)) {
      metrics.put(name, rounded);
    }
  }

  LaunchResult build(@Nullable Fault fault, long checkedInstructions, double timedShare) {
    Map<SourceLine, SortedMap<String, Number>> lines = new TreeMap<>(BY_PLACE);
    counters.forEach(
        (id, metric, value) -> {
          if (metric.equals(LaunchProfile.ACTIVE_LANES)) {
            return;
          }
          metrics.merge(metric.name(), value, Results::sum);
          if (id != Counters.LAUNCH) {
            lines
                .computeIfAbsent(info.instructions().get(id).source(), line -> new TreeMap<>())
                .merge(metric.name(), value, Results::sum);
          }
        });
    return new LaunchResult(
        fault,
        warpInstructions,
        threadInstructions,
        checkedInstructions,
        timedShare,
        info.occupancy(),
        metrics,
        lines,
        findings.all().stream().sorted(BY_IMPORTANCE).toList(),
        profile == null ? "" : profile.bottleneck(),
        profile == null ? Map.of() : profile.stalls(),
        profile);
  }

  private static Number sum(Number a, Number b) {
    return a.longValue() + b.longValue();
  }
}
