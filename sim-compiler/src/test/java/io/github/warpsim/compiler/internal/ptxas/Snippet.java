package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.ptx.internal.ModuleCalls;
import io.github.warpsim.ptx.reader.Ptx;
import java.util.List;
import java.util.Set;

/**
 * A few PTX instructions in a kernel. {@code t} is the thread's index, {@code n} and the pointer
 * {@code g} are parameters, {@code s} is a shared array, and {@code u} is stored at the end.
 */
final class Snippet {
  private static final String KERNEL =
      """
      .version 9.0
      .target sm_90
      .address_size 64
      %s
      .visible .entry k(.param .u64 pointer, .param .u32 count) %s {
        .reg .b64 g, l<8>; .reg .b32 t, n, u, x, i, r<64>; .reg .f32 f<8>; .reg .b16 h<8>;
        .reg .f64 d<4>; .reg .pred p, q;
        .shared .align 4 .b8 s[4096];
        ld.param.u64 g, [pointer]; ld.param.u32 n, [count]; mov.u32 t, %%tid.x;
        %s
        st.global.u32 [g], u;
        ret;
      }
      """;
  private static final int FIRST_INSTRUCTION = 3;

  final Program program;
  final Function kernel;

  Snippet(String body) {
    this("", "", body);
  }

  Snippet(String functions, String directives, String body) {
    program = Ptx.parse(KERNEL.formatted(functions, directives, body), "snippet.ptx");
    kernel = program.kernels().get(0);
  }

  static ControlFlow flow(Function function) {
    Set<String> ending = Set.of("call", "bar", "barrier", "membar", "fence", "atom");
    return ControlFlow.of(function, instruction -> ending.contains(instruction.opcode()));
  }

  /** Returns a text once for each number from 0, with {@code #} replaced by that number. */
  static String times(int count, String text) {
    StringBuilder all = new StringBuilder();
    for (int i = 0; i < count; i++) {
      all.append(text.replace("#", Integer.toString(i)));
    }
    return all.toString();
  }

  MachineCode code() {
    return code(new RegisterBudget(32));
  }

  MachineCode code(RegisterBudget budget) {
    return PtxasModel.assemble(new ModuleCalls(program), kernel, flow(kernel), budget);
  }

  /** Returns the machine instructions made for the snippet itself, before scheduling. */
  List<Node> nodes() {
    int end = kernel.instructions().size() - 2;
    return new PtxasModel(kernel, flow(kernel), false, null)
        .body.nodes().stream()
            .filter(node -> node.kind != null)
            .filter(
                node ->
                    node.instruction.index() >= FIRST_INSTRUCTION && node.instruction.index() < end)
            .toList();
  }

  List<String> mnemonics() {
    return nodes().stream().map(node -> node.opcode).toList();
  }

  /**
   * Returns the requests among some operations: L for a load and S for a store; a float operation
   * is f.
   */
  String shape(List<MachineOp> ops) {
    StringBuilder shape = new StringBuilder();
    for (MachineOp op : ops) {
      if (op.kind() == OpClass.MEMORY || op.kind() == OpClass.HELD_REQUEST) {
        shape.append(kernel.instructions().get(op.instruction()).opcode().equals("ld") ? 'L' : 'S');
      } else if (op.kind() == OpClass.FLOAT || op.kind() == OpClass.WAIT) {
        shape.append(op.kind() == OpClass.FLOAT ? 'f' : 'w');
      }
    }
    return shape.toString();
  }

  static List<MachineOp> all(MachineCode code) {
    return code.blocks().stream().flatMap(List::stream).toList();
  }

  static long count(List<MachineOp> ops, OpClass kind) {
    return ops.stream().filter(op -> op.kind() == kind).count();
  }
}
