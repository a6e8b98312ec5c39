package io.github.warpsim.plugins.cuda.internal;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.BankLayout;
import io.github.warpsim.core.spi.Consistency;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.memory.MemoryAdvisors;
import io.github.warpsim.memory.MemoryRules;
import io.github.warpsim.memory.timing.HostLink;
import io.github.warpsim.plugins.cuda.internal.hierarchy.CacheAdvisor;
import io.github.warpsim.plugins.cuda.internal.hierarchy.CacheMetrics;
import io.github.warpsim.plugins.cuda.internal.hierarchy.CudaHierarchy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A CUDA GPU of any generation: its parameters choose the parts and give the numbers. */
public final class CudaArchitecture implements Architecture {
  private final BankModes modes;
  private final MemoryRules rules;
  private final OccupancyRules occupancy;
  private final LaunchLimits limits;
  private final Features features;
  private final HostLink hostLink;
  private final long smallMemsetBytes;
  private final double smallMemsetNanos;
  private final Parameters parameters;
  private final List<Part<?>> parts;

  public CudaArchitecture(Parameters parameters, List<Part<?>> parts) {
    modes = BankModes.read(parameters, parts);
    rules = modes.usual();
    occupancy = new OccupancyRules(parameters);
    limits = new LaunchLimits(parameters);
    features = new Features(parameters);
    hostLink = new HostLink(parameters, parameters.positive("sm.clock"));
    smallMemsetBytes = parameters.bytes("memset.smallBytes");
    smallMemsetNanos = parameters.number("memset.smallNanos");
    CudaHierarchy.check(parameters, parts);
    this.parameters = parameters;
    this.parts = List.copyOf(parts);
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
    return modes.of(launch).newPlanner(launch);
  }

  @Override
  public BankLayout bankLayout() {
    return rules.bankLayout();
  }

  @Override
  public BankLayout bankLayout(LaunchInfo launch) {
    return modes.of(launch).bankLayout();
  }

  @Override
  public MemoryHierarchy newHierarchy() {
    return new CudaHierarchy(parameters, parts);
  }

  @Override
  public double transferNanos(Transfer transfer, long bytes) {
    return hostLink.transferNanos(transfer, bytes);
  }

  /**
   * A memset runs as a kernel, except that a small one is done sooner than a kernel could start.
   */
  @Override
  public double memsetNanos(long bytes) {
    return bytes <= smallMemsetBytes ? smallMemsetNanos : Architecture.super.memsetNanos(bytes);
  }

  @Override
  public List<Advisor> advisors() {
    List<Advisor> advisors = new ArrayList<>(modes.advisors());
    advisors.add(MemoryAdvisors.occupancy(occupancy::of));
    advisors.add(new CacheAdvisor());
    advisors.addAll(MemoryAdvisors.tuning());
    return List.of(new CausesFirst(advisors));
  }

  @Override
  public Consistency consistency() {
    return new Consistency() {
      @Override
      public boolean mayHitIncoherentCache(Site load) {
        return rules.cachedInSm(load);
      }
    };
  }

  @Override
  public List<Metric> metrics() {
    return Stream.concat(rules.metrics().stream(), CacheMetrics.always().stream()).toList();
  }

  @Override
  public boolean allowsSampling() {
    return true;
  }
}
