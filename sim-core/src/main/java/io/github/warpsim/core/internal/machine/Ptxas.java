package io.github.warpsim.core.internal.machine;

import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.ptx.RegisterUse;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The model of ptxas. */
public final class Ptxas {
  private Ptxas() {}

  /**
   * Returns what the hardware runs for a function.
   *
   * @param flow its blocks also end after calls, barriers, fences and atomics with a result
   */
  public static MachineCode assemble(
      Program program, Function function, ControlFlow flow, RegisterBudget budget) {
    List<List<MachineOp>> blocks = new ArrayList<>();
    for (ControlFlow.Block block : flow.blocks()) {
      blocks.add(
          function.instructions().subList(block.first(), block.end()).stream()
              .map(Ptxas::select)
              .toList());
    }
    return new MachineCode(blocks, Map.of());
  }

  /** Returns the registers per thread that ptxas would probably allocate for a kernel. */
  public static int estimateRegisters(Program program, Function kernel) {
    return Math.min(32, kernel.registers().size() + 8);
  }

  private static MachineOp select(Instruction instruction) {
    OpClass kind =
        switch (instruction.opcode()) {
          case "ld", "st", "atom", "red" ->
              instruction.space() == StateSpace.PARAM ? OpClass.UNIFORM : OpClass.MEMORY;
          case "fma" -> OpClass.FLOAT;
          default -> OpClass.INTEGER;
        };
    return MachineOp.of(
        kind,
        instruction.index(),
        RegisterUse.reads(instruction).stream().map(Operand.Register::id).toList(),
        RegisterUse.writes(instruction).stream().map(Operand.Register::id).toList());
  }
}
