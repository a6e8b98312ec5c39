package io.github.warpsim.ptx.internal;

import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/** Copies functions with other variables and function names in place of theirs. */
public final class Rewriter {
  private final UnaryOperator<Variable> variables;
  private final UnaryOperator<String> functionNames;

  public Rewriter(UnaryOperator<Variable> variables, UnaryOperator<String> functionNames) {
    this.variables = variables;
    this.functionNames = functionNames;
  }

  /** Returns the same function under another name. Its calls of itself keep the old one. */
  public static Function renamed(Function function, String name) {
    return new Function(
        name,
        function.kernel(),
        function.results(),
        function.parameters(),
        function.registers(),
        function.variables(),
        function.instructions(),
        function.directives(),
        function.ptxLine());
  }

  public Function rewrite(Function function) {
    return new Function(
        functionNames.apply(function.name()),
        function.kernel(),
        operands(function.results()),
        operands(function.parameters()),
        function.registers(),
        function.variables().stream().map(variables).toList(),
        function.instructions().stream().map(this::instruction).toList(),
        function.directives(),
        function.ptxLine());
  }

  private Instruction instruction(Instruction instruction) {
    return new Instruction(
        instruction.index(),
        instruction.guard(),
        instruction.opcode(),
        instruction.modifiers(),
        operands(instruction.operands()),
        instruction.ptxLine(),
        instruction.source());
  }

  private List<Operand> operands(List<Operand> operands) {
    return operands.stream().map(this::operand).toList();
  }

  private Operand operand(Operand operand) {
    if (operand instanceof Operand.Symbol symbol) {
      return new Operand.Symbol(variables.apply(symbol.variable()), symbol.offset());
    }
    if (operand instanceof Operand.FunctionName function) {
      return new Operand.FunctionName(functionNames.apply(function.name()));
    }
    if (operand instanceof Operand.Address address
        && address.base() instanceof Operand.Symbol base) {
      return new Operand.Address(operand(base), address.offset());
    }
    if (operand instanceof Operand.Vector vector) {
      return new Operand.Vector(operands(vector.elements()));
    }
    if (operand instanceof Operand.Coordinates coordinates) {
      return new Operand.Coordinates(operands(coordinates.elements()));
    }
    return operand;
  }
}
