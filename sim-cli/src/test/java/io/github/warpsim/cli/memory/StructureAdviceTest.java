package io.github.warpsim.cli.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.core.Dim3;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The advice that restructures a kernel, on a chip of 8 SMs. tools/walks.py holds the same kernels
 * to an H100 at their full size.
 */
class StructureAdviceTest {
  private static final Path CORPUS = Invocation.ROOT.resolve("corpus");

  private static final List<Integer> ROWS = List.of(1 << 20, 1 << 20);
  private static final List<Integer> MATRICES = List.of(1 << 18, 1 << 16, 1 << 16);

  /** Every thread adds up 256 values, each times a factor, which is the same for all or its own. */
  private static final String ROW_SUM =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry sum(.param .u64 out, .param .u64 in) {
        .reg .b32 %t, %n, %k;
        .reg .f32 %v, %factor, %sum;
        .reg .b64 %a;
        .reg .pred %p;
        ld.param.u64 %a, [in]; mov.u32 %n, 0; mov.f32 %sum, 0.0;
        mov.u32 %k, FACTOR; cvt.rn.f32.u32 %factor, %k;
      NEXT:
        ld.global.f32 %v, [%a]; fma.rn.f32 %sum, %v, %factor, %sum;
        add.u64 %a, %a, 4; add.u32 %n, %n, 1; setp.lt.u32 %p, %n, 256; @%p bra NEXT;
        mov.u32 %t, %tid.x; ld.param.u64 %a, [out]; mad.wide.u32 %a, %t, 4, %a; st.global.f32 [%a], %sum;
        ret;
      }
      """;

  @ParameterizedTest
  @CsvSource({
    "softmax, row_by_thread,    1,   64,  1024, uncoalesced,    give each row to a warp",
    "softmax, row_by_warp,      64,  128, 1024, repeated-load,  keep a thread's 128 bytes in a small array",
    "layer,   trees,            256, 256, 1024, slow-reduction, combine each warp's values with shuffles",
    "layer,   shuffles,         256, 64,  1024, vector-width,   let each thread load 4 neighbouring elements",
    "layer,   shuffles,         16,  32,  4096, low-occupancy,  divide the work among at least 4 times the threads"
  })
  void aNaiveRowKernelIsToldItsNextStep(
      String walk, String kernel, int blocks, int threads, int width, String kind, String fix) {

    assertThat(advice("walks/" + walk, kernel, LaunchConfig.of(blocks, threads), ROWS, width))
        .anyMatch(found -> found.kind().equals(kind) && found.fix().startsWith(fix));
  }

  @ParameterizedTest
  @ValueSource(strings = {"softmax", "layer"})
  void aTunedRowKernelGetsNoAdvice(String walk) {
    assertThat(advice("walks/" + walk, "tuned", LaunchConfig.of(256, 128), ROWS, 1024)).isEmpty();
  }

  @Test
  void aProductIsTakenThroughSharedTilesToRegisterTiles() {
    LaunchConfig byElement = LaunchConfig.of(new Dim3(8, 32, 1), new Dim3(32, 8, 1));
    LaunchConfig byTile = LaunchConfig.of(new Dim3(4, 4, 1), new Dim3(16, 16, 1));

    assertThat(advice("walks/product", "sum_in_register", byElement, MATRICES, 256, 64))
        .singleElement()
        .satisfies(
            found ->
                assertThat(found.fix()).contains("shared memory", "4 by 4 results in registers"));
    assertThat(
            advice(
                "speed/speed",
                "sgemm",
                LaunchConfig.of(new Dim3(8, 8, 1), new Dim3(16, 16, 1)),
                MATRICES,
                128))
        .singleElement()
        .satisfies(
            found -> assertThat(found.message()).contains("only 0.5 multiply-adds for each word"));
    assertThat(advice("walks/product", "wide_stores", byTile, MATRICES, 256, 64)).isEmpty();
  }

  @Test
  void aLoopThatEveryLaneRepeatsIsToBeDivided() {
    assertThat(rowSum("%ctaid.x")).contains("redundant-work");
    assertThat(rowSum("%tid.x")).doesNotContain("redundant-work");
  }

  private static List<String> rowSum(String factor) {
    try (Simulator gpu = chip()) {
      gpu.loadPtx(ROW_SUM.replace("FACTOR", factor), "sum.ptx")
          .kernel("sum")
          .launch(
              LaunchConfig.of(64, 256),
              gpu.memory().malloc("out", 1024),
              gpu.memory().malloc("in", 1024));
      return gpu.report().findings().stream().map(ReportedFinding::kind).toList();
    }
  }

  /** The kernel's arguments are buffers of these bytes, and then the sizes. */
  private static List<ReportedFinding> advice(
      String source, String kernel, LaunchConfig config, List<Integer> buffers, Object... sizes) {
    try (Simulator gpu = chip()) {
      Stream<Object> pointers =
          IntStream.range(0, buffers.size())
              .mapToObj(index -> gpu.memory().malloc("buffer" + index, buffers.get(index)));
      gpu.load(CORPUS.resolve(source + ".ptx"))
          .kernel(kernel)
          .launch(config, Stream.concat(pointers, Stream.of(sizes)).toArray());
      return gpu.report().findings();
    }
  }

  private static Simulator chip() {
    return Simulator.builder("h100")
        .set("sm.count", "8")
        .set("l2.slices", "8")
        .set("l2.size", "4MiB")
        .set("dram.bandwidth", "200GB/s")
        .check(false)
        .threads(1)
        .build();
  }
}
