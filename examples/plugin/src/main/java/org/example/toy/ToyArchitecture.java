package org.example.toy;

import io.github.warpsim.cache.CacheParameters;
import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.BankLayout;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.memory.MemoryAdvisors;
import io.github.warpsim.memory.MemoryRules;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A chip whose SMs each have a cache and a memory channel of their own. */
final class ToyArchitecture implements Architecture {
  private final MemoryRules rules;
  private final ToyHierarchy.Spec memory;
  private final int maxWarps;
  private final int sharedBytes;
  private final double linkBytesPerNano;

  ToyArchitecture(Parameters parameters, List<Part<?>> parts) {
    rules = new MemoryRules(parameters, parts);
    memory =
        new ToyHierarchy.Spec(
            new CacheParameters(parameters, parts).spec("cache", Request.LINE_BYTES),
            parameters.integer("cache.latency"),
            parameters.integer("channel.latency", 1, 100_000),
            parameters.positive("channel.cyclesPerLine"));
    if (memory.cache().lines() == 0) {
      throw parameters.invalid("cache.size", "it must hold at least one line");
    }
    maxWarps = parameters.integer("sm.maxWarps", 1, 1024);
    sharedBytes = parameters.integer("shared.size");
    linkBytesPerNano = parameters.positive("hostLink.bandwidth") / 1e9;
  }

  @Override
  public Occupancy occupancy(BlockResources block) {
    int warps = (block.threads() + 31) / 32;
    Map<String, Integer> limits = new LinkedHashMap<>();
    limits.put("warps", maxWarps / warps);
    limits.put("shared_mem", (int) (sharedBytes / Math.max(1, block.sharedBytes())));
    return new Occupancy(limits, warps, maxWarps, sharedBytes);
  }

  @Override
  public void validate(LaunchInfo launch, Consumer<Finding> findings) {
    if (launch.occupancy().blocks() == 0) {
      throw new WarpsimException(
          "a block passes the limit on " + launch.occupancy().binding() + "; make it smaller");
    }
  }

  @Override
  public RequestPlanner newPlanner(LaunchInfo launch) {
    return rules.newPlanner(launch);
  }

  @Override
  public BankLayout bankLayout() {
    return rules.bankLayout();
  }

  @Override
  public MemoryHierarchy newHierarchy() {
    return new ToyHierarchy(memory);
  }

  @Override
  public double transferNanos(Transfer transfer, long bytes) {
    return bytes / linkBytesPerNano;
  }

  @Override
  public List<Metric> metrics() {
    return Stream.concat(rules.metrics().stream(), Stream.of(ToyHierarchy.HITS)).toList();
  }

  @Override
  public List<Advisor> advisors() {
    return MemoryAdvisors.accesses(rules);
  }
}
