package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Simulator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What an instruction's operands add to its time in one warp, against the differences in
 * corpus/recorded/h100-operand-costs.jsonl.
 */
class OperandCostsTest {
  private static final int ROUNDS = 200;

  /**
   * A chain through {@code r}, which stays 0. Each lane has {@code x}, and {@code f} has its bits.
   */
  private static final String LOOP =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry k(.param .u64 out, .param .u32 mask, .param .u32 bits, .param .u32 zero) {
        .reg .b32 i, x, r, z, at; .reg .f32 f; .reg .b64 o; .reg .pred p;
        .shared .align 4 .b8 s[128];
        ld.param.u64 o, [out]; ld.param.u32 z, [zero];
        ld.param.u32 x, [mask]; mov.u32 r, %%tid.x; and.b32 x, x, r;
        ld.param.u32 r, [bits]; or.b32 x, x, r;
        mov.u32 at, s; mov.u32 r, 0; mov.u32 i, 0;
      AGAIN:
        .pragma "nounroll";
        or.b32 r, r, x; mov.b32 f, r;
        %s
        and.b32 r, r, z;
        add.u32 i, i, 1; setp.lt.u32 p, i, %d;
        @p bra AGAIN;
        st.global.u32 [o], r;
        ret;
      }
      """;

  private static final int ONE = 0x3F80_0000;

  @ParameterizedTest
  @CsvSource({"7, 77", "31, 341"})
  void matchTakesLongerForEachDistinctValue(int laneMask, double more) {
    String match = "match.any.sync.b32 r, r, -1;";
    assertThat(cycles(match, laneMask, 0) - cycles(match, 0, 0))
        .isCloseTo(more, withinPercentage(10));
  }

  @ParameterizedTest
  @CsvSource({"0x00000000, 226", "0x00000100, 486", "0x7F800000, 252"})
  void divisionHasASlowPathForRareOperands(int dividend, double more) {
    String divide = "div.rn.f32 f, f, 0f40400000; mov.b32 r, f;";
    assertThat(cycles(divide, 0, dividend) - cycles(divide, 0, ONE))
        .isCloseTo(more, withinPercentage(15));
  }

  @ParameterizedTest
  @CsvSource({"3, 665", "0, 2945"})
  void aFloatAtomicOnSharedMemoryIsRetriedForEachLaneOfAnAddress(int laneMask, double more) {
    String add =
        "{ .reg .b32 a; mad.lo.u32 a, r, 4, at; atom.shared.add.f32 f, [a], 0f3F800000; mov.b32 r, f; }";
    assertThat(cycles(add, laneMask, 0) - cycles(add, 31, 0)).isCloseTo(more, withinPercentage(10));
  }

  @ParameterizedTest
  @CsvSource({"fence.acq_rel.gpu;, 660", "fence.sc.gpu;, 660"})
  void aFenceOfTheDeviceIsARoundTrip(String fence, double more) {
    String store = "st.volatile.global.u32 [o], r;";
    assertThat(cycles(store + fence, 0, 0) - cycles(store, 0, 0))
        .isCloseTo(more, withinPercentage(15));
  }

  private static double cycles(String body, int laneMask, int bits) {
    try (Simulator gpu = Simulator.builder("h100").check(false).build()) {
      Kernel kernel = gpu.loadPtx(LOOP.formatted(body, ROUNDS), "k.ptx").kernel("k");
      return kernel
              .launch(
                  LaunchConfig.of(1, 32), gpu.memory().upload("out", new int[1]), laneMask, bits, 0)
              .metric("sm__cycles_active.max")
          / ROUNDS;
    }
  }
}
