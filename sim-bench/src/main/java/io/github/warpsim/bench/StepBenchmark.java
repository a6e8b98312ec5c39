package io.github.warpsim.bench;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Mode;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** One warp of a time step on a square of words, in tiles of 16 by 16, executed with no timer. */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up
public class StepBenchmark extends Defaults {
  private static final int SIDE = 512;
  private static final int TILE = 16;
  private static final int WARPS = SIDE * SIDE / 32;

  private static final String PTX =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry step(.param .u64 in, .param .u64 out) {
        .reg .b32 %r<12>, %v, %w;
        .reg .b64 %in, %out, %from, %to;
        .reg .pred %p;
        ld.param.u64 %in, [in]; ld.param.u64 %out, [out];
        mov.u32 %r0, %tid.x; mov.u32 %r1, %ctaid.x; mad.lo.u32 %r2, %r1, 16, %r0;
        mov.u32 %r3, %tid.y; mov.u32 %r4, %ctaid.y; mad.lo.u32 %r5, %r4, 16, %r3;
        sub.u32 %r6, %r5, 1; setp.ge.u32 %p, %r6, 510; @%p ret;
        mad.lo.u32 %r7, %r5, 512, %r2;
        mad.wide.u32 %from, %r7, 4, %in; mad.wide.u32 %to, %r7, 4, %out;
        ld.global.u32 %v, [%from];
        BODY
        ret;
      }
      """;

  private static final Map<String, String> BODIES =
      Map.of(
          "stencil",
          "ld.global.u32 %r8, [%from+-2048]; ld.global.u32 %r9, [%from+2048]; add.u32 %w, %r8, %r9;"
              + " add.u32 %w, %w, %v; st.global.u32 [%to], %w;",
          "in-place",
          "ld.global.u32 %w, [%to]; add.u32 %w, %w, %v; st.global.u32 [%to], %w;",
          "scatter",
          "mad.wide.u32 %out, %v, 4, %out; red.global.add.u32 [%out], %r7;",
          "shuffle",
          "shfl.sync.bfly.b32 %w, %v, 1, 31, -1; add.u32 %v, %v, %w;".repeat(5)
              + "st.global.u32 [%to], %v;");

  @Param({"stencil", "in-place", "scatter", "shuffle"})
  public String work;

  private Simulator gpu;
  private Kernel kernel;
  private Pointer in;
  private Pointer out;

  @Setup
  public void load() {
    gpu =
        Simulator.builder("h100")
            .mode(Mode.FUNCTIONAL)
            .shortCuts(false)
            .check(false)
            .threads(1)
            .build();
    kernel =
        gpu.loadPtx(PTX.replace("BODY", Objects.requireNonNull(BODIES.get(work))), "step.ptx")
            .kernel("step");
    kernel.setRegisters(32);
    in = gpu.memory().upload("in", new Random(1).ints(SIDE * SIDE, 0, SIDE * SIDE).toArray());
    out = gpu.memory().upload("out", new int[SIDE * SIDE]);
  }

  @TearDown
  public void close() {
    gpu.close();
  }

  @Benchmark
  @OperationsPerInvocation(WARPS)
  public long execute() {
    LaunchConfig shape =
        LaunchConfig.of(new Dim3(SIDE / TILE, SIDE / TILE, 1), new Dim3(TILE, TILE, 1));
    return kernel.launch(shape, in, out).warpInstructions();
  }
}
