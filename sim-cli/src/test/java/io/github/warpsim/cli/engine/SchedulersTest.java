package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.ResidentWarp;
import io.github.warpsim.core.spi.SmInfo;
import io.github.warpsim.core.spi.WarpScheduler;
import io.github.warpsim.core.spi.WarpsimPlugin;
import io.github.warpsim.plugins.cuda.CudaPlugin;
import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plugin's scheduler on a real chip and real kernels. */
class SchedulersTest {
  private static final Metric STARTED = Metric.of("warpsim__test_warps_started");

  /** Each warp waits for the next one's flag, with an optional count of its tries. */
  private static final String CHAIN =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry chain(.param .u64 flags, .param .u32 step) {
        .reg .b32 %warp, %flag, %tries, %step;
        .reg .b64 %at;
        .reg .pred %p;
        ld.param.u64 %at, [flags];
        ld.param.u32 %step, [step];
        mov.u32 %warp, %tid.x;
        shr.u32 %warp, %warp, 5;
        mad.wide.u32 %at, %warp, 4, %at;
        mov.u32 %tries, 1;
      WAIT:
        add.u32 %tries, %tries, %step;
        ld.volatile.global.u32 %flag, [%at+4];
        setp.eq.u32 %p, %flag, 0;
        @%p bra WAIT;
        st.volatile.global.u32 [%at], %tries;
        ret;
      }
      """;

  /** Lets only the first warp run. */
  private record FirstOnly(SmInfo sm) implements WarpScheduler {
    @Override
    public long rank(ResidentWarp warp) {
      return 0;
    }

    @Override
    public boolean holds(ResidentWarp warp, long cycle) {
      return warp.slot() > 0;
    }

    @Override
    public void started(ResidentWarp warp, long cycle) {
      sm.count(STARTED, 1);
    }
  }

  private record Parts(List<Part<?>> parts) implements WarpsimPlugin {}

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aWarpThatWaitsForAHeldOneDoesNotHang(int step) {
    Parts plugin =
        new Parts(List.of(new Part<>(WarpScheduler.Factory.class, "first", FirstOnly::new)));
    Chip chip = Plugins.of(new CudaPlugin(), plugin).chip("h100").with("sm.scheduler", "first");
    try (Simulator gpu = Simulator.builder(chip).instructionLimit(1_000_000).build()) {
      Pointer flags = gpu.memory().upload("flags", new int[] {0, 0, 0, 0, 1});
      Kernel kernel = gpu.loadPtx(CHAIN, "chain.ptx").kernel("chain");
      kernel.setRegisters(16);
      LaunchReport launch = kernel.launch(LaunchConfig.of(1, 128), flags, step);

      assertThat(launch.completed()).isTrue();
      assertThat(gpu.memory().downloadInts(flags, 4)).doesNotContain(0);
      assertThat(launch.metric(STARTED.name())).isEqualTo(4);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void norDoesOneThatWaitsForAWarpBeyondTheLimitOnActiveOnes(int step) {
    try (Simulator gpu =
        Simulator.builder("h100")
            .set("sm.maxActiveWarps", "1")
            .instructionLimit(1_000_000)
            .build()) {
      Pointer flags = gpu.memory().upload("flags", new int[] {0, 0, 0, 0, 1});
      Kernel kernel = gpu.loadPtx(CHAIN, "chain.ptx").kernel("chain");
      kernel.setRegisters(16);
      assertThat(kernel.launch(LaunchConfig.of(1, 128), flags, step).completed()).isTrue();
      assertThat(gpu.memory().downloadInts(flags, 4)).doesNotContain(0);
    }
  }

  @Test
  void anUnknownSchedulerIsAnsweredWithTheKnownOnes() {
    Invocation show = Invocation.of("arch", "show", "ascend", "--set", "sm.scheduler=gto");
    assertThat(show.status()).isEqualTo(2);
    assertThat(show.err()).contains("greedy-then-oldest, oldest-first, round-robin");
  }
}
