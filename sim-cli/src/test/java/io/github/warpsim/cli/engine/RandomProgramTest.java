package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.Mode;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the compiled fast paths to a plain evaluation of each thread. */
class RandomProgramTest {
  private static final int BLOCKS = 3;
  private static final int THREADS = 40;
  private static final int PROGRAMS = 60;

  @ParameterizedTest
  @EnumSource(Mode.class)
  void everyThreadGetsItsOwnResultAndWarpsEndWhole(Mode mode) {
    try (Simulator gpu = Simulator.builder("h100").mode(mode).build()) {
      for (long seed = 0; seed < PROGRAMS; seed++) {
        check(gpu, new RandomProgram(PROGRAMS * mode.ordinal() + seed));
      }
    }
  }

  private static void check(Simulator gpu, RandomProgram program) {
    int words = BLOCKS * THREADS * RandomProgram.VARIABLES;
    Pointer results = gpu.memory().upload("results", new int[words]);
    Pointer scratch =
        gpu.memory().upload("scratch", new int[BLOCKS * THREADS * RandomProgram.SCRATCH]);
    String ptx = program.ptx();
    Kernel kernel = gpu.loadPtx(ptx, "random.ptx").kernel("random");
    kernel.setRegisters(32);
    LaunchReport report = kernel.launch(LaunchConfig.of(BLOCKS, THREADS), results, scratch);

    int[] expected =
        IntStream.range(0, BLOCKS * THREADS)
            .flatMap(i -> Arrays.stream(program.evaluate(i / THREADS, i % THREADS)))
            .toArray();
    assertThat(gpu.memory().downloadInts(results, words)).as(ptx).isEqualTo(expected);
    LaunchReport.Line last = report.lines().get(report.lines().size() - 1);
    assertThat(last.metric("warpsim__ptx_instructions"))
        .as("runs of the final ret in %s", ptx)
        .isEqualTo(2 * BLOCKS);
  }
}
