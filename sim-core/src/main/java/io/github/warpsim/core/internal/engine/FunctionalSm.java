package io.github.warpsim.core.internal.engine;

import io.github.warpsim.core.internal.exec.Block;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Sm;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.exec.Warp;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs an SM with no model of time. Each block in turn runs until it ends, waits or has used its
 * share of the epoch, so its registers stay in the host's cache.
 */
final class FunctionalSm extends Sm {
  /** What an epoch counts as on the clocks that kernels can read. */
  static final int EPOCH_CYCLES = 1 << 16;

  /** The instructions that a warp runs before the next one has a turn. */
  private static final int TURN = 1024;

  /** The instructions that a block runs in an epoch, for each of its warps. */
  private static final int QUOTA = 4096;

  private final @Nullable SplittableRandom shuffle;

  FunctionalSm(SmState state, int places, @Nullable SplittableRandom shuffle) {
    super(state, places);
    this.shuffle = shuffle;
  }

  @Override
  protected void arrive(int slot, long index, double cycle) {
    startBlock(slot, index);
  }

  @Override
  protected void run(long endCycle) {
    state.cycle = Math.max(state.cycle, endCycle - EPOCH_CYCLES);
    int first = shuffle == null ? 0 : shuffle.nextInt(blocks.length);
    for (int i = 0; i < blocks.length; i++) {
      Block block = blocks[(first + i) % blocks.length];
      if (block != null && block.liveWarps() > 0) {
        run(block);
        if (block.liveWarps() == 0) {
          retire(block.slot(), 0);
        }
      }
    }
  }

  private void run(Block block) {
    Warp[] warps = block.warps;
    long quota = state.instructions + (long) QUOTA * warps.length;
    boolean busy = true;
    while (busy && block.liveWarps() > 0 && state.instructions < quota) {
      busy = false;
      int first = shuffle == null ? 0 : shuffle.nextInt(warps.length);
      for (int i = first; i < first + warps.length; i++) {
        busy |= takeTurn(warps[i < warps.length ? i : i - warps.length]);
      }
    }
  }

  /** Returns whether the warp did anything but spin. */
  private boolean takeTurn(Warp warp) {
    long end = state.instructions + (shuffle == null ? TURN : 1 + shuffle.nextInt(TURN / 8));
    boolean busy = false;
    for (Path path = warp.runBody(); path != null; path = warp.runBody()) {
      state.cycle += path.block.size + warp.stallCycles;
      warp.stallCycles = 0;
      boolean spinning = path.spin.spinning();

      busy |= !spinning;
      warp.finishBlock(path);
      if (state.instructions >= end || (spinning && path.spin.spinsAt(path.block))) {
        break;
      }
    }
    return busy;
  }
}
