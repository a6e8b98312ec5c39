package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.SourceLine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An instruction of a launch, and how often a warp ran it. */
record Executed(int id, Instruction instruction, long runs) {
  static final Metric RUNS = Metric.of("warpsim__ptx_instructions");

  /** Returns the instructions that ran, by source line. */
  static Map<SourceLine, List<Executed>> byLine(LaunchProfile profile) {
    List<Instruction> code = profile.launch().instructions();
    return IntStream.range(0, code.size())
        .mapToObj(id -> new Executed(id, code.get(id), profile.counters().get(id, RUNS)))
        .filter(each -> each.runs > 0)
        .collect(
            Collectors.groupingBy(
                each -> each.instruction.source(), LinkedHashMap::new, Collectors.toList()));
  }

  /** Returns the body of the innermost loop around an instruction of the function that is first. */
  static List<Instruction> loopAround(List<Instruction> code, int index) {
    for (int at = index; at < code.size() && code.get(at).index() == at; at++) {
      if (code.get(at).opcode().equals("bra")
          && code.get(at).operand(0) instanceof Operand.Label label
          && label.target() <= index) {
        return code.subList(label.target(), at);
      }
    }
    return List.of();
  }

  static long count(List<Executed> code, Predicate<Instruction> wanted) {
    return code.stream()
        .filter(each -> wanted.test(each.instruction))
        .mapToLong(Executed::runs)
        .sum();
  }
}
