package io.github.warpsim.compiler.internal.compile;

import io.github.warpsim.compiler.internal.async.AsyncInstructions;
import io.github.warpsim.compiler.internal.async.AsyncStore;
import io.github.warpsim.compiler.internal.async.TensorMapStep;
import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.compiler.internal.ir.Frame;
import io.github.warpsim.compiler.internal.isa.Assignment;
import io.github.warpsim.compiler.internal.isa.Semantics;
import io.github.warpsim.compiler.internal.isa.UnsupportedFormException;
import io.github.warpsim.compiler.internal.step.AddressConversions;
import io.github.warpsim.compiler.internal.step.AtomicStep;
import io.github.warpsim.compiler.internal.step.Barrier;
import io.github.warpsim.compiler.internal.step.Branches;
import io.github.warpsim.compiler.internal.step.Clocks;
import io.github.warpsim.compiler.internal.step.ClusterRelease;
import io.github.warpsim.compiler.internal.step.Collective;
import io.github.warpsim.compiler.internal.step.Fence;
import io.github.warpsim.compiler.internal.step.FunctionCall;
import io.github.warpsim.compiler.internal.step.GridDependency;
import io.github.warpsim.compiler.internal.step.Hints;
import io.github.warpsim.compiler.internal.step.LaneSets;
import io.github.warpsim.compiler.internal.step.Reduction;
import io.github.warpsim.compiler.internal.step.Shuffle;
import io.github.warpsim.compiler.internal.step.SlowPath;
import io.github.warpsim.compiler.internal.step.Stacks;
import io.github.warpsim.compiler.internal.step.SurfaceStep;
import io.github.warpsim.compiler.internal.step.TextureStep;
import io.github.warpsim.compiler.internal.step.Transfers;
import io.github.warpsim.compiler.internal.tensor.MatrixInstructions;
import io.github.warpsim.compiler.internal.tensor.ProductGroups;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Opcodes;
import io.github.warpsim.ptx.Trait;
import io.github.warpsim.ptx.internal.Spelling;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sends each instruction to the code that lowers it. */
final class Instructions {

  private Instructions() {}

  /** Returns whether an instruction that does not branch must still be the last of its block. */
  static boolean endsBlock(Instruction instruction, Frame frame) {
    return switch (instruction.opcode()) {
      case "brkpt" -> true;
      case "bar", "barrier" -> !instruction.has("warp") || Collective.branches(instruction);
      case "shfl", "vote", "match", "redux", "elect" -> Collective.branches(instruction);
      case "membar", "fence" -> Fence.ordersAccesses(instruction);

      case "wgmma" -> ProductGroups.endsBlock(instruction, frame);
      case "st", "red" -> instruction.is(Trait.ASYNCHRONOUS);
      case "atom" -> AtomicStep.awaitsResult(instruction, frame);
      default ->
          instruction.is(Trait.CALLS)
              || instruction.is(Trait.SLEEPS)
              || instruction.is(Trait.WAITS)
              || instruction.clock() != null;
    };
  }

  static void lower(Emitter code) {
    ClusterRelease.lowerBefore(code);
    switch (code.instruction().opcode()) {
      case "ld", "ldu" -> Transfers.load(code);
      case "st" -> write(code, Transfers::store);
      case "prefetch" -> prefetch(code);
      case "tensormap" -> TensorMapStep.lower(code);
      case "atom", "red" -> write(code, AtomicStep::lower);
      case "tex", "tld4" -> TextureStep.read(code);
      case "suld", "sust", "sured" -> SurfaceStep.access(code);
      case "suq" -> SurfaceStep.query(code);
      case "txq" -> TextureStep.query(code);
      case "membar", "fence" -> Fence.lower(code);
      case "griddepcontrol" -> GridDependency.lower(code);
      case "cvta" -> AddressConversions.convertAddress(code);
      case "isspacep" -> AddressConversions.testSpace(code);
      case "mapa" -> AddressConversions.mapToBlock(code);
      case "getctarank" -> AddressConversions.rankOfAddress(code);
      case "mov" -> move(code);
      case "shfl" -> Shuffle.lower(code);
      case "vote" -> Reduction.vote(code);
      case "redux" -> Reduction.redux(code);
      case "match" -> LaneSets.match(code);
      case "elect" -> LaneSets.elect(code);
      case "activemask" -> LaneSets.activeMask(code);
      case "bar", "barrier" -> Barrier.lower(code);
      case "mma", "wmma", "wgmma", "ldmatrix", "stmatrix", "movmatrix" ->
          MatrixInstructions.lower(code);
      case "cp", "mbarrier" -> AsyncInstructions.lower(code);
      case "bra" -> Branches.branch(code);
      case "brx" -> Branches.branchIndexed(code);
      case "call" -> FunctionCall.lower(code);
      case "ret" -> FunctionCall.lowerReturn(code);
      case "exit" -> Branches.exit(code);
      case "trap", "brkpt" -> Branches.trap(code);
      case "alloca" -> Stacks.allocate(code);
      case "stacksave" -> Stacks.save(code);
      case "stackrestore" -> Stacks.restore(code);
      case "nanosleep" -> Clocks.sleep(code);
      default -> {
        if (Hints.opcodes().contains(code.instruction().opcode())) {
          Hints.lower(code);
        } else {
          arithmetic(code);
        }
      }
    }
  }

  private static void prefetch(Emitter code) {
    if (code.instruction().has("tensormap")) {
      TensorMapStep.lowerPrefetch(code);
    } else {
      Transfers.prefetch(code);
    }
  }

  private static void write(Emitter code, Consumer<Emitter> plain) {
    if (code.instruction().is(Trait.ASYNCHRONOUS)) {
      AsyncStore.lower(code);
    } else {
      plain.accept(code);
    }
  }

  private static void move(Emitter code) {
    String clock = code.instruction().clock();
    if (clock != null) {
      Clocks.read(code, clock);
    } else if (code.instruction().has("b128")) {
      AddressConversions.moveHalves(code);
    } else {
      Transfers.copyParameterToStack(code, code.operand(1));
      arithmetic(code);
    }
  }

  private static void arithmetic(Emitter code) {
    List<Assignment> assignments = Semantics.translate(code.instruction());
    if (assignments == null) {
      String opcode = code.instruction().opcode();
      Stream<String> known = Opcodes.names().stream();
      throw new UnsupportedFormException(
          opcode.equals("tcgen05")
              ? "Blackwell's tensor cores and their memory are not supported; use mma.sync, or wgmma on an h100"
              : Opcodes.names().contains(opcode)
                  ? "the instruction is not supported"
                  : "the instruction is unknown or not supported" + Spelling.hint(opcode, known));
    }
    SlowPath.lowerBefore(code);
    code.assign(assignments);
  }
}
