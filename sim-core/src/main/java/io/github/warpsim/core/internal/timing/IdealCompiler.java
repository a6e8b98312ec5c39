package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.internal.exec.SmGeometry;
import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.PtxCompiler;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.core.internal.space.ModuleImage;
import io.github.warpsim.core.spi.Intrinsic;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.internal.ModuleCalls;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a kernel the machine code that it would have with some {@link Relief}s. What the warps
 * execute stays the same.
 *
 * @param reliefs by instruction id
 */
public record IdealCompiler(PtxCompiler real, CompiledKernel kernel, Map<Integer, Relief> reliefs)
    implements PtxCompiler {
  /** The flow of control, and what is only charged to the nearest instruction. */
  private static final Set<OpClass> STAYS =
      EnumSet.of(
          OpClass.BRANCH, OpClass.JUMP, OpClass.CONTROL, OpClass.SPILL_LOAD, OpClass.SPILL_STORE);

  /** Tells whether any of the reliefs is a change to the code, and not only to its requests. */
  public static boolean changesCode(Map<Integer, Relief> reliefs) {
    return reliefs.values().stream()
        .anyMatch(each -> each != Relief.COALESCED && each != Relief.CONFLICT_FREE);
  }

  @Override
  public CompiledKernel compile(
      ModuleImage module,
      Function function,
      SmGeometry chip,
      Map<String, Intrinsic> intrinsics,
      boolean clustered) {
    return real.compile(module, function, chip, intrinsics, clustered);
  }

  @Override
  public int estimateRegisters(Function function) {
    return real.estimateRegisters(function);
  }

  @Override
  public MachineCode assemble(
      ModuleCalls calls, Function function, ControlFlow flow, RegisterBudget budget) {
    int firstId =
        kernel.routines().stream()
            .filter(routine -> routine.function.name().equals(function.name()))
            .findFirst()
            .orElseThrow()
            .firstId;
    MachineCode code = real.assemble(calls, unaliased(function, firstId), flow, reordered(budget));
    Rewriter rewriter = new Rewriter(function, firstId);
    code.blocks().forEach(rewriter::noteConversions);
    code.unrolled()
        .values()
        .forEach(
            passes -> passes.forEach(pass -> pass.blocks().forEach(rewriter::noteConversions)));
    Map<Integer, List<MachineCode.Pass>> unrolled = new HashMap<>();
    code.unrolled()
        .forEach(
            (header, passes) -> unrolled.put(header, passes.stream().map(rewriter::pass).toList()));
    return new MachineCode(
        rewriter.blocks(code.blocks()),
        code.widened(),
        code.aggregated(),
        code.surcharges(),
        code.guarded(),
        unrolled,
        code.fallThroughs(),
        code.values());
  }

  /**
   * Loads that alias nothing would not keep ptxas's order, so its hints are dropped, unless the
   * kernel spills.
   */
  private RegisterBudget reordered(RegisterBudget budget) {
    return reliefs.containsValue(Relief.UNALIASED)
        ? new RegisterBudget(
            budget.registers(), () -> budget.listing().get().filter(Listing::spills))
        : budget;
  }

  private Function unaliased(Function function, int firstId) {
    if (!reliefs.containsValue(Relief.UNALIASED)) {
      return function;
    }
    return new Function(
        function.name(),
        function.kernel(),
        function.results(),
        function.parameters(),
        function.registers(),
        function.variables(),
        function.instructions().stream()
            .map(
                each ->
                    reliefs.get(firstId + each.index()) == Relief.UNALIASED ? readOnly(each) : each)
            .toList(),
        function.directives(),
        function.ptxLine());
  }

  private static Instruction readOnly(Instruction load) {
    return new Instruction(
        load.index(),
        load.guard(),
        load.opcode(),
        Stream.concat(load.modifiers().stream(), Stream.of("nc")).toList(),
        load.operands(),
        load.ptxLine(),
        load.source());
  }

  /** Changes the operations of one function. */
  private final class Rewriter {
    private final Function function;
    private final int firstId;

    /** For the result of each conversion that goes, the value that it converted. */
    private final Map<Integer, Integer> converted = new HashMap<>();

    Rewriter(Function function, int firstId) {
      this.function = function;
      this.firstId = firstId;
    }

    void noteConversions(List<MachineOp> ops) {
      ops.stream()
          .filter(this::isSpareConversion)
          .forEach(op -> converted.putIfAbsent(op.writes().get(0), op.reads().get(0)));
    }

    MachineCode.Pass pass(MachineCode.Pass pass) {
      return new MachineCode.Pass(blocks(pass.blocks()), ops(pass.onLeaving()));
    }

    List<List<MachineOp>> blocks(List<List<MachineOp>> blocks) {
      return blocks.stream().map(this::ops).toList();
    }

    private List<MachineOp> ops(List<MachineOp> ops) {
      return ops.stream()
          .filter(op -> !isRemoved(op) && !isSpareConversion(op))
          .map(this::op)
          .toList();
    }

    private MachineOp op(MachineOp op) {
      return new MachineOp(
          op.kind() == OpClass.DOUBLE && has(op, Relief.SINGLE_PRECISION)
              ? OpClass.FLOAT
              : op.kind(),
          op.instruction(),
          op.reads().stream().map(this::unconverted).toList(),
          op.writes(),
          op.guard(),
          op.repeat(),
          op.place(),
          op.banks());
    }

    /** A value that a loop carries is narrowed, and then widened again. */
    private int unconverted(int value) {
      int once = converted.getOrDefault(value, value);
      return converted.getOrDefault(once, once);
    }

    private boolean isRemoved(MachineOp op) {
      return has(op, Relief.REMOVED) && !STAYS.contains(op.kind());
    }

    private boolean isSpareConversion(MachineOp op) {
      if (!has(op, Relief.SINGLE_PRECISION) || op.reads().size() != 1 || op.writes().size() != 1) {
        return false;
      }
      Instruction instruction = function.instructions().get(op.instruction());
      return instruction.opcode().equals("cvt") && instruction.has("f32") && instruction.has("f64");
    }

    private boolean has(MachineOp op, Relief relief) {
      return reliefs.get(firstId + op.instruction()) == relief;
    }
  }
}
