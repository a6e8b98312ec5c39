package io.github.warpsim.plugins.cuda.internal;

import static io.github.warpsim.plugins.cuda.internal.OccupancyRules.roundUp;

import io.github.warpsim.core.Parameters;
import java.util.List;
import java.util.Map;

/** How an SM's registers are handed out: by block on the first GPUs, and by warp since Fermi. */
final class RegisterFile {
  private final int size;
  private final int maxPerBlock;
  private final int maxPerThread;
  private final int unit;
  private final int partitions;
  private final boolean byWarp;
  private final List<Integer> doubleUnitCounts;

  RegisterFile(Parameters parameters) {
    size = parameters.integer("sm.registers", 1, Integer.MAX_VALUE);
    maxPerBlock = parameters.integer("sm.maxRegistersPerBlock");
    maxPerThread = parameters.integer("sm.maxRegistersPerThread");
    unit = parameters.integer("sm.registerUnit", 1, 1 << 16);
    partitions = parameters.integer("sm.registerPartitions", 1, 64);
    byWarp = parameters.choice("sm.registersAllocatedBy", Map.of("warp", true, "block", false));
    doubleUnitCounts = parameters.integers("sm.registerUnitDoublesAt");
  }

  /** Returns how many blocks of the given warps, with the given registers a thread, fit. */
  int blocks(int warps, int registers) {
    if (registers > maxPerThread) {
      return 0;
    }
    long chargedWarps = roundUp(warps, partitions);
    if (!byWarp) {
      long perBlock = roundUp(32L * registers * chargedWarps, unit);
      return perBlock > maxPerBlock ? 0 : (int) (size / perBlock);
    }
    long perWarp =
        roundUp(32L * registers, doubleUnitCounts.contains(registers) ? 2L * unit : unit);
    // A warp's registers all come from one partition, so each partition wastes its remainder.
    long warpsThatFit = partitions * (size / partitions / perWarp);
    return perWarp * chargedWarps > maxPerBlock ? 0 : (int) (warpsThatFit / warps);
  }
}
