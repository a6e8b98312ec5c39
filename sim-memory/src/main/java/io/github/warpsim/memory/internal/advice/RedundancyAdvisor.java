package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.RegisterUse;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Trait;
import io.github.warpsim.ptx.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds loops in which all of a warp's lanes compute one value, such as their row's sum. */
final class RedundancyAdvisor implements Advisor {
  @Override
  public List<Finding> advise(LaunchProfile profile) {
    List<Instruction> code = profile.launch().kernel().instructions();
    List<AccessGroup> broadcasts =
        AccessGroup.byLine(profile, RedundancyAdvisor::isBroadcast).stream()
            .filter(line -> line.sum(Executed.RUNS) >= WarpView.LANES * AccessGroup.warps(profile))
            .toList();
    if (broadcasts.isEmpty()) {
      return List.of();
    }
    Set<Operand.Register> varying = varying(code, broadcasts);
    Map<Integer, Relief> reliefs = new HashMap<>();
    List<SourceLine> places = new ArrayList<>();
    for (AccessGroup line : broadcasts) {
      for (AccessSample load : line.samples()) {
        // Only the kernel's own instructions have their indices for ids.
        List<Instruction> loop =
            load.site().id() < code.size()
                ? Executed.loopAround(code, load.site().id())
                : List.of();
        if (!loop.isEmpty()
            && !reliefs.containsKey(load.site().id())
            && computesOneValue(loop, varying)) {
          loop.forEach(each -> reliefs.put(each.index(), Relief.REMOVED));
          places.add(line.source());
        }
      }
    }
    return places.isEmpty()
        ? List.of()
        : finding(profile, places.get(0), reliefs).stream().toList();
  }

  private static Optional<Finding> finding(
      LaunchProfile profile, SourceLine place, Map<Integer, Relief> reliefs) {
    double share = Saving.issuedShare(profile, reliefs.keySet());
    Finding bounded =
        Finding.advice(
            "redundant-work",
            place,
            "all the lanes of a warp load the same elements and compute the same value, in loops that take %s%% of the kernel's instructions"
                .formatted(Math.round(100 * share)),
            "divide each such loop among the threads that need its result, and combine their parts with shuffles",
            share * profile.activeNanos());
    return Optional.of(bounded)
        .filter(found -> Saving.worthRewriting(profile, found.savedNanos()))
        .flatMap(found -> Saving.timed(profile, found, reliefs, Saving.WORTH_REWRITING));
  }

  /**
   * Tells whether a loop has no effect, and does float arithmetic that is the same in all lanes.
   */
  private static boolean computesOneValue(List<Instruction> loop, Set<Operand.Register> varying) {
    List<Instruction> onFloats =
        loop.stream().filter(each -> each.types().stream().anyMatch(Type::isFloat)).toList();
    return loop.stream()
            .allMatch(
                each ->
                    each.is(Trait.PURE)
                        || each.opcode().equals("ld")
                        || each.opcode().equals("bra"))
        && !onFloats.isEmpty()
        && onFloats.stream()
            .flatMap(each -> RegisterUse.writes(each).stream())
            .noneMatch(varying::contains);
  }

  private static boolean isBroadcast(AccessSample sample) {
    return sample.site().instruction().opcode().equals("ld")
        && (sample.space() == StateSpace.GLOBAL || sample.space() == StateSpace.SHARED)
        && sample.site().ordering() == Site.Ordering.WEAK
        && sample.mask() == -1
        && sample.addresses().stream().allMatch(sample.addresses().get(0)::equals);
  }

  /**
   * Returns the registers that may differ between lanes, whatever the order of the instructions. A
   * row's index may come from the thread's, so loads that were seen to be broadcasts give none.
   */
  private static Set<Operand.Register> varying(
      List<Instruction> code, List<AccessGroup> broadcasts) {
    Set<Integer> seen =
        broadcasts.stream()
            .flatMap(line -> line.samples().stream())
            .map(load -> load.site().id())
            .collect(Collectors.toSet());
    Set<Operand.Register> varying = new HashSet<>();
    for (int known = -1; known != varying.size(); ) {
      known = varying.size();
      code.stream()
          .filter(each -> !seen.contains(each.index()) && varies(each, varying))
          .forEach(each -> varying.addAll(RegisterUse.writes(each)));
    }
    return varying;
  }

  private static boolean varies(Instruction instruction, Set<Operand.Register> varying) {
    boolean sameForAll =
        instruction.is(Trait.PURE)
            || instruction.opcode().equals("bra")
            || (instruction.opcode().equals("ld")
                && instruction.space() != StateSpace.LOCAL
                && instruction.space() != StateSpace.GENERIC);
    return !sameForAll
        || instruction.operands().stream()
            .anyMatch(each -> each instanceof Operand.Special special && isOfLane(special))
        || RegisterUse.reads(instruction).stream().anyMatch(varying::contains);
  }

  private static boolean isOfLane(Operand.Special special) {
    return special.name().startsWith("tid") || special.name().startsWith("lane");
  }
}
