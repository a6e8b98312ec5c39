package io.github.warpsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.files.json.JsonValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the exact cycles and counters of some quick cases, so that no change moves them unnoticed.
 * The pinned file lists the cases too. CONTRIBUTING.md says how to rewrite it.
 */
class PinnedFiguresTest {
  private static final Path PINNED = Invocation.ROOT.resolve("corpus/pinned-figures.txt");
  private static final Path ACTUAL = Invocation.ROOT.resolve("target/pinned-figures.txt");
  private static final String COMMAND = "warpsim run ";
  private static final List<String> REWRITTEN = new ArrayList<>();

  /** Returns each case's command, and the lines that follow it. */
  static Stream<Object[]> cases() throws IOException {
    return Stream.of(Files.readString(PINNED).split("(?m)^(?=" + COMMAND + ")"))
        .map(section -> section.strip().lines().toList())
        .map(lines -> new Object[] {lines.get(0), lines.subList(1, lines.size())});
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void figuresAreUnchanged(String command, List<String> pinned) {
    List<String> actual = figures(command);
    REWRITTEN.add(command + "\n" + String.join("\n", actual) + "\n");

    assertThat(actual.stream().filter(line -> !pinned.contains(line)))
        .as(
            "%s gives these in place of %s. If that is meant, copy %s to %s",
            command,
            pinned.stream().filter(line -> !actual.contains(line)).toList(),
            ACTUAL,
            PINNED)
        .isEmpty();
    assertThat(actual).as(command).isEqualTo(pinned);
  }

  /** The figures must not depend on whether ptxas is installed, or on its version. */
  @BeforeAll
  static void hidePtxas() {
    System.setProperty("warpsim.ptxas", "none");
  }

  @AfterAll
  static void restorePtxas() {
    System.clearProperty("warpsim.ptxas");
  }

  @AfterAll
  static void writeWhatWasFound() throws IOException {
    Files.createDirectories(ACTUAL.getParent());
    Files.writeString(ACTUAL, String.join("\n", REWRITTEN));
  }

  /** Returns a line for each figure that is not zero: the launch's number, a name and a value. */
  private static List<String> figures(String command) {
    List<String> words = List.of(command.substring(COMMAND.length()).split(" "));
    Path workload = Invocation.ROOT.resolve(words.get(0));
    List<JsonValue> launches =
        Invocation.of(
                "run",
                workload,
                words.subList(1, words.size()),
                "--mode=detailed",
                "--threads=1",
                "--json=-")
            .json()
            .get("launches")
            .elements();
    List<String> lines = new ArrayList<>();
    for (int index = 0; index < launches.size(); index++) {
      JsonValue launch = launches.get(index);
      Map<String, JsonValue> figures = new TreeMap<>(launch.get("metrics").members());
      figures.put("threadInstructions", launch.get("threadInstructions"));
      launch
          .get("utilisation")
          .members()
          .forEach((unit, busy) -> figures.put("busy." + unit, busy));
      for (Map.Entry<String, JsonValue> figure : figures.entrySet()) {
        if (figure.getValue().asDouble() != 0) {
          lines.add("  %d %s %s".formatted(index, figure.getKey(), text(figure.getValue())));
        }
      }
    }
    return lines;
  }

  /** Writes a number in the same way on every JDK, which {@code Double.toString} does not. */
  private static String text(JsonValue number) {
    return new BigDecimal(number.asDouble())
        .round(new MathContext(15))
        .stripTrailingZeros()
        .toPlainString();
  }
}
