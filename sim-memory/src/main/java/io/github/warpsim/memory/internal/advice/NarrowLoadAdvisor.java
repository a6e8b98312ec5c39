package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds streams that are read in loads too narrow to keep the memory busy. */
final class NarrowLoadAdvisor implements Advisor {
  private static final int WIDE_BYTES = 16;
  private static final int MOST_REGISTERS = 48;

  /**
   * With a smaller share of the launch's bytes, these loads wait because other accesses fill the
   * queues.
   */
  private static final double LEAST_TRAFFIC = 0.25;

  /** The units whose work falls when a thread takes more elements with each instruction. */
  private static final Set<String> RELIEVED =
      Set.of("issue", "l1", "block-dispatch", "integer-pipe");

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    LaunchInfo launch = profile.launch();
    // Fewer threads, with more elements each, need more registers.
    boolean threadsToSpare =
        launch.resources().registers() <= MOST_REGISTERS
            && 2 * launch.grid().count()
                >= (long) launch.parameters().integer("sm.count") * launch.occupancy().blocks();
    // A grid that leaves most SMs idle has a greater need.
    boolean spread = 2 * launch.grid().count() > launch.parameters().integer("sm.count");
    List<AccessGroup> rows =
        AccessGroup.grouped(profile, AccessGroup::isPlainLoad, sample -> "anywhere").stream()
            .filter(
                group -> (threadsToSpare || (spread && hasNeighbours(group))) && isNarrowRow(group))
            .toList();
    List<AccessGroup> streams =
        rows.stream().filter(group -> group.timesOver() < ReuseAdvisor.MANY_TIMES).toList();
    double moved =
        (double) rows.stream().mapToLong(row -> row.sum(MemoryMetrics.GLOBAL_LOAD.moved())).sum();
    if (streams.isEmpty() || moved < LEAST_TRAFFIC * Saving.bytesMoved(profile)) {
      return List.of();
    }
    AccessGroup worst =
        Collections.max(streams, Comparator.comparingDouble(AccessGroup::waitShare));
    AccessSample sample = worst.samples().get(0);
    double floor = Saving.busiest(profile, unit -> !RELIEVED.contains(unit)) / Saving.REACHABLE;
    // Coefficients that are read beside a stream are widened with it.
    double waiting = rows.stream().mapToDouble(AccessGroup::waitShare).sum();
    double saved =
        profile.activeNanos()
            * Math.min(1 - floor, waiting * (1 - (double) sample.bytes() / WIDE_BYTES));
    // Most streams gain a little from wide loads, so this needs twice the usual gain.
    if (!Saving.worthRewriting(profile, saved / 2)) {
      return List.of();
    }
    return List.of(
        Finding.advice(
            "vector-width",
            sample.site().source(),
            "%s take %s of a possible %s bytes a lane, so too few bytes are in flight to keep the memory busy"
                .formatted(
                    streams.stream().map(AccessGroup::subject).collect(Collectors.joining(" and ")),
                    sample.bytes(),
                    WIDE_BYTES),
            "let each thread load %s neighbouring elements at once, as %s, from an address that is a multiple of %s"
                .formatted(
                    WIDE_BYTES / sample.bytes(),
                    launch.vocabulary().of(FixTerm.WIDE_VECTORS),
                    WIDE_BYTES),
            saved));
  }

  /**
   * Tells whether a warp goes on to load the elements after its first ones, so that wider loads
   * need not leave the grid with fewer threads.
   */
  private static boolean hasNeighbours(AccessGroup group) {
    AccessSample first = group.samples().get(0);
    long start = AddressPattern.of(first).lowest();
    long warpBytes = (long) WarpView.LANES * first.bytes();
    long blockBytes = group.profile().launch().block().count() * first.bytes();
    return group.samples().stream()
        .filter(other -> other.block() == first.block() && other.warp() == first.warp())
        .map(other -> AddressPattern.of(other).lowest() - start)
        .anyMatch(distance -> distance == warpBytes || distance == blockBytes);
  }

  /** Returns whether whole warps read aligned rows of narrow elements. */
  private static boolean isNarrowRow(AccessGroup group) {
    return group.samples().stream()
        .map(AddressPattern::of)
        .allMatch(
            row ->
                row.sample().bytes() <= Integer.BYTES
                    && row.distinct() == WarpView.LANES
                    && row.dense()
                    && row.lowest() % WIDE_BYTES == 0);
  }
}
