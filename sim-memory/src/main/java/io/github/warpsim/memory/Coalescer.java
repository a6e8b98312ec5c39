package io.github.warpsim.memory;

/**
 * A rule that turns a request to global or local memory into transactions. It keeps no state, and
 * moving every address by a multiple of {@link #PERIOD} bytes must only move its answer.
 */
public interface Coalescer {
  /** The alignment beyond which no rule may look. */
  int PERIOD = 256;

  /** Adds the request's lines to a footprint, and charges it for their transactions. */
  void coalesce(Lanes lanes, Footprint footprint);

  /** Returns the fewest bytes that a whole warp can move; an ideal request moves a multiple. */
  int granuleBytes();
}
