package io.github.warpsim.plugins.valley;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.analytic.Limit;
import io.github.warpsim.analytic.Parameter;
import io.github.warpsim.analytic.Region;
import io.github.warpsim.analytic.ValleyModel;
import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.DeviceModule;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.MemcpyKind;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Simulation against the equations. The simulator is told nothing of alpha and beta: the kernel's
 * addresses have that locality, and a real LRU cache serves them.
 */
class EquationsTest {
  private static final double ALPHA = 7;
  private static final double BETA_BYTES = 512;
  private static final int WORDS = 2048;
  private static final int TABLE_ENTRIES = 32768;
  private static final int[] ORDER = order();

  private static final Chip CHIP =
      Plugins.of(new ValleyPlugin())
          .chip("valley")
          .with("sm.schedulers", "8")
          .with("sm.issueCycles", "2")
          .with("cache.size", "16KiB")
          .with("cache.ways", "32")
          .with("cache.latency", "100")
          .with("dram.latency", "4000");

  private static final ValleyModel MODEL =
      ValleyModel.setA()
          .with(
              Map.of(
                  Parameter.PROCESSING_ELEMENTS, 8.0,
                  Parameter.CPI, 2.0,
                  Parameter.CACHE_BYTES, 16384.0,
                  Parameter.HIT_CYCLES, 100.0,
                  Parameter.MISS_CYCLES, 4000.0,
                  Parameter.ALPHA, ALPHA,
                  Parameter.BETA_BYTES, BETA_BYTES));

  /** What the machine did once its cache had settled. */
  private record SteadyState(double memoryFraction, double gops) {}

  @ParameterizedTest
  @CsvSource({
    "8, MANY_CORE",
    "16, MANY_CORE",
    "24, MANY_CORE",
    "48, VALLEY",
    "96, VALLEY",
    "192, VALLEY",
    "384, VALLEY",
    "768, MANY_THREAD",
    "1024, MANY_THREAD",
    "3072, MANY_THREAD"
  })
  void throughputIsWithinTenPercentInAllThreeRegions(int threads, Region region)
      throws IOException {
    SteadyState simulated = simulate(CHIP, threads);
    ValleyModel model = MODEL.with(Parameter.MEMORY_FRACTION, simulated.memoryFraction());
    assertThat(model.curve().regions().regionOf(threads)).isEqualTo(region);
    assertThat(simulated.gops()).isCloseTo(model.at(threads).gops(), withinPercentage(10));
  }

  @Test
  void throughputIsWithinTenPercentAtTheBandwidthWall() throws IOException {
    SteadyState simulated = simulate(CHIP.with("dram.bandwidth", "200MB/s"), 384);
    ValleyModel model =
        MODEL
            .with(Parameter.MEMORY_FRACTION, simulated.memoryFraction())
            .with(Parameter.BANDWIDTH, 200e6);
    assertThat(model.at(384).limit()).isEqualTo(Limit.BANDWIDTH);
    assertThat(simulated.gops()).isCloseTo(model.at(384).gops(), withinPercentage(10));
  }

  @Test
  void theBanksThatAreDrawnAreTheChosenOnes() {
    assertThat(CHIP.with("shared.banks", "half-warp").newArchitecture().bankLayout().banks())
        .isEqualTo(16);
  }

  @Test
  void aKernelThatNeedsOtherLanesIsRefused() {
    String ptx =
        """
        .version 8.0
        .target sm_80
        .address_size 64
        .visible .entry k() {
          .reg .b32 %r;
          shfl.sync.down.b32 %r, 1, 1, 31, -1;
          ret;
        }
        """;
    try (Simulator machine = Simulator.builder(CHIP).build()) {
      assertThatThrownBy(
              () -> machine.loadPtx(ptx, "k.ptx").kernel("k").launch(LaunchConfig.of(1, 32)))
          .hasMessageContaining("k.ptx:6: shfl needs a warp of 32 lanes");
    }
  }

  private static SteadyState simulate(Chip chip, int threads) throws IOException {
    try (Simulator machine = Simulator.builder(chip).build();
        InputStream ptx =
            Objects.requireNonNull(EquationsTest.class.getResourceAsStream("synthetic.ptx"))) {
      DeviceModule module = machine.loadPtx(new String(ptx.readAllBytes(), UTF_8), "synthetic.ptx");
      module.copyToSymbol(
          "order",
          machine.memory().upload("table", ORDER),
          2L * TABLE_ENTRIES,
          0,
          MemcpyKind.DEFAULT);
      Pointer data = machine.memory().malloc("data", (long) threads * WORDS * Integer.BYTES);
      Kernel kernel = module.kernel("synthetic");
      kernel.setRegisters(16);
      Pointer counts = machine.memory().malloc("counts", (long) threads * Integer.BYTES);
      // Few threads need longer to touch all the words that their large shares can hold.
      int cycles = Math.min(4_000_000, 120_000_000 / threads + 400_000);
      LaunchReport launch = kernel.launch(LaunchConfig.of(threads, 1), data, WORDS, cycles, counts);
      double memoryFraction =
          launch.metric("warpsim__global_load_transactions")
              / launch.metric("smsp__inst_executed.sum");
      int loads = IntStream.of(machine.memory().downloadInts(counts, threads)).sum();
      return new SteadyState(
          memoryFraction, loads / memoryFraction / (cycles / 2.0)); // A cycle is 1 ns.
    }
  }

  /**
   * Makes the table of words, two to an int. Each is taken from a depth of the LRU stack drawn so
   * that it exceeds x bytes with the probability of equation (0), (x / beta + 1) ^ (1 - alpha).
   */
  private static int[] order() {
    SplittableRandom random = new SplittableRandom(1);
    List<Integer> stack = new ArrayList<>(IntStream.range(0, WORDS).boxed().toList());
    int[] pairs = new int[TABLE_ENTRIES / 2];
    for (int i = 0; i < TABLE_ENTRIES; i++) {
      double depthBytes = BETA_BYTES * (Math.pow(1 - random.nextDouble(), 1 / (1 - ALPHA)) - 1);
      stack.add(0, stack.remove(Math.min(WORDS - 1, (int) (depthBytes / Integer.BYTES))));
      pairs[i / 2] |= stack.get(0) << i % 2 * Short.SIZE;
    }
    return pairs;
  }
}
