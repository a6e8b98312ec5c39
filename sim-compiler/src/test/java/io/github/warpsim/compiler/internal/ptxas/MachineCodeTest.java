package io.github.warpsim.compiler.internal.ptxas;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.internal.ModuleCalls;
import io.github.warpsim.ptx.reader.Ptx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the engine relies on, checked on every function of the corpus. */
class MachineCodeTest {
  @ParameterizedTest
  @CsvSource({"kernels", "apps", "instructions", "faults"})
  void everyRequestIsMadeOrHeldOnceAndInItsOwnBlock(String folder) throws IOException {
    List<Path> files;
    try (Stream<Path> listed =
        Files.list(Path.of(System.getProperty("warpsim.root"), "corpus", folder))) {
      files = listed.filter(file -> file.toString().endsWith(".ptx")).sorted().toList();
    }
    assertThat(files).isNotEmpty();
    for (Path file : files) {
      Program program = Ptx.parse(Files.readString(file), file.toString());
      program.functions().values().stream()
          .filter(Function::defined)
          .forEach(function -> check(program, function));
    }
  }

  /** The parser keeps any well-formed instruction, and this model judges none. */
  @Test
  void survivesInstructionsWithTheWrongOperands() {
    String opcodes =
        "mov.b32 add.s32 add.s64 add.f32 mul.hi.u32 mad.lo.s32 and.b32 not.b32 shl.b32 shr.u64 min.s32 "
            + "setp.eq.s32 selp.b32 cvt.sat.f32.f32 cvt cvta.global.u64 div.rn.f32 rem.u64 ld.shared.u32 "
            + "st.shared.u32 ld.param.u32 st.param.u32 ld.const.u32 ld.shared atom.add.u32 red.add.f32 mma wgmma";
    List<String> operands =
        List.of("", "u", "[x]", "3", "u, t", "u, [s]", "[x], t", "_, {t}", "{u, i}, [x], 1, t");
    for (String opcode : opcodes.split(" ", -1)) {
      for (String operand : operands) {
        Snippet snippet =
            new Snippet(Snippet.times(2, opcode + " " + operand + "; add.s32 u, u, n;"));
        assertThat(PtxasModel.estimateRegisters(snippet.kernel))
            .as("%s %s", opcode, operand)
            .isPositive();
        assertThat(snippet.code().blocks()).isNotEmpty();
      }
    }
  }

  private static void check(Program program, Function function) {
    ControlFlow flow = Snippet.flow(function);
    MachineCode code =
        PtxasModel.assemble(new ModuleCalls(program), function, flow, new RegisterBudget(32));
    assertThat(code.blocks()).hasSameSizeAs(flow.blocks());
    for (ControlFlow.Block block : flow.blocks()) {
      List<Integer> requests = requests(code.blocks().get(block.index()));
      assertThat(requests)
          .as(function.name())
          .doesNotHaveDuplicates()
          .allMatch(at -> flow.blockAt(at) == block.index());
      for (Instruction instruction : function.instructions().subList(block.first(), block.end())) {
        if (instruction.opcode().equals("st") && instruction.space() == StateSpace.GLOBAL) {
          assertThat(requests).as(function.name()).contains(instruction.index());
        }
      }
      for (MachineCode.Pass pass : code.unrolled().getOrDefault(block.index(), List.of())) {
        for (int i = 0; i < pass.blocks().size(); i++) {
          assertThat(requests(pass.blocks().get(i)))
              .as(function.name())
              .isEqualTo(requests(code.blocks().get(block.index() + i)));
        }
        assertThat(requests(pass.onLeaving())).as(function.name()).isEmpty();
      }
    }
    assertThat(Snippet.all(code).stream().flatMap(op -> op.reads().stream()))
        .allMatch(value -> value < code.values());
  }

  private static List<Integer> requests(List<MachineOp> ops) {
    return ops.stream()
        .filter(op -> op.kind() == OpClass.MEMORY || op.kind() == OpClass.HOLD)
        .map(MachineOp::instruction)
        .sorted()
        .toList();
  }
}
