package io.github.warpsim.compiler.internal.ir;

import io.github.warpsim.compiler.internal.isa.UnsupportedFormException;
import io.github.warpsim.core.internal.exec.Routine;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.internal.space.Addresses;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.RegisterUse;
import io.github.warpsim.ptx.Type;
import io.github.warpsim.ptx.Variable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The values and the stack of one function: its registers, call parameters and temporaries. */
public final class Frame {
  private static final int STACK_ALIGNMENT = 16;
  private static final int MOST_STACK_BYTES = 512 << 10;
  private static final int MOST_PARAMETER_BYTES = 32 << 10;

  private final Function function;
  private final List<Value> values = new ArrayList<>();
  private final Map<Integer, Value> registers = new HashMap<>();
  private final Map<Integer, List<Value>> parameterWords = new HashMap<>();
  private final Map<Integer, Integer> stackOffsets = new HashMap<>();
  private final BitSet readRegisters = new BitSet();
  private final BitSet setAgain = new BitSet();
  private final Value carry = temporary(false);
  private int stackBytes;

  public Frame(Function function) {
    this.function = function;
    BitSet set = new BitSet();
    for (Instruction instruction : function.instructions()) {
      RegisterUse.reads(instruction).forEach(register -> readRegisters.set(register.id()));
      for (Operand.Register register : RegisterUse.writes(instruction)) {
        setAgain.set(register.id(), set.get(register.id()));
        set.set(register.id());
      }
    }
    for (Operand result : function.results()) {
      if (result instanceof Operand.Register register) {
        readRegisters.set(register.id());
      }
    }
  }

  /** Returns every value made so far, by id. */
  public List<Value> values() {
    return values;
  }

  public Value temporary(boolean wide) {
    Value value = new Value(values.size(), wide);
    values.add(value);
    return value;
  }

  /** Returns whether at most one instruction sets a register. */
  boolean isSetOnce(Operand.Register register) {
    return register.id() >= 0 && !setAgain.get(register.id());
  }

  Value carry() {
    return carry;
  }

  public Value register(Operand.Register register) {
    if (register.type() == Type.B128) {
      throw new UnsupportedFormException("128-bit registers work only with mov, ld, st and atom");
    }
    return registers.computeIfAbsent(register.id(), id -> temporary(register.type().bits() == 64));
  }

  /**
   * Returns those of some values that are registers, each with the first instruction that reads it.
   */
  public List<Routine.Unset> withFirstReaders(List<Value> wanted) {
    Set<Value> left = new HashSet<>(wanted);
    List<Routine.Unset> found = new ArrayList<>();
    for (int i = 0; !left.isEmpty() && i < function.instructions().size(); i++) {
      Instruction instruction = function.instructions().get(i);
      for (Operand.Register register : RegisterUse.reads(instruction)) {
        Value value = registers.get(register.id());
        if (value != null && left.remove(value)) {
          found.add(new Routine.Unset(value, register, instruction));
        }
      }
    }
    return found;
  }

  /** Returns the low and high halves of a 128-bit register, as registers. */
  public static List<Operand> halves(Operand.Register register) {
    return List.of(
        new Operand.Register(-2 * register.id() - 1, register.name(), Type.B64),
        new Operand.Register(-2 * register.id() - 2, register.name(), Type.B64));
  }

  /** Returns whether anything reads a register that the instruction writes. */
  public boolean resultIsUsed(Instruction instruction) {
    return RegisterUse.writes(instruction).stream().anyMatch(this::isRead);
  }

  public boolean isRead(Operand.Register register) {
    return readRegisters.get(register.id());
  }

  /** Returns whether a variable is one of this kernel's arguments, which are in memory. */
  public boolean isKernelParameter(Variable variable) {
    return function.kernel() && isParameter(variable);
  }

  /** Returns whether a variable is one of this function's own arguments. */
  public boolean isParameter(Variable variable) {
    return function.parameters().stream()
        .anyMatch(
            p -> p instanceof Operand.Symbol symbol && symbol.variable().id() == variable.id());
  }

  /** Returns the words of a parameter of a call, which are kept as values and not in memory. */
  public List<Value> words(Variable parameter) {
    if (parameter.bytes() > MOST_PARAMETER_BYTES) {
      throw new UnsupportedFormException(
          parameter.name() + " is over 32 KiB; pass a pointer to it");
    }
    return parameterWords.computeIfAbsent(
        parameter.id(),
        id -> Stream.generate(() -> temporary(false)).limit((parameter.bytes() + 3) / 4).toList());
  }

  /** Returns the values behind a function's parameters or results. */
  public List<Value> signature(List<Operand> operands) {
    List<Value> flat = new ArrayList<>();
    for (Operand operand : operands) {
      if (operand instanceof Operand.Symbol symbol) {
        flat.addAll(words(symbol.variable()));
      } else {
        flat.add(register((Operand.Register) operand));
      }
    }
    return flat;
  }

  /** Returns a variable's offset in the stack frame, and gives it one if it has none. */
  public int stackOffset(Variable variable) {
    return stackOffsets.computeIfAbsent(
        variable.id(),
        id -> {
          long offset = Addresses.align(stackBytes, Math.max(variable.alignment(), Integer.BYTES));
          if (offset + variable.bytes() > MOST_STACK_BYTES) {
            throw new UnsupportedFormException(
                "a thread has at most 512 KiB of local memory; move "
                    + variable.name()
                    + " to a buffer");
          }
          stackBytes = (int) (offset + variable.bytes());
          return (int) offset;
        });
  }

  /** Returns the offsets that variables have been given, by their ids. */
  public Map<Integer, Integer> stackOffsets() {
    return Map.copyOf(stackOffsets);
  }

  public int stackBytes() {
    return (int) Addresses.align(stackBytes, STACK_ALIGNMENT);
  }

  /** Returns whether any instruction of the function has an opcode. */
  public boolean uses(String opcode) {
    return function.instructions().stream().anyMatch(each -> each.opcode().equals(opcode));
  }
}
