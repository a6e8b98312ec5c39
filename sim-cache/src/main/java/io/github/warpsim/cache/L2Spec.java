package io.github.warpsim.cache;

import io.github.warpsim.cache.internal.SliceMap;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Request;

/**
 * The shape and speed of a {@link SlicedL2}. Times are in SM cycles.
 *
 * @param cache all the slices together; with no lines, every access goes to memory
 * @param interleaveLines how many consecutive lines share a slice
 * @param dirtyWays the most lines of a set that can be dirty; beyond it the oldest is written back
 * @param partialWays the same for lines with a sector that is only partly known
 * @param sliceCycle how long a cycle of the L2's own clock takes
 * @param sectorsPerCycle how many sectors of one line a slice moves in such a cycle
 * @param latency of a load that hits in its own partition, from its issue to its use
 * @param farLatency what a visit to another partition adds
 * @param crossingCycles how long a sector occupies the link into a slice from another partition
 * @param mergedReads how many reads of a line by one group of SMs can share an answer
 * @param mergeCycles for how long a read that hits can be joined
 */
public record L2Spec(
    CacheSpec cache,
    WritePolicy write,
    FillPolicy fill,
    int slices,
    int partitions,
    int interleaveLines,
    int dirtyWays,
    int partialWays,
    double sliceCycle,
    int sectorsPerCycle,
    int latency,
    int farLatency,
    double crossingCycles,
    int mergedReads,
    int mergeCycles) {

  private static final int SECTOR_BYTES = 32;

  private static final int MAX_LATENCY = 1_000_000;

  /** Reads the {@code l2.*} parameters of a chip whose SMs have the given clock. */
  public static L2Spec read(Parameters chip, CacheParameters caches, double smHertz) {
    CacheSpec cache = caches.spec("l2", Request.LINE_BYTES);
    int slices = chip.integer("l2.slices", 1, SliceMap.MAX_SLICES);
    int partitions = chip.integer("l2.partitions", 1, SliceMap.MAX_PARTITIONS);
    if (slices % partitions != 0) {
      throw chip.invalid("l2.partitions", "it must divide l2.slices, which is " + slices);
    }
    if (cache.lines() > 0 && cache.lines() < slices) {
      throw chip.invalid(
          "l2.size", "each of the " + slices + " l2.slices needs a 128-byte line; 0 means no L2");
    }
    int interleave = chip.integer("l2.interleave", Request.LINE_BYTES, 1 << 20);
    if (Integer.bitCount(interleave) != 1) {
      throw chip.invalid("l2.interleave", "it must be a power of two");
    }
    int width = chip.integer("l2.sliceBytesPerCycle", SECTOR_BYTES, Request.LINE_BYTES);
    if (width % SECTOR_BYTES != 0) {
      throw chip.invalid("l2.sliceBytesPerCycle", "it must be a whole number of 32-byte sectors");
    }
    double sliceCycle = smHertz / chip.positive("l2.clock");
    return new L2Spec(
        cache,
        caches.writePolicy("l2.writePolicy"),
        caches.fillPolicy("l2.fillPolicy"),
        slices,
        partitions,
        interleave / Request.LINE_BYTES,
        chip.integer("l2.dirtyWays", 1, CacheSpec.MAX_LINES),
        chip.integer("l2.partialWays", 1, CacheSpec.MAX_LINES),
        sliceCycle,
        width / SECTOR_BYTES,
        chip.integer("l2.latency", 1, MAX_LATENCY),
        chip.integer("l2.farLatency", 0, MAX_LATENCY),
        sliceCycle * SECTOR_BYTES / chip.positive("l2.farBytesPerCycle"),
        chip.integer("l2.mergedReads", 1, 255),
        chip.integer("l2.mergeCycles", 0, MAX_LATENCY));
  }
}
