package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds extrapolated time to the detailed mode, on rows that are made to mislead it. */
class SamplingTest {
  private static final int THREADS = 64;
  private static final int TABLE = 1 << 19;

  /**
   * Each thread adds up a row of a table, which starts and ends where two arrays say, to its word
   * of the output.
   */
  private static final String ROWS =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry rows(.param .u64 starts, .param .u64 lengths, .param .u64 table, .param .u64 out) {
        .reg .b32 %i, %t, %at, %n, %v, %sum;
        .reg .b64 %a, %out, %table;
        .reg .pred %p;
        mov.u32 %t, %tid.x; mov.u32 %i, %ctaid.x; mad.lo.u32 %i, %i, 64, %t;
        ld.param.u64 %a, [starts]; mad.wide.u32 %a, %i, 4, %a; ld.global.u32 %at, [%a];
        ld.param.u64 %a, [lengths]; mad.wide.u32 %a, %i, 4, %a; ld.global.u32 %n, [%a];
        ld.param.u64 %out, [out]; mad.wide.u32 %out, %i, 4, %out; ld.global.u32 %sum, [%out];
        ld.param.u64 %table, [table];
      NEXT:
        mad.wide.u32 %a, %at, 4, %table; ld.global.u32 %v, [%a]; add.u32 %sum, %sum, %v;
        add.u32 %at, %at, 32; and.b32 %at, %at, 524287;
        sub.u32 %n, %n, 1; setp.ne.u32 %p, %n, 0; @%p bra NEXT;
        st.global.u32 [%out], %sum;
        ret;
      }
      """;

  /** What happens to the rows in the later part of the grid, or in the later launches. */
  enum Change {
    NOTHING,
    UNEVEN,
    LONGER,
    ONE_GIANT,
    SCATTERED,
    OUT_OF_BOUNDS
  }

  private static Simulator.Builder chip() {
    return BothWays.chip().set("sm.maxBlocks", "8").check(false);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "OUT_OF_BOUNDS")
  void wavesAreExtrapolatedOnlyWhileTheyAreAlike(Change change) {
    BothWays both = BothWays.of(chip(), gpu -> run(gpu, 3000, change, 1, 0.6));
    // One warp's time depends on where and when it starts: by up to 7% in detailed mode too.
    both.requireTimeWithin(change == Change.ONE_GIANT ? 8 : 3);
    assertThat(both.timedShare()).isLessThan(0.9);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "OUT_OF_BOUNDS")
  void stepsAreExtrapolatedOnlyWhileTheyAreAlike(Change change) {
    BothWays both =
        BothWays.of(
            chip().set("sm.maxBlocks", "32").set("sm.count", "12"),
            gpu -> run(gpu, 1100, change, 9, 0.6));
    both.requireSameTime();
    assertThat(both.timedShare()).isLessThan(0.9);
    assertThat(both.sampled().get(5).nanos().orElseThrow())
        .isCloseTo(both.detailed().get(5).nanos().orElseThrow(), withinPercentage(5));
  }

  @Test
  void atomicsThatNoWarpWaitsForAreNotLostAmongTheUntimedWaves() {
    BothWays both =
        BothWays.of(
            Simulator.builder("h100").threads(1).check(false),
            gpu -> {
              Pointer total = gpu.memory().malloc("total", 4);
              gpu.load(Invocation.ROOT.resolve("corpus/walks/reduction.ptx"))
                  .kernel("atomic_by_thread")
                  .launch(
                      LaunchConfig.of(8192, 256),
                      total,
                      gpu.memory().malloc("in", 4 << 21),
                      1 << 21);
              return gpu.memory().download(total, 4);
            });

    assertThat(both.timedShare()).isLessThan(0.9);
    assertThat(both.sampled().get(0).nanos().orElseThrow())
        .isCloseTo(both.detailed().get(0).nanos().orElseThrow(), withinPercentage(10));
  }

  @Test
  void boundsAreCheckedInWavesThatAreNotTimed() {
    try (Simulator gpu = chip().build()) {
      assertThatThrownBy(() -> run(gpu, 3000, Change.OUT_OF_BOUNDS, 1, 0.6))
          .hasMessageContaining("block (1800,0,0)");
      assertThat(gpu.report().launches().get(0).timedShare().orElseThrow()).isLessThan(1);
    }
  }

  @Test
  void theReportDoesNotDependOnTheHostThreads() {
    try (Simulator one = chip().build();
        Simulator three = chip().threads(3).build()) {
      List.of(one, three).forEach(gpu -> run(gpu, 3000, Change.UNEVEN, 4, 0.5));
      assertThat(three.report().launches()).isEqualTo(one.report().launches());
    }
  }

  @Test
  void randomProgramsAreCountedAsTheTimerWouldIssueThem() {
    BothWays both =
        BothWays.of(
            chip().set("sm.count", "1").set("sm.maxBlocks", "2"),
            gpu ->
                LongStream.range(0, 10)
                    .mapToObj(
                        seed -> {
                          Pointer results =
                              gpu.memory()
                                  .upload("results", new int[480 * 40 * RandomProgram.VARIABLES]);
                          Pointer scratch =
                              gpu.memory()
                                  .upload("scratch", new int[480 * 40 * RandomProgram.SCRATCH]);
                          gpu.loadPtx(new RandomProgram(seed).ptx(), "random.ptx")
                              .kernel("random")
                              .launch(LaunchConfig.of(480, 40), results, scratch);
                          return gpu.memory()
                              .download(results, 4 * 480 * 40 * RandomProgram.VARIABLES);
                        })
                    .toList());
    both.requireSameTime();
    assertThat(both.timedShare()).isLessThan(0.9);
  }

  /**
   * Gives every launch new rows. The change sets in after a share of the grid, or of the launches
   * if there are several.
   */
  private static ByteBuffer run(
      Simulator gpu, int blocks, Change change, int launches, double share) {
    Random random = new Random(change.ordinal());
    int count = blocks * THREADS;
    Kernel kernel = gpu.loadPtx(ROWS, "rows.ptx").kernel("rows");
    Pointer table = gpu.memory().upload("table", random.ints(TABLE).toArray());
    Pointer out = gpu.memory().upload("out", new int[count]);
    Pointer starts = gpu.memory().malloc("starts", 4L * count);
    Pointer lengths = gpu.memory().malloc("lengths", 4L * count);
    for (int launch = 0; launch < launches; launch++) {
      int from =
          launches == 1 ? (int) (share * count) : launch >= (int) (share * launches) ? 0 : count;
      int[] at = new int[count];
      int[] length = new int[count];
      int warpStart = 0;
      for (int i = 0; i < count; i++) {
        boolean changed = i >= from;
        // Scattered warps make as many requests and sectors as the others, but miss in the caches.
        warpStart =
            i % 32 != 0
                ? warpStart
                : 32 * random.nextInt(changed && change == Change.SCATTERED ? TABLE / 32 : 64);
        at[i] = i == from && change == Change.OUT_OF_BOUNDS ? TABLE : warpStart + i % 32;
        length[i] =
            change == Change.UNEVEN
                ? 1 + random.nextInt(6)
                : changed && change == Change.LONGER
                    ? 9
                    : i == from && change == Change.ONE_GIANT ? 1000 : 5;
      }
      gpu.memory().poke(starts, BothWays.bytes(at));
      gpu.memory().poke(lengths, BothWays.bytes(length));
      kernel.launch(LaunchConfig.of(blocks, THREADS), starts, lengths, table, out);
    }
    return gpu.memory().download(out, 4 * count);
  }
}
