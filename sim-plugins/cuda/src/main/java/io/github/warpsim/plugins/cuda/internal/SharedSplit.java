package io.github.warpsim.plugins.cuda.internal;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.CacheConfig;
import io.github.warpsim.core.Parameters;
import java.util.List;
import java.util.Map;

/** How much of the on-chip array is shared memory for a launch; the rest is L1. */
final class SharedSplit {
  private final List<Integer> sizes;
  private final boolean carvesOut;
  private final int unit;
  private final int reserved;
  private final int maxPerBlock;
  private final int headroom;
  private final int headroomUpTo;

  SharedSplit(Parameters parameters) {
    sizes = parameters.integers("shared.sizes").stream().sorted().distinct().toList();
    if (sizes.isEmpty()) {
      throw parameters.invalid("shared.sizes", "it must list at least one size");
    }
    carvesOut = parameters.choice("shared.split", Map.of("carve-out", true, "preference", false));
    unit = parameters.integer("shared.unit", 1, 1 << 20);
    reserved = parameters.integer("shared.reserved");
    maxPerBlock = parameters.integer("shared.maxPerBlock");
    headroom = parameters.integer("shared.headroom", 1, 32);
    headroomUpTo = parameters.integer("shared.headroomUpTo");
  }

  /**
   * Returns the SM's shared memory.
   *
   * @param otherwise the blocks that the SM's other resources allow
   */
  int sharedBytes(BlockResources block, int otherwise, int maxBlocks) {
    long perBlock = allocated(block);
    if (!carvesOut) {
      int preferred = preferred(block.cacheConfig());
      return perBlock > preferred ? largest() : preferred;
    }
    int percent = carveoutPercent(block);
    if (percent >= 0) {
      return atLeast(Math.max(perBlock, (long) largest() * percent / 100));
    }
    // The driver's own choice, as Nsight Compute recorded it on an H100: what keeps the occupancy,
    // with headroom while that is cheap, and twice the headroom if the kernel itself uses none.
    long spare = (long) otherwise * (block.sharedBytes() == 0 ? 2 * headroom : headroom);
    long roomy = Math.min(headroomUpTo, Math.min(spare, maxBlocks) * perBlock);
    return atLeast(Math.max(roomy, Math.max(1, otherwise) * perBlock));
  }

  /** Returns how many blocks fit in the given shared memory. */
  int blocks(BlockResources block, int sharedBytes, int maxBlocks) {
    if (block.sharedBytes() > maxPerBlock) {
      return 0;
    }
    long perBlock = allocated(block);
    return perBlock == 0 ? maxBlocks : (int) (sharedBytes / perBlock);
  }

  private long allocated(BlockResources block) {
    return OccupancyRules.roundUp(block.sharedBytes() + reserved, unit);
  }

  /** {@code cudaFuncSetCacheConfig}: an equal split needs a third size, between the other two. */
  private int preferred(CacheConfig config) {
    return switch (config) {
      case NONE, SHARED -> largest();
      case L1 -> sizes.get(0);
      case EQUAL -> sizes.get(sizes.size() / 2);
    };
  }

  private static int carveoutPercent(BlockResources block) {
    if (block.carveoutPercent() >= 0) {
      return block.carveoutPercent();
    }
    return switch (block.cacheConfig()) {
      case NONE -> -1;
      case SHARED -> 100;
      // With no shared memory to give up, the H100's driver chooses as usual (corpus/valley).
      case L1 -> block.sharedBytes() == 0 ? -1 : 0;
      case EQUAL -> 50;
    };
  }

  private int atLeast(long bytes) {
    return sizes.stream().filter(size -> size >= bytes).findFirst().orElse(largest());
  }

  private int largest() {
    return sizes.get(sizes.size() - 1);
  }
}
