package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.RegisterUse;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Trait;
import io.github.warpsim.ptx.Type;
import io.github.warpsim.ptx.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts a function into static single assignment form.
 *
 * <p>Compilers write most PTX registers once, and those need no work. For the rest, a read with no
 * earlier write in its block makes a phi, whose inputs are looked up in the predecessors in the
 * same way; phis that turn out to choose nothing are then dropped (Braun and others, CC 2013).
 */
final class SsaBuilder {
  private final SsaBody body;
  private final int[] writes;
  private final @Nullable Node[] onlyDefinition;
  private final Map<Long, Node> atBlockEnd = new HashMap<>();
  private final List<Node> phis = new ArrayList<>();
  private final Map<Long, Node> constants = new HashMap<>();

  /** By variable id and offset. */
  private final Map<List<Number>, Node> symbols = new LinkedHashMap<>();

  private SsaBuilder(Function function, ControlFlow flow) {
    body = new SsaBody(function, flow);
    writes = new int[function.registers().size()];
    onlyDefinition = new Node[writes.length];
  }

  static SsaBody build(Function function, ControlFlow flow) {
    SsaBuilder builder = new SsaBuilder(function, flow);
    for (Instruction instruction : function.instructions()) {
      for (Operand.Register register : RegisterUse.writes(instruction)) {
        builder.writes[register.id()]++;
      }
    }
    for (ControlFlow.Block block : flow.blocks()) {
      for (int i = block.first(); i < block.end(); i++) {
        builder.add(function.instructions().get(i), block.index());
      }
    }
    builder.completePhis();
    builder.body.blocks.get(0).addAll(0, builder.symbols.values());
    builder.body.prune();
    return builder.body;
  }

  private void add(Instruction instruction, int block) {
    Node node = new Node(instruction.opcode(), instruction, block, 0);
    node.name = List.of(instruction.opcode(), instruction.modifiers());
    for (String modifier : instruction.modifiers()) {
      Type type = Type.named(modifier);
      node.type = type == null ? node.type : type;
    }
    List<Operand.Register> results = RegisterUse.writes(instruction);
    int firstSource = results.isEmpty() || node.is(Trait.ACCUMULATES) ? 0 : 1;
    for (int i = firstSource; i < instruction.operands().size(); i++) {
      addInputs(node, instruction.operand(i));
    }
    if (node.is("ret")) {
      body.function.results().stream()
          .filter(Operand.Register.class::isInstance)
          .forEach(result -> addInputs(node, result));
    }
    if (node.isAccess() && node.inputs.isEmpty()) {
      node.opcode = "malformed";
    }
    node.pinned = Effects.isPinned(node);
    if (instruction.guard() != null) {
      node.guard = read(instruction.guard().predicate(), node);
      // Lanes that fail the guard keep the old value.
      for (Operand.Register result : results) {
        if (writes[result.id()] > 1) {
          node.inputs.add(read(result, node));
        }
      }
      node.pinned |= !node.is("ld");
    }
    body.blocks.get(block).add(node);
    define(node, results);
  }

  private void define(Node node, List<Operand.Register> results) {
    boolean whole = results.size() == 1 && !(node.instruction.operand(0) instanceof Operand.Vector);
    for (int i = 0; i < results.size(); i++) {
      Operand.Register register = results.get(i);
      int bits = register.type().bits();
      node.bits += bits > 1 || whole ? bits : 0;
      Node value = node;
      if (!whole) {
        value = new Node(Node.PART, node.instruction, node.block, bits);
        value.inputs.add(node);
        value.literal = register.id();
        body.blocks.get(node.block).add(value);
      }
      onlyDefinition[register.id()] = value;
      if (writes[register.id()] > 1) {
        atBlockEnd.put(key(node.block, register.id()), value);
      }
    }
  }

  private void addInputs(Node node, Operand operand) {
    if (operand instanceof Operand.Register register) {
      node.inputs.add(read(register, node));
    } else if (operand instanceof Operand.Not not) {
      node.inputs.add(read(not.predicate(), node));
    } else if (operand instanceof Operand.Immediate immediate) {
      node.inputs.add(constant(immediate.as(node.type), node));
    } else if (operand instanceof Operand.Symbol symbol) {
      node.inputs.add(symbol(symbol, node));
    } else if (operand instanceof Operand.FunctionName && !node.is("call")) {
      node.inputs.add(constant(1, node));
    } else if (operand instanceof Operand.Special special) {
      Node read = new Node(Node.SPECIAL, node.instruction, node.block, 32);
      read.name = special.name();
      read.pinned = special.isClock();
      body.blocks.get(node.block).add(read);
      node.inputs.add(read);
    } else if (operand instanceof Operand.Address address) {
      node.literal = address.offset();
      if (address.base() == null) {
        node.inputs.add(constant(0, node));
      } else {
        addInputs(node, address.base());
      }
    } else if (operand instanceof Operand.Vector vector) {
      vector.elements().forEach(element -> addInputs(node, element));
    } else if (operand instanceof Operand.Coordinates coordinates) {
      coordinates.elements().forEach(element -> addInputs(node, element));
    }
  }

  private Node constant(long bits, Node user) {
    Node node = constants.get(bits);
    if (node == null) {
      node = new Node(Node.CONSTANT, user.instruction, 0, 0);
      node.literal = bits;
      constants.put(bits, node);
    }
    return node;
  }

  private Node symbol(Operand.Symbol symbol, Node user) {
    List<Number> key = List.of(symbol.variable().id(), symbol.offset());
    Node node = symbols.get(key);
    if (node == null) {
      Variable variable = symbol.variable();
      node =
          new Node(
              Node.SYMBOL, user.instruction, 0, variable.space() == StateSpace.GLOBAL ? 64 : 32);
      node.name = variable;
      node.literal = symbol.offset();
      symbols.put(key, node);
    }
    return node;
  }

  /** A register with no value here is a function's argument, or undefined: either is free. */
  private Node read(Operand.Register register, Node user) {
    if (writes[register.id()] > 1) {
      return valueIn(user.block, register, user.instruction);
    }
    Node definition = onlyDefinition[register.id()];
    if (definition == null) {
      definition = new Node(Node.FREE, user.instruction, 0, register.type().bits());
      definition.pinned = true;
      body.blocks.get(0).add(0, definition);
      onlyDefinition[register.id()] = definition;
    }
    return definition;
  }

  private Node valueIn(int block, Operand.Register register, Instruction reader) {
    Node value = atBlockEnd.get(key(block, register.id()));
    if (value == null) {
      value = new Node(Node.PHI, reader, block, register.type().bits());
      value.variables.add(register.id());
      atBlockEnd.put(key(block, register.id()), value);
      phis.add(value);
    }
    return value;
  }

  private void completePhis() {
    for (int i = 0; i < phis.size(); i++) {
      Node phi = phis.get(i);
      Operand.Register register = body.function.registers().get(phi.variables.get(0));
      for (int predecessor : body.flow.blocks().get(phi.block).predecessors()) {
        phi.inputs.add(valueIn(predecessor, register, phi.instruction));
      }
    }
    phis.sort(Comparator.comparingInt(phi -> phi.block));
    boolean changed = true;
    while (changed) {
      changed = false;
      for (Node phi : phis) {
        changed |= phi.replacement == null && dropIfTrivial(phi);
      }
    }
    for (Node phi : phis) {
      if (phi.replacement == null) {
        body.blocks.get(phi.block).add(0, phi);
        for (Node input : phi.inputs) {
          if (input.current().variables.isEmpty()) {
            input.current().variables.add(phi.variables.get(0));
          }
        }
      }
    }
  }

  private static boolean dropIfTrivial(Node phi) {
    SsaBody.applyReplacements(phi);
    Node only = null;
    for (Node input : phi.inputs) {
      if (input != phi && input != only) {
        if (only != null) {
          return false;
        }
        only = input;
      }
    }
    phi.replacement = only;
    return only != null;
  }

  private long key(int block, int register) {
    return (long) block * writes.length + register;
  }
}
