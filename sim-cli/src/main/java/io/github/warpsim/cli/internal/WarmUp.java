package io.github.warpsim.cli.internal;

import io.github.warpsim.core.Mode;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Simulator;

/**
 * Runs a tiny kernel on a device of its own. Most of a start is loading and linking classes, and
 * this has a second core do that for the simulator while the first reads the command line.
 */
public final class WarmUp implements Runnable {
  private static final String PTX =
      """
      .version 8.0
      .target sm_90
      .entry k(.param .u64 data) {
        .reg .b32 %x; .reg .b64 %a; .reg .pred %p;
        .loc 1 1 1
        ld.param.u64 %a, [data]; mov.u32 %x, %tid.x; setp.gt.u32 %p, %x, 0; @%p bra done;
        mad.wide.u32 %a, %x, 4, %a; ld.global.u32 %x, [%a]; st.global.u32 [%a], %x;
      done:
        ret;
      }
      """;

  /** Starts it in the background, if the command is one that simulates. */
  public static void startFor(String... args) {
    boolean simulates = args.length > 0 && (args[0].equals("run") || args[0].equals("exec"));
    if (simulates && Runtime.getRuntime().availableProcessors() > 1) {
      Thread thread = new Thread(new WarmUp(), "warpsim-warm-up");
      thread.setDaemon(true);
      // If it fails, so does the command, which then says why.
      thread.setUncaughtExceptionHandler((failed, cause) -> {});
      thread.start();
    }
  }

  @Override
  public void run() {
    try (Simulator gpu =
        Simulator.builder(ChipOptions.DEFAULT_ARCHITECTURE)
            .mode(Mode.FUNCTIONAL)
            .threads(1)
            .build()) {
      Kernel kernel = gpu.loadPtx(PTX, "warm-up.ptx").kernel("k");
      kernel.setRegisters(16);
      kernel.launch(LaunchConfig.of(1, 2), gpu.memory().malloc("data", Integer.BYTES));
      gpu.synchronize();
    }
  }
}
