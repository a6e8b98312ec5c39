package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.Instruction;
import java.util.function.LongSupplier;

/**
 * Notices a launch that waits for something outside it in a loop that does not spin, because it
 * counts its tries or reads the clock. The signs are a loop that polls, and no block ending for a
 * long time. A wrong guess only lets other work go first.
 */
final class PollWatch {
  /**
   * A launch that changes nothing is looked at after so many instructions for each resident warp.
   * It waits if it still loads from the same addresses.
   */
  private static final long QUIET_INSTRUCTIONS = 1 << 13;

  /**
   * After so many, it waits even if it keeps storing, as a heartbeat does, or polls many addresses.
   */
  private static final long BUSY_INSTRUCTIONS = 1 << 21;

  private final boolean polls;
  private final LongSupplier lastLoads;
  private long loadsSeen;
  private long blocksSeen = -1;
  private double sinceBlockEnded;
  private double sinceChange;

  /** Takes what sums up the addresses from which the resident threads last loaded. */
  PollWatch(CompiledKernel kernel, LongSupplier lastLoads) {
    this.lastLoads = lastLoads;
    boolean anyPolls = false;
    for (CodeBlock block : kernel.blocks()) {
      anyPolls |= block.polls;
    }
    polls = anyPolls && canSeeOthers(kernel);
  }

  /** A kernel that only reads the clock or sleeps is a delay, and waits for nothing outside it. */
  private static boolean canSeeOthers(CompiledKernel kernel) {
    return kernel.sites().stream().map(AccessSite::site).anyMatch(PollWatch::rereads)
        || kernel.instructions().stream()
            .map(Instruction::opcode)
            .anyMatch(opcode -> opcode.equals("membar") || opcode.equals("fence"));
  }

  private static boolean rereads(Site site) {
    return site.operation() == Site.Operation.ATOMIC
        || (site.operation() == Site.Operation.LOAD
            && (site.ordering() != Site.Ordering.WEAK
                || site.cacheOperator() == Site.CacheOperator.CV
                || site.cacheOperator() == Site.CacheOperator.CG));
  }

  /** Takes what an epoch came to, and returns whether the launch should let other work run. */
  boolean waitsLong(
      long executed, long residentWarps, long unfinishedBlocks, boolean changedMemory) {
    if (!polls || residentWarps == 0 || unfinishedBlocks == 0) {
      return false;
    }
    double perWarp = (double) executed / (double) residentWarps;
    boolean blockEnded = unfinishedBlocks != blocksSeen;
    blocksSeen = unfinishedBlocks;
    sinceBlockEnded = blockEnded ? 0 : sinceBlockEnded + perWarp;
    sinceChange = blockEnded || changedMemory ? 0 : sinceChange + perWarp;
    boolean waits = sinceBlockEnded >= BUSY_INSTRUCTIONS;
    if (sinceChange >= QUIET_INSTRUCTIONS) {
      long loads = lastLoads.getAsLong();
      waits |= loads == loadsSeen;
      loadsSeen = loads;
      sinceChange = 0;
    }
    blocksSeen = waits ? -1 : blocksSeen;
    return waits;
  }
}
