package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.StateSpace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The time that removing some of a launch's work would save. A launch takes about as long as its
 * busiest unit, so the gain is how much less busy the busiest would be.
 */
final class Saving {
  /** Work that is less than this part of the busiest unit's is not worth a finding. */
  private static final double WORTH_MENTIONING = 0.08;

  /** Even a unit that is not the busiest adds queueing; a guess, used only for ranking. */
  private static final double OFF_THE_BOTTLENECK = 0.1;

  /**
   * The shares of a launch's time that pay for a change to one access, and to a kernel's structure.
   */
  static final double WORTH_CHANGING = 0.02;

  static final double WORTH_REWRITING = 0.1;

  /** The share of its peak rate that a well-fed unit reaches. */
  static final double REACHABLE = 0.9;

  private static final double SATURATED = 0.6;
  private static final double LEAST_ACTIVE = 0.7;
  private static final long SPARE_WARPS = 16;

  static final Metric ISSUED = Metric.of("smsp__inst_executed.sum");

  private static final Map<String, String> READS_BELOW_L1 =
      Map.of(
          "crossbar", "lts__t_sectors_srcunit_tex_op_%s.sum",
          "l2", "lts__t_sectors_srcunit_tex_op_%s.sum",
          "dram", "dram__sectors_%s.sum");

  private static final Metric DRAM_READS = Metric.of("dram__sectors_read.sum");
  private static final Metric DRAM_WRITES = Metric.of("dram__sectors_write.sum");

  private static final List<MemoryMetrics.Traffic> TRAFFIC =
      List.of(
          MemoryMetrics.GLOBAL_LOAD,
          MemoryMetrics.GLOBAL_STORE,
          MemoryMetrics.GLOBAL_ATOMIC,
          MemoryMetrics.GLOBAL_REDUCTION,
          MemoryMetrics.LOCAL_LOAD,
          MemoryMetrics.LOCAL_STORE);

  private final LaunchProfile profile;

  /** By unit, the share of its work that would go. */
  private final Map<String, Double> shares;

  Saving(LaunchProfile profile, Map<String, Double> shares) {
    this.profile = profile;
    this.shares = shares;
  }

  /** Returns the saving if global or local accesses moved this many fewer bytes. */
  static Saving ofBytes(LaunchProfile profile, long bytes) {
    double moved = bytesMoved(profile);
    double ideal = total(profile, MemoryMetrics.Traffic::ideal);
    double share = bytes / moved;
    // Bytes that one request wastes and another wants are merged by the caches, before DRAM.
    Counters counters = profile.counters();
    double dram =
        (double) Request.SECTOR_BYTES * (counters.total(DRAM_READS) + counters.total(DRAM_WRITES));
    double dramShare =
        dram > ideal ? (1 - ideal / dram) * Math.min(1, bytes / Math.max(1, moved - ideal)) : 0;
    // Atomics that queue for one address keep the L2 busy, but not with bytes.
    double l2Share =
        queuesInL2(profile) && hasAtomics(profile)
            ? share * 2 * busy(profile, "crossbar") / busy(profile, "l2")
            : share;
    double pipeShare = bytes / (double) Request.LINE_BYTES / pipePasses(profile);
    return new Saving(
        profile,
        Map.of(
            "l1",
            pipeShare,
            "crossbar",
            share,
            "l2",
            l2Share,
            "host-link",
            share,
            "dram",
            dramShare));
  }

  /**
   * Returns the saving if global loads of this many bytes were not made. Below the L1, a unit is
   * spared only what it reads beyond the loads that would remain.
   */
  static Saving ofLoads(LaunchProfile profile, double bytes) {
    Counters counters = profile.counters();
    double moved = (double) counters.total(MemoryMetrics.GLOBAL_LOAD.moved());
    double remaining = (moved - bytes) / Request.SECTOR_BYTES;
    double loads = (double) counters.total(MemoryMetrics.GLOBAL_LOAD.requests()) * bytes / moved;
    Map<String, Double> shares = new HashMap<>();
    shares.put("l1", bytes / Request.LINE_BYTES / pipePasses(profile));
    shares.put("issue", loads / (double) Math.max(1, counters.total(ISSUED)));
    READS_BELOW_L1.forEach(
        (unit, name) -> {
          double reads = (double) counters.total(Metric.of(name.formatted("read")));
          double writes = (double) counters.total(Metric.of(name.formatted("write")));
          shares.put(unit, Math.max(0, reads - remaining) / Math.max(1, reads + writes));
        });
    return new Saving(profile, shares);
  }

  /** A slice that is far busier than the crossbar which feeds it may be held up by its atomics. */
  static boolean queuesInL2(LaunchProfile profile) {
    return busy(profile, "l2") > 2 * busy(profile, "crossbar");
  }

  private static boolean hasAtomics(LaunchProfile profile) {
    return profile.samples().stream()
        .anyMatch(each -> each.space() == StateSpace.GLOBAL && each.site().operation().isAtomic());
  }

  /** Returns this saving with other shares for some units. */
  Saving and(Map<String, Double> others) {
    Map<String, Double> all = new HashMap<>(shares);
    all.putAll(others);
    return new Saving(profile, all);
  }

  /** Returns the saving if shared memory's banks made this many fewer passes. */
  static Saving ofPasses(LaunchProfile profile, long passes) {
    return ofUnit(profile, "l1", passes / pipePasses(profile));
  }

  /** Returns the share of the launch's machine instructions that those with these ids make. */
  static double issuedShare(LaunchProfile profile, Set<Integer> ids) {
    Counters counters = profile.counters();
    return (double) ids.stream().mapToLong(id -> counters.get(id, ISSUED)).sum()
        / (double) Math.max(1, counters.total(ISSUED));
  }

  /** Returns the saving if the SMs issued this share fewer instructions, of every kind. */
  static Saving ofInstructions(LaunchProfile profile, double share) {
    return new Saving(
        profile,
        profile.utilisation().stream()
            .map(Utilisation::unit)
            .filter(unit -> unit.equals("issue") || unit.endsWith("-pipe"))
            .collect(Collectors.toMap(unit -> unit, unit -> share)));
  }

  /** Returns the saving if one unit lost this share of its work. */
  static Saving ofUnit(LaunchProfile profile, String unit, double share) {
    return new Saving(profile, Map.of(unit, share));
  }

  /** Shared and global requests use one pipe, at about a line of data in a pass. */
  static double pipePasses(LaunchProfile profile) {
    return profile.counters().total(MemoryMetrics.SHARED_WAVEFRONTS)
        + bytesMoved(profile) / Request.LINE_BYTES;
  }

  /** Returns the bytes that all global and local accesses move. */
  static double bytesMoved(LaunchProfile profile) {
    return total(profile, MemoryMetrics.Traffic::moved);
  }

  private static double total(
      LaunchProfile profile, Function<MemoryMetrics.Traffic, Metric> metric) {
    return TRAFFIC.stream().map(metric).mapToLong(profile.counters()::total).sum();
  }

  /**
   * Compares the work with the busiest unit's, and in a long launch with the duration too. A brief
   * trial launch keeps no unit busy, and should still get a large one's advice.
   */
  boolean matters() {
    double floor = brief(profile) ? 0 : smsUsed() / 2;
    return largestCut() > WORTH_MENTIONING * Math.max(floor, busiest(profile));
  }

  /** Returns whether much of a launch is the fixed cost of starting it. */
  static boolean brief(LaunchProfile profile) {
    return profile.activeNanos() < LEAST_ACTIVE * profile.nanos();
  }

  /** Tells whether a quarter of the launch's threads would still give each scheduler a warp. */
  static boolean hasWarpsToSpare(LaunchProfile profile) {
    return AccessGroup.warps(profile)
        >= SPARE_WARPS * profile.launch().parameters().integer("sm.count");
  }

  private double smsUsed() {
    LaunchInfo launch = profile.launch();
    return Math.min(1, (double) launch.grid().count() / launch.parameters().integer("sm.count"));
  }

  /**
   * Returns the saving for work within an SM. Utilisation is a mean over the chip, so the SMs that
   * a small grid does use are busier than it says.
   */
  double savedOnSmsUsed() {
    double share = Math.max(smsUsed(), busiest(profile));
    if (busiest(profile) / share >= SATURATED) {
      return savedNanos() / share;
    }
    // No unit limits the launch, so warps may wait for the wasted work in each unit in turn.
    return profile.activeNanos()
        * Math.min(1, profile.utilisation().stream().mapToDouble(this::cut).sum() / share);
  }

  double savedNanos() {
    return profile.activeNanos()
        * Math.max(busiest(profile) - busiestAfter(), OFF_THE_BOTTLENECK * largestCut());
  }

  static double busiest(LaunchProfile profile) {
    return busiest(profile, unit -> true);
  }

  static double busiest(LaunchProfile profile, Predicate<String> among) {
    return profile.utilisation().stream()
        .filter(unit -> among.test(unit.unit()))
        .mapToDouble(Utilisation::fraction)
        .max()
        .orElse(0);
  }

  static double busy(LaunchProfile profile, String unit) {
    return busiest(profile, unit::equals);
  }

  /** Returns whether a saving pays for a change to the kernel's structure. */
  static boolean worthRewriting(LaunchProfile profile, double savedNanos) {
    return savedNanos >= WORTH_REWRITING * profile.nanos();
  }

  /**
   * Returns advice with the saving that timing the launch again shows, or else as it is.
   *
   * @param least the share of the launch's time below which a timed saving is not worth the advice
   */
  static Optional<Finding> timed(
      LaunchProfile profile, Finding bounded, Map<Integer, Relief> reliefs, double least) {
    OptionalDouble saved = timeSaved(profile, reliefs);
    return saved.isEmpty()
        ? Optional.of(bounded)
        : Optional.of(bounded.withTimedSaving(saved.getAsDouble()))
            .filter(timed -> timed.savedNanos() >= least * profile.nanos());
  }

  /** A launch that is mostly fixed cost would save nothing, though a larger one might. */
  static OptionalDouble timeSaved(LaunchProfile profile, Map<Integer, Relief> reliefs) {
    return 2 * profile.activeNanos() < profile.nanos()
        ? OptionalDouble.empty()
        : profile.timeSaved(reliefs);
  }

  /**
   * Returns the saving if, besides, the work that is left were spread over the whole chip and kept
   * its busiest unit well fed.
   */
  double savedIfSpread() {
    return profile.activeNanos() * Math.max(0, 1 - busiestAfter() / REACHABLE);
  }

  private double busiestAfter() {
    return profile.utilisation().stream()
        .mapToDouble(unit -> unit.fraction() - cut(unit))
        .max()
        .orElse(0);
  }

  private double largestCut() {
    return profile.utilisation().stream().mapToDouble(this::cut).max().orElse(0);
  }

  private double cut(Utilisation unit) {
    return unit.fraction() * shares.getOrDefault(unit.unit(), 0.0);
  }
}
