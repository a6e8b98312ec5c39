package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.Vocabulary;
import io.github.warpsim.core.internal.space.Addresses;
import io.github.warpsim.core.internal.space.ModuleImage;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.ptx.PtxException;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Variable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A program's global and constant variables in device memory, with their initial values. */
public final class LoadedModule implements ModuleImage {
  private static final int CONSTANT_BANK_BYTES = 65536;

  private final Program program;
  private final Vocabulary vocabulary;
  private final Allocation constants;
  private final Origins origins;
  private final BitSet constantsSet;
  private final Map<String, Symbol> symbols = new LinkedHashMap<>();

  /** Where a variable is: a buffer of its own, or a part of the constant bank. */
  public record Symbol(Variable variable, Allocation allocation, long offset) {
    /** Returns its generic address. */
    public long address() {
      return allocation.start() + offset;
    }
  }

  /**
   * Places and initialises a program's variables.
   *
   * @param given the global variables that have their buffers already, by name
   * @throws PtxException if they cannot be placed
   */
  public LoadedModule(
      Program program, Vocabulary vocabulary, DeviceMemory memory, Map<String, Allocation> given) {
    this.program = program;
    this.vocabulary = vocabulary;
    origins = new Origins(program);
    Map<Variable, Long> offsets = layOutConstants(program);
    long bankBytes =
        offsets.entrySet().stream()
            .mapToLong(e -> e.getValue() + e.getKey().bytes())
            .max()
            .orElse(0);
    constants = memory.allocate("constant memory", bankBytes, Allocation.Kind.DEVICE);
    constantsSet = constants.trackHostWrites();
    offsets.forEach((v, offset) -> symbols.put(v.name(), new Symbol(v, constants, offset)));
    for (Variable variable : program.variables()) {
      if (variable.space() == StateSpace.GLOBAL && !variable.external()) {
        Allocation own = given.get(variable.name());
        if (own == null) {
          own = memory.allocate(variable.name(), variable.bytes(), Allocation.Kind.DEVICE);
        }
        symbols.put(variable.name(), new Symbol(variable, own, 0));
      }
    }
    symbols.values().forEach(this::initialise);
  }

  private Map<Variable, Long> layOutConstants(Program program) {
    Map<Variable, Long> offsets = new LinkedHashMap<>();
    long end = 0;
    for (Variable variable : program.variables()) {
      if (variable.space() == StateSpace.CONST && !variable.external()) {
        long offset = Addresses.align(end, variable.alignment());
        offsets.put(variable, offset);
        end = offset + variable.bytes();
        if (end > CONSTANT_BANK_BYTES) {
          throw new PtxException(
              program.file(),
              variable.ptxLine(),
              String.format(
                  Locale.ROOT,
                  "\"%s\" brings constant memory to %d bytes, but it holds %d; make it %s",
                  variable.name(),
                  end,
                  CONSTANT_BANK_BYTES,
                  vocabulary.of(FixTerm.GLOBAL_QUALIFIER)));
        }
      }
    }
    return offsets;
  }

  private void initialise(Symbol symbol) {
    Variable.Initializer initializer = symbol.variable().initializer();
    if (initializer == null) {
      return;
    }
    symbol.allocation().write(symbol.offset(), ByteBuffer.wrap(initializer.bytes()));
    for (Variable.Relocation relocation : initializer.relocations()) {
      long value = target(symbol.variable(), relocation) + relocation.addend();
      ByteBuffer bytes = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
      bytes.putLong(0, value >>> relocation.shift()).limit(relocation.bytes());
      symbol.allocation().write(symbol.offset() + relocation.offset(), bytes);
    }
  }

  private long target(Variable owner, Variable.Relocation relocation) {
    if (program.functions().containsKey(relocation.symbol())) {
      return Addresses.of(program, relocation.symbol());
    }
    Symbol target = require(relocation.symbol(), owner.ptxLine());
    return relocation.generic() ? target.address() : address(target.variable());
  }

  private Symbol require(String name, int ptxLine) {
    Symbol symbol = symbols.get(name);
    if (symbol == null) {
      throw new PtxException(
          program.file(),
          ptxLine,
          "\""
              + name
              + "\" is not defined in this module; compile it with the file that defines it");
    }
    return symbol;
  }

  /** Returns the global and constant variables, by their name in the PTX. */
  public Map<String, Symbol> symbols() {
    return Collections.unmodifiableMap(symbols);
  }

  /** Returns the constants that have no initialiser, and no byte of which the host has written. */
  List<Symbol> unsetConstants() {
    List<Symbol> unset = new ArrayList<>();
    for (Symbol symbol : symbols.values()) {
      Variable variable = symbol.variable();
      if (variable.space() == StateSpace.CONST
          && variable.initializer() == null
          && constantsSet
              .get((int) symbol.offset(), (int) (symbol.offset() + variable.bytes()))
              .isEmpty()) {
        unset.add(symbol);
      }
    }
    return unset;
  }

  Origins origins() {
    return origins;
  }

  Allocation constants() {
    return constants;
  }

  @Override
  public Program program() {
    return program;
  }

  @Override
  public long address(Variable variable) {
    Symbol symbol = require(variable.name(), variable.ptxLine());
    return variable.space() == StateSpace.CONST ? symbol.offset() : symbol.address();
  }

  @Override
  public long constantBank() {
    return constants.start();
  }

  @Override
  public Vocabulary vocabulary() {
    return vocabulary;
  }
}
