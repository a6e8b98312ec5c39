package io.github.warpsim.compiler.internal.ir;

import java.util.List;

/**
 * A value that follows from a launch's arguments and a thread's position alone, in a form that a
 * warp computes with scalars. Each of its terms is the same in all lanes.
 */
public sealed interface Linear {
  /** Returns the value in lane 0, or for {@link Lanes} the mask. */
  Term first();

  /**
   * A value that is the same for all the threads of a block.
   *
   * @param perBlock whether it may differ between blocks
   */
  record Fixed(Term first, boolean perBlock) implements Linear {}

  /**
   * A 32-bit value that is linear in {@code threadIdx}, modulo 2^32.
   *
   * @param slopes along x, y and z: 64-bit terms whose low words count, the same in every block
   */
  record Index(Term first, List<Term> slopes) implements Linear {}

  /** A 64-bit value: a fixed one plus multiples of indices. */
  record Sum(Term first, List<Part> parts) implements Linear {}

  /** A predicate, as a bit for each lane. */
  record Lanes(Term first) implements Linear {}

  /**
   * An index that is extended by its sign and scaled. An unsigned one is held less 2^31, which
   * leaves the differences between lanes as they are.
   *
   * @param scale the same in every block
   * @param mayWrap whether the index may wrap round within the warp
   */
  record Part(Index index, Term scale, Term mayWrap) {}
}
