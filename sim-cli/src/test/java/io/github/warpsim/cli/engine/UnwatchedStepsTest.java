package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.Mode;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Atomics and shuffles take a shorter way while nothing watches them, with the same results. */
class UnwatchedStepsTest {
  private static final int BLOCKS = 6;
  private static final int THREADS = 80;
  private static final int WORDS = 64 + BLOCKS * THREADS;

  private static final List<String> UPDATES =
      List.of(
          "add.u32", "add.f32", "min.s32", "max.u32", "inc.u32", "xor.b32", "exch.b32", "cas.b32");

  /** Each thread draws a cell for each step, so lanes collide, and sums up all that it is given. */
  private static final String KERNEL =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry steps(.param .u64 data) {
        .reg .b32 %%own, %%sum, %%cell, %%at, %%small, %%got, %%unused;
        .reg .b64 %%data, %%address;
        .reg .pred %%p;
        .shared .align 4 .b8 cells[256];
        ld.param.u64 %%data, [data];
        mov.u32 %%own, %%tid.x; mov.u32 %%sum, %%ctaid.x; mad.lo.u32 %%own, %%sum, 80, %%own;
        mov.u32 %%sum, %%own;
        %s
        mad.wide.u32 %%address, %%own, 4, %%data;
        st.global.u32 [%%address+256], %%sum;
        ret;
      }
      """;

  private static final String DRAW =
      """
      mad.lo.u32 %sum, %sum, 1664525, 1013904223; shr.u32 %cell, %sum, 26; bfe.u32 %small, %sum, 20, 2;
      mov.u32 %at, cells; mad.lo.u32 %at, %cell, 4, %at; mad.wide.u32 %address, %cell, 4, %data;
      """;

  @Test
  void resultsAreThoseOfAWatchedLaunch() {
    Simulator.Builder chip = BothWays.chip().mode(Mode.FUNCTIONAL).check(false);
    try (Simulator unwatched = chip.build();
        Simulator watched = chip.watch((launch, findings) -> new Observer() {}).build()) {
      for (int seed = 0; seed < 12; seed++) {
        String ptx = KERNEL.formatted(steps(new Random(seed)));
        assertThat(results(unwatched, ptx)).as(ptx).isEqualTo(results(watched, ptx));
      }
    }
  }

  private static String steps(Random random) {
    StringBuilder text = new StringBuilder();
    for (int step = 0; step < 8; step++) {
      String update = UPDATES.get(random.nextInt(UPDATES.size()));
      String operands = update.startsWith("cas") ? "%small, %cell;" : "%small;";
      text.append(DRAW)
          .append(
              switch (random.nextInt(5)) {
                case 0 -> "atom.shared." + update + " %got, [%at], " + operands;
                case 1 ->
                    "atom.shared."
                        + update
                        + " %unused, [%at], "
                        + operands
                        + " ld.shared.u32 %got, [%at];";
                case 2 ->
                    "atom.global."
                        + update
                        + " %unused, [%address], "
                        + operands
                        + " ld.global.u32 %got, [%address];";
                default -> shuffle(random);
              })
          .append(" add.u32 %sum, %sum, %got;\n");
    }
    return text.toString();
  }

  private static String shuffle(Random random) {
    String direction = List.of("up", "down", "bfly", "idx").get(random.nextInt(4));
    int bounds =
        random.nextBoolean() ? 31 : (32 - (1 << random.nextInt(6)) << 8) + random.nextInt(32);
    return "shfl.sync.%s.b32 %%sum|%%p, %%sum, %s, %s, -1; mov.u32 %%got, %%own;"
        .formatted(direction, random.nextInt(40), bounds);
  }

  private static ByteBuffer results(Simulator gpu, String ptx) {
    Pointer data = gpu.memory().upload("data", new int[WORDS]);
    Kernel kernel = gpu.loadPtx(ptx, "steps.ptx").kernel("steps");
    kernel.setRegisters(32);
    assertThat(kernel.launch(LaunchConfig.of(BLOCKS, THREADS), data).completed()).isTrue();
    return gpu.memory().download(data, 4 * WORDS);
  }
}
