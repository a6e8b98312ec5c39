package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.warpsim.files.toolchain.Tool;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One warp's counters against what ptxas says of its code. */
class PtxasHintsTest {
  private static final String INSTRUCTIONS = "smsp__inst_executed.sum";
  private static final Pattern SPILL_STORES = Pattern.compile("(\\d+) bytes spill stores");

  /** Forty values are live between these two, and the kernel has 24 registers. */
  private static final String LOADS = each(40, "ld.volatile.global.f32 f#, [a+#00];");

  private static final String STORES = each(40, "st.volatile.global.f32 [a+#00], f#;");

  private static final String MODULE =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      %s
      .visible .entry k(.param .u64 data, .param .u32 count) .maxnreg 24 {
        .reg .b64 a; .reg .b32 t, n, i; .reg .f32 x, f<41>; .reg .pred p;
        ld.param.u64 a, [data]; ld.param.u32 n, [count];
        mov.u32 t, %%tid.x; mad.wide.u32 a, t, 4, a;
        mov.u32 i, 0; mov.f32 x, 0f3F800000;
        %s
        st.global.f32 [a], x;
        ret;
      }
      """;

  private static final String SUM =
      "L: ld.global.f32 f1, [a]; add.f32 x, x, f1; add.u64 a, a, 128; add.u32 i, i, 1; setp.lt.u32 p, i, %s; @p bra L;";

  /** In each, every instruction of the machine code runs once. */
  static Stream<String> spilling() {
    String function =
        ".func g(.param .u64 data) { .reg .b64 a; .reg .f32 f<41>; ld.param.u64 a, [data];"
            + LOADS
            + STORES
            + "ret; }";
    return Stream.of(
        module("", LOADS + STORES),
        module(
            "",
            LOADS + "setp.gt.u32 p, t, n; @!p bra S; st.volatile.global.f32 [a+4], x; S:" + STORES),
        module(
            "",
            "L:" + LOADS + STORES + "bar.sync 0; add.u32 i, i, 1; setp.lt.u32 p, i, 2; @p bra L;"),
        module(function, "{ .param .u64 y; st.param.u64 [y], a; call g, (y); }"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("spilling")
  void spillsAreThoseThatPtxasReports(String ptx, @TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("k.ptx"), ptx);
    String log =
        ptxas()
            .run(List.of("-arch=sm_90", "-v", file.toString(), "-o", folder + "/k.cubin"))
            .output();
    double words =
        SPILL_STORES
                .matcher(log)
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1)))
                .sum()
            / 4.0;
    assertThat(words).isPositive();
    assertThat(metric("h100", ptx, "l1tex__t_requests_pipe_lsu_mem_local_op_st.sum"))
        .isCloseTo(words, withinPercentage(5));
  }

  @Test
  void aLongLoopThatIsUnrolledWholeHasALoadAndASumForEachRound() {
    ptxas();
    double more =
        metric("h100", module("", SUM.formatted(32)), INSTRUCTIONS)
            - metric("h100", module("", SUM.formatted(16)), INSTRUCTIONS);
    assertThat(more).isBetween(2 * 16.0, 3 * 16.0);
  }

  @Test
  void codeForALaterChipIsReadInItsOwnEncoding() {
    ptxas();
    String forHopper = module("", SUM.formatted("n"));
    assertThat(metric("a100", forHopper, INSTRUCTIONS))
        .isCloseTo(
            metric("a100", forHopper.replace("sm_90", "sm_80"), INSTRUCTIONS),
            withinPercentage(10));
  }

  @Test
  void workForAResultInARegisterIsCounted() {
    String function =
        ".func (.reg .f32 r) g(.reg .f32 v) { mov.f32 r, v;"
            + each(40, "fma.rn.f32 r, r, r, v;")
            + "ret; }";
    assertThat(
            metric(
                "h100", module(function, "cvt.rn.f32.u32 f1, t; call (x), g, (f1);"), INSTRUCTIONS))
        .isBetween(45.0, 65.0);
  }

  private static Tool ptxas() {
    assumeTrue(Tool.find("ptxas").isPresent(), "needs ptxas");
    return Tool.find("ptxas").orElseThrow();
  }

  /** ptxas's line table tells instructions apart only if each has a line of its own. */
  private static String module(String functions, String body) {
    return MODULE.formatted(functions, body).replace(";", ";\n");
  }

  private static String each(int count, String text) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(at -> text.replace("#", Integer.toString(at)))
        .collect(Collectors.joining());
  }

  private static double metric(String chip, String ptx, String name) {
    try (Simulator gpu = Simulator.builder(chip).check(false).build()) {
      return gpu.loadPtx(ptx, "k.ptx")
          .kernel("k")
          .launch(LaunchConfig.of(1, 32), gpu.memory().malloc("data", 1 << 16), 400)
          .metric(name);
    }
  }
}
