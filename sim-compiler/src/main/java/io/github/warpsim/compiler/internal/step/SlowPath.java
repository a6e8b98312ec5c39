package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Type;
import java.util.List;

/**
 * Tells the timer when a rounded division, reciprocal or square root has an operand for which the
 * machine calls a subroutine: zero, subnormal, not finite, or negative under a root.
 */
public final class SlowPath extends Step {
  private final int id;
  private final Guard guard;
  private final Value[] operands;
  private final Subroutine subroutine;

  /**
   * A subroutine's instructions for a subnormal operand, which it scales, and for the others. These
   * are the latencies of tools/probes/operand_costs.cu, at the cycles that an instruction takes in
   * the division of floats.
   */
  private record Subroutine(int forSubnormal, int forOthers, boolean slowForNegatives) {
    static Subroutine of(String opcode, boolean wide) {
      return switch (opcode) {
        case "div" -> wide ? new Subroutine(41, 41, false) : new Subroutine(68, 33, false);
        case "rcp" -> wide ? new Subroutine(33, 20, false) : new Subroutine(20, 20, false);
        default -> wide ? new Subroutine(37, 21, true) : new Subroutine(25, 13, true);
      };
    }
  }

  private SlowPath(int id, Guard guard, Value[] operands, Subroutine subroutine) {
    this.id = id;
    this.guard = guard;
    this.operands = operands;
    this.subroutine = subroutine;
  }

  /** Adds the test before the instruction itself, if that has a slow path. */
  public static void lowerBefore(Emitter code) {
    Instruction instruction = code.instruction();
    if (!List.of("div", "rcp", "sqrt").contains(instruction.opcode())
        || instruction.has("approx")
        || instruction.has("full")
        || !code.type().isFloat()) {
      return;
    }
    Guard guard = code.guard();
    Value[] operands =
        instruction.operands().stream()
            .skip(1)
            .map(operand -> code.input(operand, code.type()))
            .toArray(Value[]::new);
    Subroutine subroutine = Subroutine.of(instruction.opcode(), code.type() == Type.F64);
    SlowPath step = new SlowPath(code.id(), guard, operands, subroutine);
    code.emitLoad(true, () -> step);
  }

  @Override
  public boolean run(Path path) {
    Worker.Recorder recorder = path.warp.sm.worker.recorder;
    int lanes = recorder == null ? 0 : guard.lanes(path);
    int instructions = 0;
    for (Value operand : operands) {
      int todo = operand.varying ? lanes : Integer.lowestOneBit(lanes);
      if (todo != 0 && !(operand.varying && allOrdinary(path, operand))) {
        for (; todo != 0; todo &= todo - 1) {
          long bits = path.getLong(operand, Integer.numberOfTrailingZeros(todo));
          instructions = Math.max(instructions, instructionsFor(bits, operand.wide));
        }
      }
    }
    if (recorder != null && instructions > 0) {
      recorder.recordCount(path, id, instructions);
    }
    return true;
  }

  /** Looks at the exponents of all lanes, active or not, without a branch. */
  private boolean allOrdinary(Path path, Value operand) {
    int[] registers = path.warp.registers;
    int first = path.frame + (operand.wide ? operand.highSlot : operand.slot);
    int smallest = operand.wide ? 1 << 20 : 1 << 23;
    int sign = subroutine.slowForNegatives ? -1 : 0;
    int rare = 0;
    for (int at = first; at < first + path.warp.launch().chip.warpSize(); at++) {
      int magnitude = registers[at] & Integer.MAX_VALUE;
      rare |= (magnitude - smallest) | (magnitude + smallest) | (registers[at] & sign);
    }
    return rare >= 0;
  }

  private int instructionsFor(long bits, boolean wide) {
    double value = wide ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
    if (value == 0 || !Double.isFinite(value) || (value < 0 && subroutine.slowForNegatives)) {
      return subroutine.forOthers;
    }
    return Math.abs(value) < (wide ? Double.MIN_NORMAL : Float.MIN_NORMAL)
        ? subroutine.forSubnormal
        : 0;
  }
}
