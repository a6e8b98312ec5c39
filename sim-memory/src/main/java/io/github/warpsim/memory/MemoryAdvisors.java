package io.github.warpsim.memory;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.memory.internal.advice.BankAdvisor;
import io.github.warpsim.memory.internal.advice.CoalescingAdvisor;
import io.github.warpsim.memory.internal.advice.ConstantAdvisor;
import io.github.warpsim.memory.internal.advice.LocalMemoryAdvisor;
import io.github.warpsim.memory.internal.advice.OccupancyAdvisor;
import io.github.warpsim.memory.internal.advice.ZeroCopyAdvisor;
import java.util.List;
import java.util.function.Function;

/** Advice for any chip whose planner comes from {@link MemoryRules}; docs/findings.md lists it. */
public final class MemoryAdvisors {
  private MemoryAdvisors() {}

  /**
   * Returns the advisors for {@code uncoalesced}, {@code bank-conflict}, {@code
   * constant-divergence}, {@code local-memory} and {@code zero-copy-reuse}. They also report the
   * efficiencies.
   */
  public static List<Advisor> accesses(MemoryRules rules) {
    return List.of(
        new CoalescingAdvisor(rules.ruleSet()),
        new BankAdvisor(rules.ruleSet().banks()),
        new ConstantAdvisor(),
        new LocalMemoryAdvisor(),
        new ZeroCopyAdvisor());
  }

  /** Returns the advisor for {@code low-occupancy}, given the chip's occupancy rules. */
  public static Advisor occupancy(Function<BlockResources, Occupancy> rules) {
    return new OccupancyAdvisor(rules);
  }
}
