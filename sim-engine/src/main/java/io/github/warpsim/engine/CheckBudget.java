package io.github.warpsim.engine;

import io.github.warpsim.core.Dim3;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How much of one kernel's launches the default checks may watch. It counts warp instructions and
 * not time, so that a report is the same on every host.
 *
 * <p>A kernel starts with enough for a few test-sized launches, and earns more as it runs
 * unchecked, so a long run is sampled throughout. A launch of a shape that was checked before
 * leaves a whole launch's worth for one that was not.
 */
final class CheckBudget {
  /** The largest launch that is checked whole. */
  static final long WHOLE_LAUNCH = 2_000_000;

  /** What is checked of a launch that is seen to be larger. */
  static final long SAMPLE = 250_000;

  /** How many instructions one for the tensor cores counts as, in the size of a launch. */
  static final long TENSOR_WEIGHT = 16;

  private static final long FULL = WHOLE_LAUNCH + 1_000_000;

  /** About what it costs to set up the checks for a launch, besides one for each line of code. */
  private static final long SETUP = 1_000;

  /** A checked instruction takes up to ten times as long as another. */
  private static final long UNCHECKED_PER_CHECKED = 64;

  private final Set<List<Dim3>> checkedShapes = new HashSet<>();
  private long left = FULL;

  /** Returns how many instructions of a launch may be checked: 0 if it is to be left alone. */
  long allowance(Dim3 grid, Dim3 block) {
    List<Dim3> shape = List.of(grid, block);
    if (left < (checkedShapes.contains(shape) ? WHOLE_LAUNCH : SAMPLE)) {
      return 0;
    }
    checkedShapes.add(shape);
    return Math.min(left, WHOLE_LAUNCH);
  }

  /** Tells whether a kernel has earned back all that was spent. */
  boolean isFull() {
    return left == FULL;
  }

  /** Charges the extra weight of the tensor instructions that were checked in a sampled launch. */
  void spend(long instructions) {
    left -= instructions;
  }

  /** Accounts for a launch that has ended. */
  void settle(long checked, long executed, int codeSize) {
    long spent = checked == 0 ? 0 : checked + SETUP + codeSize;
    left = Math.min(FULL, left - spent + (executed + SETUP - spent) / UNCHECKED_PER_CHECKED);
  }
}
