package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Barriers;
import io.github.warpsim.core.internal.exec.CodeBlock;

/** How one block of a kernel's code is timed. {@link TimedKernel} fills it in. */
final class TimedCode {
  /** The id of its last instruction, and whether that is a block barrier. */
  final int lastId;

  final boolean endsAtBarrier;

  /** Whether it is the header of a loop that reads what other warps may write. */
  final boolean polls;

  /** Its one timed block, or the passes of its unrolled loop. */
  TimedBlock[] passes = {};

  /** The id of the block that it reaches without a taken branch, or -1. */
  int fallThrough;

  OperandCost[] operandCosts = {};

  /** How many slots its trace needs. */
  int traceSlots;

  /** The id of the header of the unrolled loop that holds it, or -1. */
  int unrolledHeader = -1;

  /** Whether it issues even when no lane enters it. */
  boolean guarded;

  TimedCode(CodeBlock block) {
    lastId = block.lastId();
    polls = block.polls;
    endsAtBarrier = block.terminator instanceof Barriers.Arrival;
  }
}
