package io.github.warpsim.ptx.internal;

import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import java.util.List;
import java.util.stream.Collectors;

/** Writes an instruction as PTX again. */
public final class Printer {
  private Printer() {}

  public static String of(Instruction instruction) {
    Instruction.Guard guard = instruction.guard();
    String prefix =
        guard == null ? "" : (guard.negated() ? "@!" : "@") + guard.predicate().name() + " ";
    return (prefix + instruction.mnemonic() + " " + list(instruction.operands())).strip();
  }

  private static String list(List<Operand> operands) {
    return operands.stream().map(Printer::of).collect(Collectors.joining(", "));
  }

  private static String of(Operand operand) {
    if (operand instanceof Operand.Register register) {
      return register.name();
    } else if (operand instanceof Operand.Not not) {
      return "!" + not.predicate().name();
    } else if (operand instanceof Operand.Special special) {
      return "%" + special.name();
    } else if (operand instanceof Operand.Immediate number) {
      return switch (number.form()) {
        case INTEGER -> Long.toString(number.bits());
        case F32 -> String.format("0f%08X", (int) number.bits());
        case F64 -> String.format("0d%016X", number.bits());
      };
    } else if (operand instanceof Operand.Symbol symbol) {
      return symbol.variable().name() + plus(symbol.offset());
    } else if (operand instanceof Operand.FunctionName function) {
      return function.name();
    } else if (operand instanceof Operand.Label label) {
      return label.name();
    } else if (operand instanceof Operand.Address address) {
      return "["
          + (address.base() == null
              ? address.offset()
              : of(address.base()) + plus(address.offset()))
          + "]";
    } else if (operand instanceof Operand.Coordinates coordinates) {
      return "[" + list(coordinates.elements()) + "]";
    } else if (operand instanceof Operand.Vector vector) {
      return "{" + list(vector.elements()) + "}";
    }
    return operand instanceof Operand.Pair pair ? of(pair.first()) + "|" + of(pair.second()) : "_";
  }

  private static String plus(long offset) {
    return offset == 0 ? "" : "+" + offset;
  }
}
