package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.internal.exec.SmGeometry;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.CacheOutline;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.core.spi.TrafficSample;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** What was measured in a timed launch, and what it says about the launch's limit. */
public record Profile(
    LaunchInfo launch,
    Counters counters,
    List<AccessSample> samples,
    double nanos,
    double activeNanos,
    List<Utilisation> utilisation,
    Optional<CacheOutline> caches,
    TrafficSample traffic,
    SmGeometry chip,
    Activity activity,
    Retimer retimer)
    implements LaunchProfile {

  /** A unit that is less busy than this does not limit the launch; waiting for results does. */
  private static final double SATURATED = 0.6;

  private static final List<Stall> MEMORY_STALLS =
      List.of(Stall.LONG_SCOREBOARD, Stall.SHORT_SCOREBOARD, Stall.LG_THROTTLE, Stall.MIO_THROTTLE);

  /** Answers {@link #timeSaved}. */
  public interface Retimer {
    /** Never has an answer. */
    Retimer NONE = reliefs -> OptionalDouble.empty();

    OptionalDouble timeSaved(Map<Integer, Relief> reliefs);
  }

  /** The cycles in which an SM had a warp: the most of any, their sum, and the sum over warps. */
  public record Activity(double mostSmCycles, double smCycles, double warpCycles) {}

  /** Returns this profile with something that can time the launch again. */
  public Profile with(Retimer other) {
    return new Profile(
        launch,
        counters,
        samples,
        nanos,
        activeNanos,
        utilisation,
        caches,
        traffic,
        chip,
        activity,
        other);
  }

  @Override
  public OptionalDouble timeSaved(Map<Integer, Relief> reliefs) {
    return retimer.timeSaved(reliefs);
  }

  @Override
  public double smActiveShare() {
    int sms = launch.parameters().integer("sm.count");
    return Math.min(1, activity.smCycles / Math.max(1, activity.mostSmCycles * sms));
  }

  @Override
  public double waitShare(int id) {
    long cycles = MEMORY_STALLS.stream().mapToLong(stall -> counters.get(id, stall.metric)).sum();
    return Math.min(1, (double) cycles / Math.max(1, activity.warpCycles));
  }

  /**
   * Returns the name of the unit that limits the launch, or else {@code launch} or {@code latency}.
   */
  public String bottleneck() {
    if (nanos > 2 * activeNanos) {
      return "launch";
    }
    return utilisation.get(0).fraction() >= SATURATED ? utilisation.get(0).unit() : "latency";
  }

  /** Returns the warps' stall cycles by reason, the largest first. */
  public Map<String, Long> stalls() {
    Map<String, Long> stalls = new LinkedHashMap<>();
    Arrays.stream(Stall.values())
        .map(stall -> Map.entry(stall.key(), counters.total(stall.metric)))
        .filter(entry -> entry.getValue() > 0)
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .forEach(entry -> stalls.put(entry.getKey(), entry.getValue()));
    return stalls;
  }

  /** Returns the duration and the ratios, under Nsight Compute's names. */
  public Map<String, Double> metrics() {
    Map<String, Double> metrics = new HashMap<>();
    metrics.put("gpu__time_duration.sum", Math.rint(nanos));
    metrics.put("gpc__cycles_elapsed.max", Math.rint(chip.cycles(nanos)));
    metrics.put("sm__cycles_active.max", Math.rint(activity.mostSmCycles));
    metrics.put(
        "sm__warps_active.avg.pct_of_peak_sustained_active",
        100 * activity.warpCycles / (activity.smCycles * launch.occupancy().maxWarps()));
    double issued = (double) counters.total(LaunchTimer.INSTRUCTIONS);
    for (Stall stall : Stall.values()) {
      metrics.put(
          "smsp__average_warps_issue_stalled_" + stall.key() + "_per_issue_active.ratio",
          (double) counters.total(stall.metric) / issued);
    }
    return metrics;
  }
}
