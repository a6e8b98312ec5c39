package io.github.warpsim.cli.ascend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.warpsim.core.Mode;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.toolchain.Tool;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ascend C source, compiled by nvcc with the plugin's headers and then run. */
class DialectTest {
  private static final Path SOURCE =
      Path.of(
          System.getProperty("warpsim.root"), "sim-cli/src/test/resources/ascend/functions.asc");

  @BeforeAll
  static void requireNvcc() {
    assumeTrue(Tool.find("nvcc").isPresent(), "needs nvcc");
  }

  /** Each kernel writes the line of the first expectation that fails. */
  @ParameterizedTest
  @CsvSource({
    "shuffles, 32",
    "reductions, 32",
    "atomics, 64",
    "hints, 1",
    "conversions, 1",
    "pairs, 1",
    "unified_buffer, 2048",
    "groups, 64"
  })
  void functionsGiveTheirDocumentedValues(String kernel, int threads) {
    try (Simulator chip = Simulator.builder("ascend").mode(Mode.FUNCTIONAL).build()) {
      Pointer failedLine = chip.memory().upload("failed", new int[] {Integer.MAX_VALUE});
      launch(chip, kernel, 1, threads, failedLine);
      assertThat(chip.memory().downloadInts(failedLine, 1)).containsExactly(Integer.MAX_VALUE);
      assertThat(chip.report().findings()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "inactive_source, 1, inactive-lane",
    "wide_atomic, 1, unsupported-atomic",
    "failed_assert, 1, trap",
    // nvcc deletes this loop for later targets.
    "empty_poll, 1, hang"
  })
  void aMistakeIsFoundOnTheUsersLine(String kernel, int blocks, String kind) {
    try (Simulator chip = Simulator.builder("ascend").mode(Mode.FUNCTIONAL).build()) {
      launch(chip, kernel, blocks, 32, chip.memory().upload("failed", new int[1]));
      assertThat(chip.report().findings())
          .singleElement()
          .satisfies(
              finding -> {
                assertThat(finding.kind()).isEqualTo(kind);
                assertThat(finding.file().orElseThrow()).endsWith("functions.asc");
              });
    }
  }

  @Test
  void maxnregLimitsTheBlock() {
    try (Simulator chip = Simulator.builder("ascend").build()) {
      launch(chip, "forty_registers", 1, 512, Pointer.NULL);
      assertThatThrownBy(() -> launch(chip, "forty_registers", 1, 513, Pointer.NULL))
          .hasMessageContaining("launch bound of 512");
    }
  }

  private static void launch(
      Simulator chip, String kernel, int blocks, int threads, Pointer failed) {
    Pointer scratch = chip.memory().upload("scratch", new int[64]);
    chip.load(SOURCE).kernel(kernel).launch(LaunchConfig.of(blocks, threads), failed, scratch);
  }
}
