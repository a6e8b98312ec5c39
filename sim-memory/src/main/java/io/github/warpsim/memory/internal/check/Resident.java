package io.github.warpsim.memory.internal.check;

import io.github.warpsim.memory.internal.space.ByteSet;
import java.util.Arrays;

/** All that is kept for one of an SM's places for a block, and reused for the next block there. */
final class Resident {
  final BlockOrder order;
  final Shadow shared;
  final ByteSet sharedWritten;
  final Signals sharedSignals = new Signals();

  /** For each warp and each byte of its stacks, the lanes that have written it. */
  private final int[][] localWritten;

  Resident(Census census, int sharedEnd) {
    order = new BlockOrder(census.stamps, census.layout, census.warpsPerBlock);
    shared = new Shadow(census, 0, sharedEnd, true);
    sharedWritten = new ByteSet(sharedEnd);
    localWritten = new int[census.warpsPerBlock][0];
  }

  void start(BlockHistory history) {
    order.start(history);
    shared.settle();
    sharedWritten.clear();
    sharedSignals.clear();
    for (int[] written : localWritten) {
      Arrays.fill(written, 0);
    }
  }

  /** Returns a warp's record of its stacks, with room for the offsets below {@code end}. */
  int[] localWritten(int warp, int end) {
    if (localWritten[warp].length < end) {
      localWritten[warp] = Arrays.copyOf(localWritten[warp], end + end / 2);
    }
    return localWritten[warp];
  }
}
