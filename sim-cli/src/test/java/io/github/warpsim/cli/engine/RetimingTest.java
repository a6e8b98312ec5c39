package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.core.Mode;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds timed savings to the time of the cured kernel, and to leaving the device as it was. */
class RetimingTest {
  private static final int BLOCKS = 400;
  private static final int THREADS = 256;
  private static final int COUNT = BLOCKS * THREADS;

  /**
   * Each thread reads a shared tile 32 times, at a stride in bytes, and adds one to its word of the
   * counts.
   */
  private static final String STRIDED =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry strided(.param .u64 counts, .param .u32 stride) {
        .shared .align 4 .b8 tile[4096];
        .reg .b32 %i, %at, %n, %v, %count, %stride;
        .reg .b64 %a;
        .reg .pred %p;
        mov.u32 %i, %ctaid.x; mov.u32 %n, %tid.x; mad.lo.u32 %i, %i, 256, %n;
        ld.param.u64 %a, [counts]; mad.wide.u32 %a, %i, 4, %a; ld.global.u32 %count, [%a];
        ld.param.u32 %stride, [stride]; mov.u32 %at, tile; mov.u32 %n, %laneid; mad.lo.u32 %at, %n, %stride, %at;
        mov.u32 %n, FIRST;
      NEXT:
        ld.volatile.shared.u32 %v, [%at]; add.u32 %count, %count, %v;
        add.u32 %n, %n, 1; setp.lt.u32 %p, %n, 32; @%p bra NEXT;
        add.u32 %count, %count, 1; st.global.u32 [%a], %count;
        ret;
      }
      """;

  private static final String PLAIN = STRIDED.replace("FIRST", "0");

  private static Simulator.Builder chip() {
    return BothWays.chip().set("l2.size", "4MiB").check(false);
  }

  @Test
  void aTimedSavingIsWhatTheCureGains() {
    Report conflicting = run(chip(), PLAIN, 128, 1);
    Report cured = run(chip(), PLAIN, 4, 1);

    ReportedFinding advice = conflict(conflicting);
    assertThat(advice.savingTimed()).contains(true);
    assertThat(advice.savedNanos())
        .isCloseTo(nanos(conflicting) - nanos(cured), withinPercentage(5));
  }

  @Test
  void laterLaunchesShareTheAnswerAndFindTheCachesAsTheyWereLeft() {
    Report once = run(chip(), PLAIN, 32, 1);
    Report thrice = run(chip().mode(Mode.DETAILED), PLAIN, 32, 3);

    assertThat(conflict(thrice).savingTimed()).contains(true);
    assertThat(conflict(thrice).savedNanos())
        .isCloseTo(3 * conflict(once).savedNanos(), withinPercentage(5));
    assertThat(thrice.launches().stream().map(launch -> launch.metric("dram__bytes_read.sum")))
        .containsExactly(4.0 * COUNT, 0.0, 0.0);
  }

  @Test
  void aLaunchThatIsSteeredByWhatItWritesGetsABound() {
    Report report = run(chip(), STRIDED.replace("FIRST", "%count"), 128, 1);

    assertThat(conflict(report).savingTimed()).isEmpty();
    assertThat(conflict(report).savedNanos()).isBetween(nanos(report) / 2, nanos(report));
  }

  @Test
  void theSavingDoesNotDependOnTheHostThreads() {
    assertThat(run(chip().threads(3), PLAIN, 32, 1).findings())
        .isEqualTo(run(chip(), PLAIN, 32, 1).findings());
  }

  /** Also requires that each launch has added one to every count, and no more. */
  private static Report run(Simulator.Builder builder, String ptx, int stride, int launches) {
    try (Simulator gpu = builder.build()) {
      Kernel kernel = gpu.loadPtx(ptx, "strided.ptx").kernel("strided");
      Pointer counts = gpu.memory().malloc("counts", 4L * COUNT);
      for (int launch = 0; launch < launches; launch++) {
        kernel.launch(LaunchConfig.of(BLOCKS, THREADS), counts, stride);
      }
      Report report = gpu.report();
      assertThat(gpu.memory().download(counts, 4 * COUNT))
          .isEqualTo(BothWays.bytes(IntStream.generate(() -> launches).limit(COUNT).toArray()));
      return report;
    }
  }

  private static ReportedFinding conflict(Report report) {
    return report.findings().stream()
        .filter(found -> found.kind().equals("bank-conflict"))
        .findFirst()
        .orElseThrow();
  }

  private static double nanos(Report report) {
    return report.launches().get(0).nanos().orElseThrow();
  }
}
