package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.machine.MachineOp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bundles that a run of a block issues.
 *
 * @param id its number in the kernel
 * @param firstId the id of its function's first instruction
 * @param holds the requests that it keeps for later blocks
 * @param branches whether it ends in a real branch, and was not turned into predication
 * @param onLeaving for a pass of an unrolled loop, what is issued if the loop ends with it
 */
record TimedBlock(
    int id,
    int firstBundle,
    int lastBundle,
    List<MachineOp> ops,
    int firstId,
    Hold[] holds,
    boolean branches,
    @Nullable TimedBlock onLeaving) {
  /** The slot of a request in the trace, and the place at which the warp keeps it. */
  record Hold(int slot, int place) {}
}
