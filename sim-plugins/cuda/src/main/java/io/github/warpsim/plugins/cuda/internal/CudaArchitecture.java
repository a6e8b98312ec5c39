package io.github.warpsim.plugins.cuda.internal;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.memory.MemoryMetrics;
import io.github.warpsim.memory.MemoryRules;
import java.util.List;
import java.util.function.Consumer;

/** A CUDA GPU of any generation: its parameters choose the parts and give the numbers. */
public final class CudaArchitecture implements Architecture {
  private final MemoryRules rules;
  private final OccupancyRules occupancy;
  private final LaunchLimits limits;
  private final Features features;

  public CudaArchitecture(Parameters parameters, List<Part<?>> parts) {
    rules = new MemoryRules(parameters, parts);
    occupancy = new OccupancyRules(parameters);
    limits = new LaunchLimits(parameters);
    features = new Features(parameters);
  }

  @Override
  public Occupancy occupancy(BlockResources block) {
    return occupancy.of(block);
  }

  @Override
  public void validate(LaunchInfo launch, Consumer<Finding> findings) {
    limits.check(launch);
    features.missing(launch.instructions()).forEach(findings);
  }

  @Override
  public RequestPlanner newPlanner(LaunchInfo launch) {
    return rules.newPlanner(launch);
  }

  @Override
  public MemoryHierarchy newHierarchy() {
    throw new WarpsimException("the caches are not modelled yet; use --mode functional");
  }

  @Override
  public double transferNanos(Transfer transfer, long bytes) {
    throw new WarpsimException("the host link is not modelled yet; use --mode functional");
  }

  @Override
  public List<Metric> metrics() {
    return MemoryMetrics.always();
  }
}
