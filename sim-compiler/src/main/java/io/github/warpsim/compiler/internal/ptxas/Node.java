package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.BankReads;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Trait;
import io.github.warpsim.ptx.Type;
import io.github.warpsim.ptx.Unit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation, and the one value that it defines.
 *
 * <p>A node starts as a PTX instruction. The passes rewrite it in place, until {@link Selection}
 * makes it a machine instruction by giving it a {@link #kind}. A node left without one costs
 * nothing.
 */
final class Node {
  static final String CONSTANT = "constant";
  static final String SYMBOL = "symbol";
  static final String SPECIAL = "special";
  static final String PHI = "phi";

  /** One of the results of its input, such as an element of a vector load. */
  static final String PART = "part";

  /** Work that its users' operands do for nothing, such as a negation. */
  static final String FREE = "free";

  /** A word at a fixed place in a constant bank, which is where kernel parameters live. */
  static final String BANKED = "banked";

  /** An argument or a call's result: it takes a register, but no instruction. */
  static final String RECEIVED = "received";

  /** The instruction that it is charged to. */
  final Instruction instruction;

  /** A load's, store's or atomic's first input is the base of its address. */
  final List<Node> inputs = new ArrayList<>(3);

  /** As of the last {@link SsaBody#prune()}, with a user listed once for each use. */
  final List<Node> users = new ArrayList<>(2);

  /** The PTX registers through which it reaches a phi; for a phi, the one that it stands for. */
  final List<Integer> variables = new ArrayList<>(0);

  String opcode;
  int block;
  @Nullable Node guard;

  /** The last type that the instruction names: that of its sources. */
  Type type = Type.B32;

  /** The width of the result: 1 for a predicate, 0 for none. */
  int bits;

  /** A constant's bits, an address's offset, or a part's number. */
  long literal;

  /**
   * What tells it from others with the same opcode and inputs: a variable, or modifiers. After
   * {@link CopyCoalescing}, an access has its base here.
   */
  Object name = "";

  /** Whether it has an effect beyond its result, or a result that may differ each time. */
  boolean pinned;

  /** Whether it only counts a loop's iterations, so that unrolled copies can do without it. */
  boolean loopControl;

  /** The line of a constant bank that it reads, unless that is a kernel parameter's. */
  @Nullable Object constantLine;

  boolean divergent;
  @Nullable OpClass kind;
  int repeat = 1;

  /** Its reads of the register file, if {@link ListingMatcher} has found it. */
  @Nullable BankReads banks;

  /**
   * Its number in the order of {@link SsaBody#nodes()}, as of the last {@link SsaBody#number()}.
   */
  int position;

  /** The node that its users should use in its place; {@link SsaBody#prune()} sees to it. */
  @Nullable Node replacement;

  Node(String opcode, Instruction instruction, int block, int bits) {
    this.opcode = opcode;
    this.instruction = instruction;
    this.block = block;
    this.bits = bits;
  }

  /** Returns a new machine instruction in the same block, charged to the same PTX instruction. */
  Node beside(String mnemonic, int resultBits, List<Node> operands) {
    Node node = new Node(mnemonic, instruction, block, resultBits);
    node.become(mnemonic);
    node.inputs.addAll(operands);
    node.loopControl = loopControl;
    return node;
  }

  /** Makes this the machine instruction with the given mnemonic. */
  void become(String mnemonic) {
    Mnemonics.Cost cost = Mnemonics.cost(mnemonic);
    opcode = mnemonic;
    kind = cost.kind();
    repeat = cost.repeat();
  }

  Node copy() {
    Node node = new Node(opcode, instruction, block, bits);
    node.inputs.addAll(inputs);
    node.variables.addAll(variables);
    node.guard = guard;
    node.literal = literal;
    node.name = name;
    node.pinned = pinned;
    node.kind = kind;
    node.repeat = repeat;
    node.position = position;
    return node;
  }

  Node input(int index) {
    return inputs.get(index);
  }

  /** Returns the inputs and the guard. */
  List<Node> operands() {
    if (guard == null) {
      return inputs;
    }
    List<Node> all = new ArrayList<>(inputs);
    all.add(guard);
    return all;
  }

  Node current() {
    Node node = this;
    while (node.replacement != null) {
      node = node.replacement;
    }
    return node;
  }

  boolean is(String wanted) {
    return opcode.equals(wanted);
  }

  /** Returns whether it is still the PTX instruction that it began as, and that has a trait. */
  boolean is(Trait trait) {
    return is(instruction.opcode()) && instruction.is(trait);
  }

  /** Returns whether it is still its PTX instruction, and that runs on a unit. */
  boolean runsOn(Unit unit) {
    return is(instruction.opcode()) && instruction.unit() == unit;
  }

  boolean has(String modifier) {
    return instruction.has(modifier);
  }

  /** Returns whether it may be moved, shared or folded into its users. */
  boolean isPure() {
    return !pinned && !isAccess() && !is(PHI);
  }

  /** Returns whether it is a load, store or atomic with a base and an offset. */
  boolean isAccess() {
    return is("ld") || is("st") || is(Trait.ATOMIC);
  }

  /** Returns whether it is a pure operation with the given opcode and number of inputs. */
  boolean isPlain(String wanted, int arity) {
    return is(wanted) && !pinned && inputs.size() == arity;
  }

  /** Returns whether the machine's scheduler may move nothing across it. */
  boolean isFence() {
    return kind == OpClass.JUMP
        || kind == OpClass.BRANCH
        || kind == OpClass.FENCE
        || is("BAR")
        || is("EXIT");
  }

  /** Returns the number of 32-bit registers that its result takes. */
  int words() {
    return bits <= 1 || kind == OpClass.UNIFORM ? 0 : (bits + 31) / 32;
  }
}
