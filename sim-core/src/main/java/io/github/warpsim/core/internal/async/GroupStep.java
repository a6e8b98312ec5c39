package io.github.warpsim.core.internal.async;

import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.ir.Emitter;
import io.github.warpsim.core.internal.isa.UnsupportedFormException;
import io.github.warpsim.ptx.Operand;
import java.util.Set;

/**
 * {@code cp.async.commit_group} and the waits. The hardware counts groups for each warp. The timer
 * makes the warp wait; this step only tells the checks that the data has landed.
 */
final class GroupStep extends Step {
  private static final long COMMIT = Long.MAX_VALUE;

  private final Guard guard;

  /** The groups that may still be in flight: -1 for wait_all, which takes in the open one. */
  private final long pending;

  private GroupStep(Guard guard, long pending) {
    this.guard = guard;
    this.pending = pending;
  }

  static void lower(Emitter code) {
    code.allow(Set.of("async", "bulk", "read", "commit_group", "wait_group", "wait_all"));
    long pending = code.instruction().has("wait_all") ? -1 : COMMIT;
    if (code.instruction().has("wait_group")) {
      if (!(code.operand(0) instanceof Operand.Immediate count) || count.bits() < 0) {
        throw new UnsupportedFormException("the number of groups must be a constant");
      }
      pending = count.bits();
    }
    // Bulk groups hold copies to global memory, which are seen at once.
    if (!code.instruction().has("bulk")) {
      GroupStep step = new GroupStep(code.guard(), pending);
      code.emit(() -> step);
    }
  }

  @Override
  public boolean run(Path path) {
    if (path.warp.launch().observer == null || guard.lanes(path) == 0) {
      return true;
    }
    if (pending == COMMIT) {
      path.warp.unseenCopies.commit();
    } else {
      path.warp.unseenCopies.land(path, pending);
    }
    return true;
  }
}
