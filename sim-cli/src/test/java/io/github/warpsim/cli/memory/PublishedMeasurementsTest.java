package io.github.warpsim.cli.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.Report;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The old chips against what their users measured: Cheng, Grossman and McKercher's Professional
 * CUDA C Programming, a public nvprof log of its programs, and Harris's transposes and reductions.
 */
class PublishedMeasurementsTest {
  private static final String LOADS = "warpsim__global_load_efficiency.pct";
  private static final String STORES = "warpsim__global_store_efficiency.pct";

  @Test
  void misalignedReadsWasteHalfOfFermisLinesAndAFifthOfItsSectors() {
    Report cached = Examples.run("offset", "m2070");
    assertWithinAPoint(Examples.each(cached, LOADS), 100, 49.69, 100, 100, 100, 100);
    assertWithinAPoint(Examples.each(cached, STORES), 100, 100, 100, 100, 80, 100);

    Report uncached = Examples.run("offset", Simulator.builder("m2070").set("global.dlcm", "cg"));
    assertWithinAPoint(Examples.each(uncached, LOADS), 100, 80, 100, 100, 100, 100);
  }

  @Test
  void aV100ReadsTheLoggedSectors() {
    int n = 1 << 20;
    try (Simulator device = Simulator.builder("v100").build()) {
      Pointer data = device.memory().malloc("data", 4L * n);
      Pointer sums = device.memory().malloc("sums", 4L * n);
      Kernel kernel = device.load(Examples.FOLDER.resolve("offset.ptx")).kernel("read_offset");
      kernel.setRegisters(16);
      IntStream.of(0, 11, 128)
          .forEach(
              offset -> kernel.launch(LaunchConfig.of(n / 512, 512), sums, data, data, n, offset));
      assertThat(Examples.each(device.report(), "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"))
          .containsExactly(262144.0, 327676.0, 262112.0);
    }
  }

  @Test
  void misalignmentCostsTheFirstGenerationMostAndTheSecondLess() {
    List<Double> first = Examples.times(Examples.run("offset", "8800gtx"));
    List<Double> second = Examples.times(Examples.run("offset", "c1060"));
    assertThat(first.get(1) / first.get(0)).isGreaterThan(3);
    assertThat(second.get(1) / second.get(0)).isBetween(1.2, 2.0);
  }

  @Test
  void anArrayOfStructsIsHalfAsEfficient() {
    Report report = Examples.run("layout", "m2070");
    assertWithinAPoint(Examples.each(report, LOADS), 50, 100, 100);
    assertWithinAPoint(Examples.each(report, STORES), 50, 100, 100);
  }

  @Test
  void fermiPrefersToReadColumnsThanToWriteThem() {
    Report report = Examples.run("rows-and-columns", "m2070");
    assertWithinAPoint(Examples.each(report, LOADS), 49.81, 6.23, 50, 6.21);
    assertWithinAPoint(Examples.each(report, STORES), 100, 25, 25, 100);
    List<Double> times = Examples.times(report);
    assertThat(List.of(times.get(0), times.get(3), times.get(2), times.get(1))).isSorted();
  }

  @Test
  void aColumnOfKeplersTileConflictsSixteenWays() {
    List<Double> passes =
        Examples.each(
            Examples.run("banks", "k40"), "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum");
    assertThat(passes.get(1) / passes.get(0)).isEqualTo(16);
  }

  @ParameterizedTest
  @ValueSource(strings = {"m2070", "k40"})
  void eachTransposeBeatsTheLast(String chip) {
    assertThat(Examples.times(Examples.run("transposes", chip)))
        .doesNotHaveDuplicates()
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void eachReductionBeatsTheLastOnTheFirstGpu() {
    Report report = Examples.run("reductions", "8800gtx");
    assertThat(report.hasErrors()).isFalse();
    assertThat(Examples.times(report))
        .hasSize(7)
        .doesNotHaveDuplicates()
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  private static void assertWithinAPoint(List<Double> actual, double... published) {
    assertThat(actual.stream().mapToDouble(value -> value).toArray())
        .containsExactly(published, within(1.0));
  }
}
