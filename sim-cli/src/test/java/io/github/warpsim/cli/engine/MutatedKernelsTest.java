package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.core.Mode;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.runtime.Argument;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Launches kernels with one instruction damaged. Each must run, end in a finding or be refused:
 * never an internal error. {@code -Dwarpsim.mutants=N} searches further, and {@code
 * -Djunit.jupiter.execution.timeout.mode=disabled} gives it the time.
 */
class MutatedKernelsTest {
  private static final int MUTANTS = Integer.getInteger("warpsim.mutants", 40);
  private static final Pattern ENTRY = Pattern.compile("\\.entry\\s+(\\w+)");
  private static final Pattern INSTRUCTION =
      Pattern.compile("^\\s+(@!?%\\w+\\s+)?([a-z]\\w*)([.\\w:]*)([^;\\n]*);", Pattern.MULTILINE);
  private static final String OUTER_COMMA = ",(?![^{\\[(]*[}\\])])";
  private static final List<String> ODD_OPERANDS =
      List.of("_", "0", "-1", "0x7FFFFFFFFFFFFFFF", "1.5", "[0]", "[-4]", "%clock", "%tid", "{1}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sim-cli/src/test/resources/engine/handwritten.ptx",
        "sim-cli/src/test/resources/engine/corners.ptx",
        "sim-cli/src/test/resources/engine/language.ptx",
        "sim-cli/src/test/resources/memory/spaces.ptx",
        "corpus/tensor/forms.ptx"
      })
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void noneEndsInAnInternalError(String file) throws IOException {
    String ptx = Files.readString(Invocation.ROOT.resolve(file));
    List<MatchResult> instructions = INSTRUCTION.matcher(ptx).results().toList();
    List<MatchResult> entries = ENTRY.matcher(ptx).results().toList();
    SplittableRandom random = new SplittableRandom(1);
    Map<String, String> crashes = new TreeMap<>();
    int launched = 0;
    for (int i = 0; i < MUTANTS; i++) {
      int at = pickByOpcode(instructions, random);
      MatchResult victim = instructions.get(at);
      int near = Math.floorMod(at + random.nextInt(-8, 9), instructions.size());
      String damaged = mutate(victim, instructions.get(near), random);
      String mutant = ptx.substring(0, victim.start()) + damaged + ptx.substring(victim.end());
      try {
        launch(mutant, kernelAt(victim.start(), entries), random);
        launched++;
      } catch (WarpsimException refusal) {
        assertThat(refusal.getMessage()).isNotBlank();
      } catch (RuntimeException | LinkageError crash) {
        List<StackTraceElement> stack = List.of(crash.getStackTrace());
        crashes.put(
            crash.getClass() + " at " + stack.stream().limit(6).toList(),
            damaged.strip() + " in place of " + victim.group().strip());
      }
    }
    assertThat(crashes).isEmpty();
    assertThat(launched).as("mutants that reach the engine").isGreaterThan(MUTANTS / 10);
  }

  /** Gives a rare opcode the same chance as a common one. */
  private static int pickByOpcode(List<MatchResult> instructions, SplittableRandom random) {
    Map<String, List<Integer>> places = new TreeMap<>();
    for (int i = 0; i < instructions.size(); i++) {
      places.computeIfAbsent(instructions.get(i).group(2), opcode -> new ArrayList<>()).add(i);
    }
    return pick(pick(List.copyOf(places.values()), random), random);
  }

  private static String mutate(MatchResult victim, MatchResult donor, SplittableRandom random) {
    String opcode = victim.group(2);
    List<String> modifiers = parts(victim.group(3), "(?=\\.)");
    List<String> operands = parts(victim.group(4), OUTER_COMMA);
    switch (random.nextInt(7)) {
      case 0 -> opcode = donor.group(2);
      case 1, 2 -> damage(modifiers, parts(donor.group(3), "(?=\\.)"), random);
      case 3, 4 -> damage(operands, parts(donor.group(4), OUTER_COMMA), random);
      case 5 -> damage(operands, ODD_OPERANDS, random);
      default -> {
        return random.nextBoolean() ? "" : donor.group();
      }
    }
    String guard = victim.group(1) == null ? "" : victim.group(1);
    return guard + opcode + String.join("", modifiers) + " " + String.join(",", operands) + ";";
  }

  /** Removes or replaces one part, or else adds one. */
  private static void damage(List<String> parts, List<String> spares, SplittableRandom random) {
    int at = random.nextInt(parts.size());
    switch (random.nextInt(4)) {
      case 0 -> parts.remove(at);
      case 1 -> parts.add(at, pick(spares, random));
      default -> parts.set(at, pick(spares, random));
    }
  }

  private static List<String> parts(String text, String separator) {
    return new ArrayList<>(List.of(text.split(separator, -1)));
  }

  private static <T> T pick(List<T> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Returns the kernel that holds a place or, for one before all kernels, the first. */
  private static String kernelAt(int place, List<MatchResult> entries) {
    return entries.stream()
        .filter(entry -> entry.start() < place)
        .reduce(entries.get(0), (earlier, later) -> later)
        .group(1);
  }

  private static void launch(String ptx, String name, SplittableRandom random) {
    Simulator.Builder device =
        Simulator.builder("h100")
            .mode(Mode.TIMING)
            .check(random.nextInt(4) == 0)
            .threads(1)
            .instructionLimit(20_000);
    try (Simulator gpu = device.build()) {
      Kernel kernel = gpu.loadPtx(ptx, "mutant.ptx").kernel(name);
      kernel.setRegisters(32);
      Object[] arguments =
          kernel.parameters().stream()
              .map(
                  parameter ->
                      parameter.bytes() == Long.BYTES
                          ? Argument.of(gpu.memory().upload(parameter.name(), new int[1 << 14]))
                          : Argument.ofBytes(new byte[parameter.bytes()]))
              .toArray();
      kernel.launch(LaunchConfig.of(1, 128), arguments);
    }
  }
}
