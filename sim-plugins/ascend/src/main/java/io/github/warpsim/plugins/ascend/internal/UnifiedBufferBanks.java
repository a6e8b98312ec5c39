package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.memory.BankModel;
import io.github.warpsim.memory.Lanes;

/**
 * The Unified Buffer has 16 banks, 32 bytes wide, in 8 groups that each serve one row at a time
 * from each of four 8-byte sub-banks. That acts as 32 slots of 8 bytes: an instruction takes as
 * many passes as the most distinct words that it wants from one slot.
 */
public final class UnifiedBufferBanks implements BankModel {
  @Override
  public int passes(Lanes lanes) {
    return WholeLines.instructions(lanes.bytes())
        * lanes.deepestBank(lanes.mask(), banks(), bankBytes(), bankBytes());
  }

  @Override
  public int idealPasses(Lanes lanes) {
    return WholeLines.instructions(lanes.bytes());
  }

  @Override
  public int banks() {
    return 32;
  }

  @Override
  public int bankBytes() {
    return WholeLines.WIDEST;
  }
}
