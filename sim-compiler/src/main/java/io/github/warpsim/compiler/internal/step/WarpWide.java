package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.internal.space.Fault;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Type;

/**
 * An {@code .aligned} instruction: all 32 lanes execute it together, on each other's registers. It
 * runs once, when they have all arrived, so inputs that differ between lanes must be varying.
 */
public abstract class WarpWide extends Collective {
  private static final int ALL_LANES = -1;

  /** The instruction, its guard and its member mask, which is the whole warp. */
  public record Participants(Instruction instruction, Guard guard, Value members) {
    /** Adds the guard and the member mask to the inputs of the next effect. */
    public static Participants lower(Emitter code) {
      Operand all = new Operand.Immediate(Operand.Immediate.Form.INTEGER, ALL_LANES);
      return new Participants(code.instruction(), code.guard(), code.input(all, Type.B32));
    }
  }

  protected WarpWide(Participants participants) {
    super(
        new Parts(participants.instruction(), participants.guard(), participants.members(), null));
  }

  /** Acts for the whole warp, whatever the path's own lanes are. */
  protected abstract void execute(Path path);

  @Override
  protected final void deliver(Path path, int lanes, int group, long[] offers) {
    if (group != ALL_LANES) {
      throw incomplete(path, group);
    }
    if ((lanes & 1) == 0) {
      return;
    }
    // One lane's address brings another's data, so the checks must see the lanes as one thread.
    Observer observer = path.warp.launch().observer;
    if (observer != null && ordersMemory()) {
      observer.warpSynchronised(path.warp, group, true);
    }
    execute(path);
  }

  @Override
  protected final boolean deliverWhole(Path path) {
    execute(path);
    return true;
  }

  private Fault incomplete(Path path, int group) {
    return new Fault(
        Fault.Kind.OTHER,
        Finding.error(
            "barrier-divergence",
            instruction().source(),
            "%s needs all 32 lanes of a warp, but only %s execute it, first %s"
                .formatted(
                    instruction().opcode(),
                    Integer.bitCount(group),
                    path.warp.describe(Integer.numberOfTrailingZeros(group))),
            "make the block a multiple of 32 threads, and let whole warps return or skip it"));
  }
}
