package io.github.warpsim.cli.ascend;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BarrierTest {
  private static final String PTX =
      """
      .version 8.0
      .target sm_80
      .address_size 64
      .visible .entry k(.param .u64 cycles) {
        .reg .b32 %block, %start, %end; .reg .b64 %a;
        ld.param.u64 %a, [cycles]; mov.u32 %block, %ctaid.x; mad.wide.u32 %a, %block, 4, %a;
        mov.u32 %start, %clock;
        st.global.u32 [%a], %start;
        bar.sync 0;
        mov.u32 %end, %clock;
        sub.u32 %end, %end, %start;
        st.global.u32 [%a], %end;
        ret;
      }
      """;

  @ParameterizedTest
  @ValueSource(ints = {1000, 5000})
  void aBarrierWaitsForStoresToDrainOnEveryCore(int drain) {
    try (Simulator chip =
        Simulator.builder("ascend").set("dcache.storeDrainCycles", "" + drain).build()) {
      Pointer cycles = chip.memory().malloc("cycles", 4 * Integer.BYTES);
      chip.loadPtx(PTX, "k.ptx").kernel("k").launch(LaunchConfig.of(4, 32), cycles);
      for (int taken : chip.memory().downloadInts(cycles, 4)) {
        assertThat(taken).isBetween(drain, drain + 500);
      }
    }
  }
}
