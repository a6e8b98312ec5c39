package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.ptx.Instruction;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds lines that widen floats to double and narrow the result again. */
final class DoubleAdvisor implements Advisor {
  @Override
  public List<Finding> advise(LaunchProfile profile) {
    if (Saving.busy(profile, "double-pipe") + Saving.busy(profile, "special-pipe") == 0) {
      return List.of();
    }
    Collection<List<Executed>> lines = Executed.byLine(profile).values();
    // A sum that is meant to be double is narrowed once, on a later line.
    List<List<Executed>> accidental =
        lines.stream()
            .filter(code -> converts(code, "f64.f32") && converts(code, "f32.f64"))
            .toList();
    if (accidental.isEmpty()) {
      return List.of();
    }
    Predicate<Instruction> doubles = each -> each.has("f64") && !each.accessesMemory();
    // Chips with fast doubles convert them in the special-function pipe.
    Predicate<Instruction> special = each -> each.opcode().equals("cvt") || each.has("approx");
    Map<Integer, Relief> reliefs =
        accidental.stream()
            .flatMap(List::stream)
            .filter(each -> doubles.test(each.instruction()))
            .collect(Collectors.toMap(Executed::id, each -> Relief.SINGLE_PRECISION));
    Map<String, Double> shares =
        Map.of(
            "issue",
            Saving.issuedShare(profile, reliefs.keySet()),
            "double-pipe",
            count(accidental, doubles) / count(lines, doubles),
            "special-pipe",
            count(accidental, special.and(doubles)) / count(lines, special));
    double saved = new Saving(profile, shares).savedNanos();
    if (!Saving.worthRewriting(profile, saved)) {
      return List.of();
    }
    List<Executed> worst =
        Collections.max(
            accidental, Comparator.comparingLong(code -> Executed.count(code, doubles)));
    Finding bounded =
        Finding.advice(
            "accidental-double",
            worst.get(0).instruction().source(),
            "floats are widened to double and narrowed again%s; doubles and their conversions are slower than floats"
                .formatted(accidental.size() > 1 ? ", on " + accidental.size() + " lines" : ""),
            "unless the precision is needed, write literals as floats (0.5f), and call the float functions (sqrtf)",
            saved);

    return Saving.timed(profile, bounded, reliefs, Saving.WORTH_REWRITING).stream().toList();
  }

  private static double count(Collection<List<Executed>> lines, Predicate<Instruction> wanted) {
    return lines.stream().mapToLong(code -> Executed.count(code, wanted)).sum();
  }

  private static boolean converts(List<Executed> code, String types) {
    return code.stream()
        .map(Executed::instruction)
        .anyMatch(each -> each.opcode().equals("cvt") && each.mnemonic().endsWith(types));
  }
}
