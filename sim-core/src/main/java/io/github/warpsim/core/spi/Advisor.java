package io.github.warpsim.core.spi;

import io.github.warpsim.core.Finding;
import java.util.List;
import java.util.Map;

/** Reads a timed launch and says how to make it faster. */
public interface Advisor {
  /** Returns the advice for one launch, which may be none. */
  List<Finding> advise(LaunchProfile profile);

  /** Returns figures to report beside the counters, such as ratios of them. */
  default Map<String, Double> metrics(LaunchProfile profile) {
    return Map.of();
  }
}
