package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.StateSpace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds a running result that is stored to the same global address at every step of a loop. */
final class AccumulatorAdvisor implements Advisor {
  private static final int LEAST_STEPS = 8;
  private static final Set<String> ACCUMULATES = Set.of("add", "sub", "fma", "mad", "min", "max");

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    return AccessGroup.advise(
        AccessGroup.byLine(profile, AccessGroup::isPlainStore),
        AccumulatorAdvisor::finding,
        AccumulatorAdvisor::cure,
        Saving.WORTH_REWRITING);
  }

  /**
   * The sum is neither stored nor loaded again, and the other loads no longer wait for its stores.
   */
  private static Map<Integer, Relief> cure(AccessGroup stores) {
    Map<Integer, Relief> reliefs = stores.with(Relief.REMOVED);
    for (AccessGroup loads : AccessGroup.byLine(stores.profile(), AccessGroup::isPlainLoad)) {
      boolean ofTheSum =
          loads.variable().equals(stores.variable())
              && loads.samples().get(0).addresses().equals(stores.samples().get(0).addresses());
      reliefs.putAll(loads.with(ofTheSum ? Relief.REMOVED : Relief.UNALIASED));
    }
    return reliefs;
  }

  private static Optional<Finding> finding(AccessGroup group) {
    LaunchProfile profile = group.profile();
    long warps = AccessGroup.warps(profile);
    long stores = group.sum(MemoryMetrics.GLOBAL_STORE.requests());
    if (stores < LEAST_STEPS * warps) {
      return Optional.empty();
    }
    Optional<AccessSample> store =
        group.samples().stream().filter(each -> accumulates(group, each)).findFirst();
    // No load may pass a store that it might alias, so each step waits for its own loads.
    double waiting =
        profile.samples().stream()
            .filter(each -> each.space() == StateSpace.GLOBAL)
            .filter(each -> each.site().source().equals(group.source()))
            .mapToDouble(each -> profile.waitShare(each.site().id()))
            .sum();
    double saved =
        Math.max(
            Saving.ofBytes(profile, group.sum(MemoryMetrics.GLOBAL_STORE.moved())).savedNanos(),
            profile.activeNanos() * Math.min(waiting, 1 - Saving.busiest(profile)));
    return store
        .filter(unused -> Saving.worthRewriting(profile, saved))
        .map(
            sample ->
                Finding.advice(
                    "sum-in-memory",
                    sample.site().source(),
                    "each thread stores a running result to %s %s times: the compiler cannot keep it in a register, as another pointer might read it"
                        .formatted(group.variable(), AccessGroup.mean((double) stores, warps)),
                    "accumulate in a local variable, and store it once after the loop",
                    saved));
  }

  /** Returns whether it stores a sum, to an address that stays the same from step to step. */
  private static boolean accumulates(AccessGroup group, AccessSample sample) {
    Instruction store = sample.site().instruction();
    List<Instruction> all = group.profile().launch().instructions();
    List<Instruction> code = all.subList(sample.site().id() - store.index(), all.size());
    if (!(store.operand(0) instanceof Operand.Address address)
        || code.subList(0, store.index()).stream()
            .noneMatch(
                each -> ACCUMULATES.contains(each.opcode()) && sets(each, store.operand(1)))) {
      return false;
    }
    long unrolled =
        group.samples().stream()
            .filter(each -> each.site().instruction().operand(0).equals(address))
            .filter(each -> each.addresses().equals(sample.addresses()))
            .count();
    List<Instruction> loop = Executed.loopAround(code, store.index());
    Operand base = address.base();
    return unrolled >= LEAST_STEPS
        || (!loop.isEmpty() && (base == null || loop.stream().noneMatch(each -> sets(each, base))));
  }

  private static boolean sets(Instruction instruction, Operand register) {
    return !instruction.operands().isEmpty() && instruction.operand(0).equals(register);
  }
}
