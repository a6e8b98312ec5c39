package io.github.warpsim.memory;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.memory.internal.advice.BankAdvisor;
import io.github.warpsim.memory.internal.advice.CoalescingAdvisor;
import io.github.warpsim.memory.internal.advice.ConstantAdvisor;
import io.github.warpsim.memory.internal.advice.LocalMemoryAdvisor;
import io.github.warpsim.memory.internal.advice.OccupancyAdvisor;
import io.github.warpsim.memory.internal.advice.StructureAdvisor;
import io.github.warpsim.memory.internal.advice.ZeroCopyAdvisor;
import io.github.warpsim.ptx.StateSpace;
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
        new CoalescingAdvisor(
            site -> rules.ruleSet().coalescer(site, StateSpace.GLOBAL).granuleBytes()),
        new BankAdvisor(
            rules.bankLayout(),
            (sample, lane, other) -> conflict(rules.ruleSet().banks(), sample, lane, other)),
        new ConstantAdvisor(),
        new LocalMemoryAdvisor(),
        new ZeroCopyAdvisor());
  }

  /**
   * Returns the advisors for {@code contended-atomic}, {@code sum-in-memory}, {@code
   * accidental-double}, {@code vector-width}, {@code repeated-load}, {@code slow-reduction}, {@code
   * redundant-work}, {@code idle-lanes} and {@code last-wave}, for a chip whose lanes load up to 16
   * bytes at once.
   */
  public static List<Advisor> tuning() {
    return List.of(new StructureAdvisor());
  }

  /** Returns the advisor for {@code low-occupancy}, given the chip's occupancy rules. */
  public static Advisor occupancy(Function<BlockResources, Occupancy> rules) {
    return new OccupancyAdvisor(rules);
  }

  /** Returns whether two lanes take more passes than they would on one address. */
  private static boolean conflict(BankModel banks, AccessSample sample, int lane, int other) {
    Lanes pair = new Lanes();
    pair.reset(1 << lane | 1 << other, sample.bytes(), true);
    pair.setAddress(lane, sample.addresses().get(lane));
    pair.setAddress(other, sample.addresses().get(other));
    int together = banks.passes(pair);
    pair.setAddress(other, sample.addresses().get(lane));
    return together > banks.passes(pair);
  }
}
