package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.exec.Terminator;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.internal.exec.Waitable;
import io.github.warpsim.core.internal.exec.Warp;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Type;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that the lanes of a member mask execute together. If some are on another path,
 * this one waits until they reach a collective too, or exit. A guard is a branch around it, as
 * ptxas makes it, so the lanes that fail the guard go on and may join in from a later collective.
 */
public abstract class Collective extends Step implements Waitable {
  private final Parts parts;

  /**
   * What every collective has.
   *
   * @param members each lane's member mask; null for the old forms, which take the active lanes
   * @param offered the operand that each lane contributes
   */
  protected record Parts(
      Instruction instruction, Guard guard, @Nullable Value members, @Nullable Value offered) {
    /** Takes the member mask from the last operand, if the instruction has {@code .sync}. */
    static Parts lower(Emitter code, @Nullable Value offered) {
      Instruction instruction = code.instruction();
      Value members =
          instruction.has("sync")
              ? code.input(code.operand(Math.max(0, instruction.operands().size() - 1)), Type.B32)
              : null;
      return new Parts(instruction, code.guard(), members, offered);
    }
  }

  protected Collective(Parts parts) {
    this.parts = parts;
  }

  /** Returns whether an instruction is a collective whose guard is a branch, and ends its block. */
  public static boolean branches(Instruction instruction) {
    return instruction.guard() != null && instruction.has("sync");
  }

  /** Adds a collective to its block. */
  static void emit(Emitter code, Collective step) {
    if (!branches(code.instruction())) {
      code.emitWaiting(() -> step);
      return;
    }
    Terminator around =
        new Terminator(step.parts.guard, code.next()) {
          @Override
          protected void take(Path path) {
            path.jump(next());
            step.run(path);
          }
        };
    code.end(() -> around);
  }

  /**
   * Sets the results of lanes that have the same member mask.
   *
   * @param group the lanes of that mask that take part
   * @param offers each lane's contribution
   */
  protected abstract void deliver(Path path, int lanes, int group, long[] offers);

  /**
   * Sets the results of a whole warp on one path straight from its registers, and returns true; or
   * leaves them to {@link #deliver}. No check is watching.
   */
  protected boolean deliverWhole(Path path) {
    return false;
  }

  protected boolean ordersMemory() {
    return false;
  }

  @Override
  public final boolean run(Path path) {
    int lanes = parts.guard.lanes(path);
    if (lanes == 0) {
      return true;
    }
    if (lanes == -1 && runWhole(path)) {
      return true;
    }
    int wanted = 0;
    for (int todo = lanes; todo != 0; todo &= ~sameMembers(path, todo)) {
      int members = members(path, Integer.numberOfTrailingZeros(todo));
      int outside = sameMembers(path, todo) & ~members;
      if (outside != 0) {
        reportOutside(path, outside, members);
      }
      wanted |= members;
    }
    if ((wanted & path.warp.liveLanes() & ~path.mask) == 0) {
      offer(path, lanes);
      finish(path, lanes, lanes);
      return true;
    }
    path.waitingFor = wanted;
    path.park(Path.State.AT_COLLECTIVE, this);
    meet(path.warp);
    return path.state == Path.State.READY;
  }

  private boolean runWhole(Path path) {
    return (parts.members == null || !parts.members.varying)
        && members(path, 0) == -1
        && path.warp.launch().observer == null
        && deliverWhole(path);
  }

  private void reportOutside(Path path, int lanes, int members) {
    int lane = Integer.numberOfTrailingZeros(lanes);
    String message =
        "%s is lane %s, but gives %s the mask 0x%08x, which leaves that lane out"
            .formatted(path.warp.describe(lane), lane, instruction().opcode(), members);
    path.warp.sm.findings.accept(
        Finding.error(
                "lane-outside-mask",
                instruction().source(),
                message,
                "give each lane a mask with its own bit set, or let only the mask's lanes make the call")
            .withCount(Integer.bitCount(lanes)));
  }

  /** Completes the collectives of a warp whose lanes have all arrived. */
  static void meet(Warp warp) {
    int arrived = complete(warp);
    int present = 0;
    for (int i = 0; i < warp.paths.count(); i++) {
      Path path = warp.paths.get(i);
      if ((path.mask & arrived) != 0 && path.waitingAt instanceof Collective step) {
        int lanes = step.parts.guard.lanes(path);
        step.offer(path, lanes);
        present |= lanes;
      }
    }
    for (int i = 0; i < warp.paths.count(); i++) {
      Path path = warp.paths.get(i);
      if ((path.mask & arrived) != 0 && path.waitingAt instanceof Collective step) {
        step.finish(path, path.mask & present, present);
        warp.wake(path);
      }
    }
  }

  /** Returns the lanes of the waiting paths that wait only for each other. */
  private static int complete(Warp warp) {
    int arrived = warp.liveLanes();
    int before;
    do {
      before = arrived;
      for (int i = 0; i < warp.paths.count(); i++) {
        Path path = warp.paths.get(i);
        if (path.state != Path.State.AT_COLLECTIVE
            || (path.waitingFor & warp.liveLanes() & ~arrived) != 0) {
          arrived &= ~path.mask;
        }
      }
    } while (arrived != before);
    return arrived;
  }

  private void offer(Path path, int lanes) {
    Value offered = parts.offered;
    long[] offers = path.warp.sm.worker.laneValues;
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      offers[lane] = offered == null ? 0 : path.getLong(offered, lane);
      if (path.warp.undefined != null) {
        path.warp.undefined.offers[lane] =
            offered == null ? 0 : path.warp.undefined.either(path, offered, lane);
      }
    }
  }

  private void finish(Path path, int lanes, int present) {
    Observer observer = path.warp.launch().observer;
    for (int todo = lanes; todo != 0; ) {
      int alike = sameMembers(path, todo);
      int group = (members(path, Integer.numberOfTrailingZeros(todo)) | alike) & present;
      deliver(path, alike, group, path.warp.sm.worker.laneValues);
      if (observer != null && (alike & Integer.lowestOneBit(group)) != 0) {
        observer.warpSynchronised(path.warp, group, ordersMemory());
      }
      todo &= ~alike;
    }
  }

  private int members(Path path, int lane) {
    return parts.members == null ? path.mask : path.get(parts.members, lane);
  }

  /** Returns those of the lanes that have the same member mask as the lowest. */
  private int sameMembers(Path path, int lanes) {
    if (parts.members == null || !parts.members.varying) {
      return lanes;
    }
    int first = members(path, Integer.numberOfTrailingZeros(lanes));
    int same = 0;
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      same |= members(path, Integer.numberOfTrailingZeros(todo)) == first ? todo & -todo : 0;
    }
    return same;
  }

  @Override
  public final Instruction instruction() {
    return parts.instruction;
  }

  /** Returns the output for the first of {@code d|p}, or for the lone destination. */
  static Value resultOutput(Emitter code, Type type) {
    Operand destination = code.operand(0);
    return output(
        code, destination instanceof Operand.Pair pair ? pair.first() : destination, type);
  }

  /** Returns the output for the predicate of {@code d|p}, if there is one. */
  static @Nullable Value predicateOutput(Emitter code) {
    return code.operand(0) instanceof Operand.Pair pair
        ? output(code, pair.second(), Type.PRED)
        : null;
  }

  /**
   * A sink gets a scratch value, since no assignment can follow a collective that ends its block.
   */
  private static Value output(Emitter code, Operand destination, Type type) {
    return destination instanceof Operand.Sink
        ? code.scratchOutput(false)
        : code.output(destination, type);
  }
}
