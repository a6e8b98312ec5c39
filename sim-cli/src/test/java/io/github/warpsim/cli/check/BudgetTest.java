package io.github.warpsim.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.cli.internal.text.Coverage;
import io.github.warpsim.core.Mode;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The checks that run by default, and their budget. */
class BudgetTest {
  /** Each thread counts to {@code rounds}, and then stores to its element. The last reads first. */
  private static final String PTX =
      """
      .version 8.0
      .target sm_80
      .address_size 64
      .visible .entry fill(.param .u64 out, .param .u32 rounds) {
        .reg .b32 %r<4>; .reg .b64 %a<2>; .reg .pred %p;
        .shared .align 4 .b32 tile[1024];
        ld.param.u64 %a0, [out]; ld.param.u32 %r0, [rounds];
        mov.u32 %r1, %tid.x; mov.u32 %r2, tile; mad.lo.u32 %r2, %r1, 4, %r2;
        st.shared.u32 [%r2], %r1;
      LOOP:
        ld.shared.u32 %r3, [%r2]; sub.u32 %r0, %r0, 1; setp.gt.s32 %p, %r0, 0; @%p bra LOOP;
        mov.u32 %r0, %ctaid.x; mad.lo.u32 %r1, %r0, 256, %r1; mad.wide.u32 %a1, %r1, 4, %a0;
        st.global.u32 [%a1], %r3;
        ret;
      }
      .visible .entry bump(.param .u64 cell) {
        .reg .b32 %r; .reg .b64 %a;
        ld.param.u64 %a, [cell]; ld.global.u32 %r, [%a]; add.u32 %r, %r, 1; st.global.u32 [%a], %r;
        ret;
      }
      """;

  private static final int BLOCKS = 1024;

  @TempDir Path folder;

  @Test
  void aSmallLaunchIsCheckedWholeUnlessTheChecksAreOff() {
    Report byDefault = bumps(Simulator.builder("h100"), 64, 1);
    Report off = bumps(Simulator.builder("h100").check(false), 64, 1);

    assertThat(byDefault.findings()).extracting(ReportedFinding::kind).contains("global-race");
    assertThat(byDefault.launches().get(0).checkedInstructions()).contains(10L);
    assertThat(off.hasErrors()).isFalse();
    assertThat(off.launches().get(0).checkedInstructions()).contains(0L);
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void aLargeLaunchIsSampledAndWhatItWroteUncheckedIsNoFault(Mode mode) {
    Simulator.Builder builder = Simulator.builder("h100").set("sm.count", "16").mode(mode);
    Report sampled = fillAndReadTheLast(builder.threads(2));
    Report off = fillAndReadTheLast(builder.check(false).threads(1));

    LaunchReport launch = sampled.launches().get(0);
    assertThat(launch.checkedInstructions().orElseThrow()).isBetween(250_000L, 500_000L);
    assertThat(launch.warpInstructions()).isGreaterThan(2_000_000);
    assertThat(launch.metrics()).isEqualTo(off.launches().get(0).metrics());
    assertThat(sampled.hasErrors()).isFalse();
    assertThat(new Coverage(true, List.of(), Optional.empty(), 0).verdict(sampled))
        .contains("beyond the budget", "1 of 2 launches whole");
  }

  /** Both launches have 390,000 warp instructions, of which a third may be products. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mov.b32 %a, %b | true",
        "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%a, %b}, {%z}, {%z}, {%a, %b} | false"
      })
  void productsMakeALaunchLarger(String instruction, boolean whole) {
    String ptx =
        """
        .version 8.0
        .target sm_80
        .visible .entry products() {
          .reg .b32 %a, %b, %z;
          mov.b32 %a, 0; mov.b32 %b, 0; mov.b32 %z, 0;
          BODY
          ret;
        }
        """
            .replace("BODY", (instruction + "; add.u32 %a, %a, 1; add.u32 %b, %b, 1;").repeat(20));
    try (Simulator gpu = Simulator.builder("h100").mode(Mode.FUNCTIONAL).build()) {
      LaunchReport launch =
          gpu.loadPtx(ptx, "products.ptx").kernel("products").launch(LaunchConfig.of(6100, 32));
      assertThat(launch.uncheckedInstructions() == 0).isEqualTo(whole);
    }
  }

  @Test
  void ofManyLaunchesTheFirstAreCheckedAndThenAFew() {
    Report report = bumps(Simulator.builder("h100").mode(Mode.FUNCTIONAL), 1, 1400);

    assertThat(report.launches().subList(0, 990))
        .allMatch(launch -> launch.uncheckedInstructions() == 0);
    assertThat(report.launches().subList(1100, 1400))
        .filteredOn(launch -> launch.uncheckedInstructions() == 0)
        .hasSizeBetween(3, 6);
  }

  @Test
  void aComparisonDoesNotTakeAnUncheckedReportForACleanOne() {
    Path before = folder.resolve("before.json");
    Path after = folder.resolve("after.json");
    bumps(Simulator.builder("h100"), 64, 1).write(before);
    bumps(Simulator.builder("h100").check(false), 64, 1).write(after);

    Invocation run = Invocation.of("compare", before, after, "--fail-if", "new-findings");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("Not checked whole").doesNotContain("Gone");
  }

  private static Report bumps(Simulator.Builder builder, int threads, int launches) {
    try (Simulator gpu = builder.build()) {
      Kernel bump = kernel(gpu, "bump");
      Pointer cell = gpu.memory().upload("cell", new int[1]);
      for (int i = 0; i < launches; i++) {
        bump.launch(LaunchConfig.of(1, threads), cell);
      }
      return gpu.report();
    }
  }

  private static Report fillAndReadTheLast(Simulator.Builder builder) {
    try (Simulator gpu = builder.build()) {
      Pointer out = gpu.memory().malloc("out", 1024L * BLOCKS);
      kernel(gpu, "fill").launch(LaunchConfig.of(BLOCKS, 256), out, 64);
      kernel(gpu, "bump").launch(LaunchConfig.of(1, 1), out.plus(1024L * BLOCKS - 4));
      return gpu.report();
    }
  }

  private static Kernel kernel(Simulator gpu, String name) {
    Kernel kernel = gpu.loadPtx(PTX, "budget.ptx").kernel(name);
    kernel.setRegisters(32);
    return kernel;
  }
}
