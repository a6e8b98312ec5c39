package io.github.warpsim.core.spi;

/** A way to make an instruction's cost ideal, for {@link LaunchProfile#timeSaved}. */
public enum Relief {
  /** It is not issued, unless it is a branch or a barrier, and its result is there at once. */
  REMOVED,

  /** The global access moves as many bytes as its lanes want, in one run. */
  COALESCED,

  /** The shared or constant access takes its fewest passes. */
  CONFLICT_FREE,

  /** The load may pass stores, as if its pointer were {@code __restrict__}. */
  UNALIASED,

  /** The arithmetic on doubles is done on floats, and a conversion between the two is not made. */
  SINGLE_PRECISION
}
