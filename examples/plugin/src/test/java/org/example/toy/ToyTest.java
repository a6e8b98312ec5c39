package org.example.toy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.testkit.ArchitectureContract;
import org.junit.jupiter.api.Test;

class ToyTest extends ArchitectureContract {
  /** Each thread loads from `lines` successive lines, four times round, and stores sum / sum. */
  private static final String LOOP =
      """
      .version 7.0
      .target sm_50
      .address_size 64
      .visible .entry loop(.param .u64 data, .param .u32 lines) {
        .reg .b64 %data, %at;
        .reg .b32 %lines, %i, %line, %end;
        .reg .f32 %sum, %value;
        .reg .pred %more;
        ld.param.u64 %data, [data];
        ld.param.u32 %lines, [lines];
        mul.lo.u32 %end, %lines, 4;
        mov.u32 %i, 0;
        mov.f32 %sum, 0f00000000;
      next:
        rem.u32 %line, %i, %lines;
        mad.wide.u32 %at, %line, 128, %data;
        ld.global.f32 %value, [%at];
        add.f32 %sum, %sum, %value;
        add.u32 %i, %i, 1;
        setp.lt.u32 %more, %i, %end;
        @%more bra next;
        div.rn.f32 %sum, %sum, %sum;
        st.global.f32 [%data], %sum;
        ret;
      }
      """;

  @Override
  protected Chip chip() {
    return Plugins.load().chip("toy");
  }

  @Test
  void mruKeepsPartOfALoopThatLruLosesWhole() {
    String hits = "warpsim__toy_line_hits";
    assertEquals(
        0,
        loop(Simulator.builder("toy").set("cache.replacement", "lru"))
            .launches()
            .get(0)
            .metric(hits));
    assertTrue(loop(Simulator.builder("toy")).launches().get(0).metric(hits) > 128);
  }

  @Test
  void thePolicyAndTheCheckWorkOnAnotherPluginsChip() {
    Report report = loop(Simulator.builder("h100").set("l1.replacement", "mru").check(true));
    assertTrue(report.findings().stream().anyMatch(finding -> finding.kind().equals("nan-stored")));
  }

  /** Goes round twice as many lines as the toy's cache has. They hold zeros, so it stores 0 / 0. */
  private static Report loop(Simulator.Builder builder) {
    try (Simulator device = builder.build()) {
      Pointer data = device.memory().upload("data", new float[256 * 32]);
      device.loadPtx(LOOP, "loop.ptx").kernel("loop").launch(LaunchConfig.of(1, 1), data, 256);
      return device.report();
    }
  }
}
