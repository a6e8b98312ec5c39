package io.github.warpsim.core.internal.machine;

import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.ptx.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What calls cost beyond the jump.
 *
 * <p>ptxas allocates a directly called function's registers together with its callers'. A function
 * that is recursive, or whose address is taken, follows the standard convention instead: if it
 * makes calls of its own, it saves on its stack the return address and the registers in which it
 * keeps values across them.
 */
final class CallingConvention {
  private static final int RETURN_ADDRESS_WORDS = 2;

  private CallingConvention() {}

  static boolean isStandard(Program program, Function function) {
    return !function.kernel()
        && (isAddressTaken(program, function.name()) || isRecursive(program, function));
  }

  private static boolean isAddressTaken(Program program, String name) {
    for (Variable variable : program.variables()) {
      Variable.Initializer initializer = variable.initializer();
      if (initializer != null
          && initializer.relocations().stream().anyMatch(at -> at.symbol().equals(name))) {
        return true;
      }
    }
    for (Function function : program.functions().values()) {
      for (Instruction instruction : function.instructions()) {
        if (instruction.opcode().equals("mov")
            && instruction.operands().contains(new Operand.FunctionName(name))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isRecursive(Program program, Function function) {
    Set<String> reached = new HashSet<>();
    Deque<Function> pending = new ArrayDeque<>(List.of(function));
    while (!pending.isEmpty()) {
      for (Instruction instruction : pending.pop().instructions()) {
        if (instruction.opcode().equals("call")
            && instruction.operand(1) instanceof Operand.FunctionName callee
            && reached.add(callee.name())
            && program.functions().containsKey(callee.name())) {
          pending.push(program.functions().get(callee.name()));
        }
      }
    }
    return reached.contains(function.name());
  }

  /** Adds the prologue and epilogues of a function that follows the standard convention. */
  static void saveRegisters(Body body) {
    int saved = savedWords(body);
    if (saved == 0) {
      return;
    }
    for (List<Node> block : body.blocks) {
      Node last = block.isEmpty() ? null : block.get(block.size() - 1);
      if (last != null && last.is("RET")) {
        List<Node> restores = transfers("LDL", last, saved);
        // Only the return address holds up the return.
        last.inputs.addAll(restores.subList(0, RETURN_ADDRESS_WORDS));
        block.addAll(block.size() - 1, restores);
      }
    }
    Node entry = new Node("entry", body.function.instructions().get(0), 0, 0);
    body.blocks.get(0).addAll(0, transfers("STL", entry, saved));
  }

  private static int savedWords(Body body) {
    Liveness liveness = new Liveness(body);
    int acrossCalls = -1;
    boolean reconverges = false;
    for (Node node : body.nodes()) {
      if (node.is("CALL") || node.is("SKIP")) {
        acrossCalls = Math.max(acrossCalls, liveness.before(node.position + 1));
      }
      reconverges |= node.is("BSSY");
    }
    return acrossCalls < 0 ? 0 : acrossCalls + RETURN_ADDRESS_WORDS + (reconverges ? 1 : 0);
  }

  /** Returns a load or store for each word, and the instruction that moves the stack pointer. */
  private static List<Node> transfers(String mnemonic, Node beside, int words) {
    List<Node> transfers = new ArrayList<>();
    for (int word = 0; word < words; word++) {
      transfers.add(beside.beside(mnemonic, 0, List.of()));
      transfers.get(word).literal = (long) word * Integer.BYTES;
    }
    transfers.add(beside.beside("IADD", 0, List.of()));
    return transfers;
  }
}
