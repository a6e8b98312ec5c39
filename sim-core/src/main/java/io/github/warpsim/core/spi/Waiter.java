package io.github.warpsim.core.spi;

import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.StateSpace;
import org.jspecify.annotations.Nullable;

/**
 * Lanes of a warp that are at the same place in a launch that was stopped.
 *
 * @param lastLoad the lowest lane's latest global or shared load, if it made one
 */
public record Waiter(
    WarpView warp, int lanes, Instruction instruction, State state, @Nullable Load lastLoad) {

  /** What the lanes are doing. */
  public enum State {
    /** Able to go on. */
    RUNNING,
    /** In a loop that changes nothing until memory does. */
    SPINNING,
    /** Waiting for other threads of the block. */
    AT_BLOCK_BARRIER,
    /** Waiting for the other lanes of a member mask. */
    AT_WARP_COLLECTIVE,
    /** Held until other lanes of the warp catch up, on a chip with no independent scheduling. */
    BEHIND_OTHER_LANES
  }

  /** A load, with the first word that it gave and the word that memory holds now. */
  public record Load(Site site, StateSpace space, long address, int loaded, int current) {}
}
