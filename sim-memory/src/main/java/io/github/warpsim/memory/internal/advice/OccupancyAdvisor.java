package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Lift;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Finds launches that wait on latency with too few warps to hide it, and names what holds them
 * back.
 */
public final class OccupancyAdvisor implements Advisor {
  /** With more than this share of the warp slots, more warps seldom help (Best Practices Guide). */
  private static final double LOW = 0.5;

  /** With a unit this busy, more warps would only queue for it. */
  private static final double BUSY = 0.6;

  /** With no unit busier than this, the launch could be twice as fast. */
  private static final double STARVED = 0.5;

  /**
   * In a shorter launch, each warp waits only a few times, and more warps would wait nearly as
   * long.
   */
  private static final double LEAST_ACTIVE = 0.8;

  private static final Metric L2_READS = Metric.of("lts__t_sectors_srcunit_tex_op_read.sum");
  private static final Metric L1_REFETCHED = Metric.of("warpsim__l1_sectors_refetched");

  private final Function<BlockResources, Occupancy> rules;

  public OccupancyAdvisor(Function<BlockResources, Occupancy> rules) {
    this.rules = rules;
  }

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    if (Saving.busiest(profile) > BUSY || Saving.brief(profile)) {
      return List.of();
    }
    LaunchInfo launch = profile.launch();
    Occupancy now = launch.occupancy();
    int sms = launch.parameters().integer("sm.count");
    double filled = (double) launch.grid().count() / sms / now.blocks();
    if (filled <= 1) {
      return 2 * launch.grid().count() <= sms
          ? List.of(smallGrid(profile, sms))
          : fewWarps(profile, sms);
    }
    List<Lift> lifts = Lift.of(launch.resources(), rules, launch.vocabulary());
    return now.fraction() > LOW || lifts.isEmpty() ? List.of() : List.of(limited(profile, lifts));
  }

  private static Finding smallGrid(LaunchProfile profile, int sms) {
    long blocks = profile.launch().grid().count();
    return advice(
        profile,
        "the grid has work for only %s of the %s SMs".formatted(blocks, sms),
        "divide the work among at least %s blocks".formatted(sms),
        (double) blocks / sms);
  }

  /** Finds a grid that reaches most SMs, but with too few warps to keep the memory busy. */
  private static List<Finding> fewWarps(LaunchProfile profile, int sms) {
    double warps = (double) AccessGroup.warps(profile) / sms;
    int most = profile.launch().occupancy().maxWarps();
    double waiting =
        AccessGroup.grouped(profile, AccessGroup::isPlainLoad, sample -> "anywhere").stream()
            .mapToDouble(AccessGroup::waitShare)
            .sum();
    // More warps might crowd data that is read again and again out of the L1.
    Counters counters = profile.counters();
    long fresh = Request.SECTOR_BYTES * (counters.total(L2_READS) - counters.total(L1_REFETCHED));
    boolean streams =
        ReuseAdvisor.MANY_TIMES * (double) fresh
            >= (double) counters.total(MemoryMetrics.GLOBAL_LOAD.moved());
    if (!streams
        || warps > LOW / 2 * most
        || waiting < BUSY
        || Saving.busiest(profile) > STARVED
        || profile.activeNanos() < LEAST_ACTIVE * profile.nanos()) {
      return List.of();
    }
    return List.of(
        advice(
            profile,
            "an SM gets only %s of a possible %s warps, which wait for their loads %s%% of the time"
                .formatted(AccessGroup.mean(warps, 1), most, Math.round(100 * waiting)),
            "divide the work among at least 4 times the threads, or let each start several loads before it uses the first",
            warps / most));
  }

  private static Finding limited(LaunchProfile profile, List<Lift> lifts) {
    BlockResources block = profile.launch().resources();
    Occupancy now = profile.launch().occupancy();
    Occupancy lifted =
        Collections.max(lifts, Comparator.comparingDouble(lift -> lift.result().fraction()))
            .result();
    String limits =
        lifts.stream()
            .map(lift -> describe(lift.limit(), block))
            .collect(Collectors.joining(" and "));
    String changes =
        lifts.stream().map(Lift::change).distinct().collect(Collectors.joining(", and "));
    return advice(
        profile,
        "an SM holds %s of a possible %s warps, too few to hide latency; the limit is %s"
            .formatted(warps(now), now.maxWarps(), limits),
        warps(lifted) > warps(now) ? changes + ", for " + warps(lifted) + " warps" : changes,
        (double) warps(now) / Math.max(warps(lifted), warps(now) + now.warpsPerBlock()));
  }

  private static int warps(Occupancy occupancy) {
    return occupancy.blocks() * occupancy.warpsPerBlock();
  }

  private static String describe(String limit, BlockResources block) {
    return switch (limit) {
      case "registers" -> "its registers (" + block.registers() + " a thread)";
      case "shared_mem" -> "its shared memory (" + block.sharedBytes() + " bytes a block)";
      case "blocks" -> "its number of blocks, which have only " + block.threads() + " threads";
      default -> "its " + limit;
    };
  }

  /** Time falls with the share of warps there are now, until the busiest unit is full. */
  private static Finding advice(
      LaunchProfile profile, String message, String fix, double shareOfWarps) {
    double saved = profile.activeNanos() * (1 - Math.max(Saving.busiest(profile), shareOfWarps));
    return Finding.advice(
        "low-occupancy",
        profile.launch().kernel().instructions().get(0).source(),
        message,
        fix,
        saved);
  }
}
