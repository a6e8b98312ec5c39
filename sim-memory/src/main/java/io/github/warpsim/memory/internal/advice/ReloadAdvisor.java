package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.SourceLine;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds global data that a thread loads on one line and again on another, and could keep. */
public final class ReloadAdvisor implements Advisor {
  /** What a thread can keep in registers, and a block in shared memory, and still have company. */
  private static final int REGISTER_BYTES = 256;

  private static final int SHARED_BYTES = 48 * 1024;

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    if (Saving.brief(profile)) {
      return List.of();
    }
    return AccessGroup.grouped(profile, AccessGroup::isPlainLoad, sample -> "anywhere").stream()
        .filter(
            group ->
                group.timesOver() < ReuseAdvisor.MANY_TIMES
                    && !group.onOneLine()
                    && group.isRegular())
        .flatMap(group -> finding(group).stream())
        .toList();
  }

  private static Optional<Finding> finding(AccessGroup all) {
    LaunchProfile profile = all.profile();
    Set<SourceLine> lines = linesThatRepeat(all);
    AccessGroup again =
        new AccessGroup(
            profile,
            all.variable(),
            all.samples().stream().filter(load -> lines.contains(load.site().source())).toList());
    Metric requested = MemoryMetrics.GLOBAL_LOAD.requested();
    long once = all.sum(requested) - again.sum(requested);
    long blockBytes = once / profile.launch().grid().count();
    long threadBytes = blockBytes / profile.launch().block().count();
    if (2 * again.sum(requested) < once
        || again.samples().isEmpty()
        || (threadBytes > REGISTER_BYTES && blockBytes > SHARED_BYTES)) {
      return Optional.empty();
    }
    double relieved =
        Saving.ofLoads(profile, (double) again.sum(MemoryMetrics.GLOBAL_LOAD.moved())).savedNanos();
    double bound =
        Math.max(
            relieved,
            profile.activeNanos() * Math.min(again.waitShare(), 1 - Saving.busy(profile, "dram")));
    if (!Saving.worthRewriting(profile, bound)) {
      return Optional.empty();
    }
    Finding bounded =
        Finding.advice(
            "repeated-load",
            again.samples().get(0).site().source(),
            "%s go over it %s times: a thread loads again what it loaded on an earlier line"
                .formatted(all.subject(), AccessGroup.mean((double) all.sum(requested), once)),
            threadBytes <= REGISTER_BYTES
                ? "keep a thread's %s bytes in a small array between the passes, with a size that is known when compiling (%s its loops)"
                    .formatted(threadBytes, profile.launch().vocabulary().of(FixTerm.UNROLL))
                : "keep a block's %s bytes in shared memory between the passes"
                    .formatted(blockBytes),
            bound);
    // Other warps may hide the waiting, so it counts only if timing bears it out.
    return Saving.timed(profile, bounded, again.with(Relief.REMOVED), Saving.WORTH_REWRITING)
        .filter(found -> found.savingTimed() || Saving.worthRewriting(profile, relieved / 2));
  }

  /** Returns the lines that load addresses which the same warp has loaded on an earlier line. */
  private static Set<SourceLine> linesThatRepeat(AccessGroup group) {
    Map<List<Object>, SourceLine> seen = new HashMap<>();
    Set<SourceLine> lines = new HashSet<>();
    for (AccessSample load : group.samples()) {
      SourceLine line = load.site().source();
      SourceLine earlier =
          seen.putIfAbsent(List.of(load.block(), load.warp(), load.addresses()), line);
      if (earlier != null && !earlier.equals(line)) {
        lines.add(line);
      }
    }
    return lines;
  }
}
