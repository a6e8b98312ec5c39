package io.github.warpsim.core.internal.machine;

/** A cost that depends on an instruction's operands. Execution says how many times it is due. */
public enum Surcharge {
  /** {@code match.any}, for each distinct value. */
  MATCH,
  /** The same with 64-bit values. */
  WIDE_MATCH,
  /** A division, reciprocal or root, for each instruction of the subroutine for rare operands. */
  SLOW_PATH,
  /** An atomic on shared memory that is a compare-and-swap loop, for each pass of its request. */
  RETRY
}
