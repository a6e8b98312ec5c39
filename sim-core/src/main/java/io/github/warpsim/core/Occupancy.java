package io.github.warpsim.core;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How many blocks of a launch an SM holds at once, and why.
 *
 * @param limits the blocks that each resource allows, by Nsight Compute's name for it: {@code
 *     blocks}, {@code warps}, {@code registers}, {@code shared_mem}
 * @param warpsPerBlock the warps of one block
 * @param maxWarps the most warps that an SM can hold
 * @param sharedBytesPerSm the SM's shared memory under the chosen split
 */
public record Occupancy(
    Map<String, Integer> limits, int warpsPerBlock, int maxWarps, int sharedBytesPerSm) {
  /** Keeps the limits in their order, and refuses to have none. */
  public Occupancy {
    if (limits.isEmpty()) {
      throw new IllegalArgumentException("an occupancy needs at least one limit");
    }
    limits = Collections.unmodifiableMap(new LinkedHashMap<>(limits));
  }

  /** Returns the resident blocks of one SM; 0 if a block does not fit. */
  public int blocks() {
    return Collections.min(limits.values());
  }

  /** Returns the share of an SM's warp slots that those blocks fill. */
  public double fraction() {
    return (double) blocks() * warpsPerBlock / maxWarps;
  }

  /** Returns the names of the limits that allow no more than {@link #blocks()}. */
  public List<String> binding() {
    return limits.entrySet().stream()
        .filter(limit -> limit.getValue() == blocks())
        .map(Map.Entry::getKey)
        .toList();
  }
}
