package org.example;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import org.junit.jupiter.api.Test;

/** Runs a kernel as a project that depends on the published artifacts would. */
class SimulatorTest {
  private static final String NUMBER_THREADS =
      """
      .version 8.0
      .target sm_80
      .address_size 64
      .visible .entry number(.param .u64 out) {
        .reg .b32 %r<2>;
        .reg .b64 %rd<3>;
        ld.param.u64 %rd1, [out];
        mov.u32 %r1, %tid.x;
        mad.wide.u32 %rd2, %r1, 4, %rd1;
        st.global.u32 [%rd2], %r1;
        ret;
      }
      """;

  @Test
  void aKernelGivesItsResultsAndCounters() {
    try (Simulator gpu = Simulator.builder("h100").build()) {
      Pointer out = gpu.memory().malloc("out", 128);
      LaunchReport launch =
          gpu.loadPtx(NUMBER_THREADS, "number.ptx")
              .kernel("number")
              .launch(LaunchConfig.of(1, 32), out);

      assertArrayEquals(new int[] {0, 1, 2}, gpu.memory().downloadInts(out, 3));
      assertEquals(4, launch.metric("l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"));
    }
  }
}
