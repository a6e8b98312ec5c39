package io.github.warpsim.core.spi;

import io.github.warpsim.core.Utilisation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** What was measured in a timed launch. Implemented by the simulator only. */
public interface LaunchProfile {
  /**
   * The counter of an instruction's active lanes, over all its runs. Reports have only the total.
   */
  Metric ACTIVE_LANES = Metric.of("warpsim__ptx_active_lanes");

  /** Returns what was launched. */
  LaunchInfo launch();

  /** Returns what was counted, by instruction. */
  Counters counters();

  /** Returns a sample of each site that made a request, in order of id. */
  List<AccessSample> samples();

  /** Returns the launch's duration, with the fixed cost of starting it. */
  double nanos();

  /** Returns the part of {@link #nanos()} during which blocks ran. */
  double activeNanos();

  /** Returns how long the average SM had a warp, as a share of the longest that any had. */
  double smActiveShare();

  /** Returns how busy the SM's pipes and the memory's units were, the busiest first. */
  List<Utilisation> utilisation();

  /** Returns the share of all warps' time that they spent waiting for an instruction's access. */
  double waitShare(int id);

  /** Returns what {@link MemoryHierarchy#outline} said of the launch. */
  Optional<CacheOutline> caches();

  /** Returns a sample of the launch's requests. */
  TrafficSample traffic();

  /**
   * Times the launch again with some instructions' costs made ideal, and returns how many
   * nanoseconds sooner it would end. That takes host time, so ask only about advice that will be
   * given. There is no answer outside {@link Advisor#advise}, or if the launch cannot be repeated
   * cheaply.
   *
   * @param reliefs by instruction id
   */
  OptionalDouble timeSaved(Map<Integer, Relief> reliefs);
}
