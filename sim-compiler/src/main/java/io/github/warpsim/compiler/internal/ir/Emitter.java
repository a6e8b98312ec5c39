package io.github.warpsim.compiler.internal.ir;

import io.github.warpsim.compiler.internal.isa.Assignment;
import io.github.warpsim.compiler.internal.isa.UnsupportedFormException;
import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.Bits;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.Routine;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.exec.Terminator;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Type;
import io.github.warpsim.ptx.internal.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lowers one function, an instruction at a time. An <em>effect</em> is anything but arithmetic,
 * such as an access or a shuffle. To add one, ask for its {@link #guard}, its {@link #input}s and
 * its {@link #output}s, and then {@link #emit} the step that uses those values. Whatever is wrong
 * with an instruction is an {@link UnsupportedFormException}.
 */
@SuppressWarnings("NullAway.Init") // the instruction is set before each is lowered
public final class Emitter {
  public final Routine routine;
  public final Frame frame;
  public final KernelContext context;
  public final Terms terms;
  public final Indexing indexing;
  public final Linearity linearity;

  private final List<Value> reads = new ArrayList<>();
  private final List<Value> writes = new ArrayList<>();
  private final List<Runnable> afterwards = new ArrayList<>();

  /** For each address register, the first access through it since it was last written. */
  private final Map<Value, Leader> leaders = new HashMap<>();

  /** For each address register, the shared loads through it that a later one can still join. */
  private final Map<Value, List<Leader>> sharedReads = new HashMap<>();

  private List<Op> ops = new ArrayList<>();
  private Instruction instruction;
  private boolean polls;

  /**
   * The first access through an address register in a block. Later accesses through the same
   * register differ from it by a constant, so they reuse its lane pattern.
   *
   * @param offset the constant that it adds to the register
   */
  public record Leader(AccessSite site, long offset) {}

  public Emitter(Routine routine, Frame frame, KernelContext context) {
    this.routine = routine;
    this.frame = frame;
    this.context = context;
    terms = new Terms(frame, context);
    indexing = new Indexing(frame);
    linearity = new Linearity(routine, frame, op -> ops.add(op));
  }

  /** Starts a block, and returns the list that its operations will be added to. */
  public List<Op> startBlock() {
    ops = new ArrayList<>();
    polls = false;
    sharedReads.clear();
    leaders.clear();
    indexing.startBlock();
    return ops;
  }

  public void start(Instruction next) {
    instruction = next;
    linearity.start(next);
  }

  public Instruction instruction() {
    return instruction;
  }

  /** Returns the instruction's id among those of its kernel. */
  public int id() {
    return routine.firstId + instruction.index();
  }

  /**
   * Notes that the block reads what another thread may change, so a loop round it may be polling.
   */
  public void markPolling() {
    polls = true;
    // A later load must not be shown to the checks before one that may acquire.
    sharedReads.clear();
  }

  public boolean polling() {
    return polls;
  }

  public Operand operand(int position) {
    if (position >= instruction.operands().size()) {
      throw new UnsupportedFormException("operand " + (position + 1) + " is missing");
    }
    return instruction.operand(position);
  }

  /** Returns the instruction's last type. */
  public Type type() {
    List<Type> types = instruction.types();
    if (types.isEmpty()) {
      throw new UnsupportedFormException("it names no type");
    }
    return types.get(types.size() - 1);
  }

  /** Refuses any modifier that is neither a type nor in the set. */
  public void allow(Set<String> modifiers) {
    for (String modifier : instruction.modifiers()) {
      if (!modifiers.contains(modifier) && Type.named(modifier) == null) {
        throw new UnsupportedFormException(
            "."
                + modifier
                + " is not supported here"
                + Spelling.hint(modifier, modifiers.stream().sorted()));
      }
    }
  }

  /** Returns which of the alternatives the instruction names. */
  public String choice(String... alternatives) {
    for (String alternative : alternatives) {
      if (instruction.has(alternative)) {
        return alternative;
      }
    }
    throw new UnsupportedFormException("it needs one of ." + String.join(", .", alternatives));
  }

  /** Returns the block that follows the instruction in the text. */
  public CodeBlock next() {
    return blockAt(instruction.index() + 1);
  }

  /** Returns where lanes that fail the guard of a branch go, or null if it has none. */
  public @Nullable CodeBlock nextIfGuarded() {
    return instruction.guard() == null ? null : next();
  }

  public CodeBlock blockAt(int instructionIndex) {
    return routine.blocks.get(routine.flow.blockAt(instructionIndex));
  }

  /** Adds what a scalar instruction assigns. */
  public void assign(List<Assignment> assignments) {
    List<Value> targets = new ArrayList<>();
    List<Term> results = new ArrayList<>();
    for (Assignment assignment : assignments) {
      Term result = terms.of(assignment.value());
      if (!(assignment instanceof Assignment.ToOperand to)) {
        targets.add(frame.carry());
        results.add(result);
      } else if (!(to.destination() instanceof Operand.Sink)) {
        Operand.Register register = destination(to.destination());
        targets.add(frame.register(register));
        results.add(Terms.widened(result, to.type(), register));
      }
    }
    for (int i = 0; i < targets.size(); i++) {
      Term result = guarded(targets.get(i), results.get(i));
      results.set(i, targets.size() == 1 ? result : new Term.Read(intoTemporary(result)));
    }
    for (int i = 0; i < targets.size(); i++) {
      compute(targets.get(i), results.get(i));
    }
    if (assignments.size() == 1
        && targets.size() == 1
        && assignments.get(0) instanceof Assignment.ToOperand to) {
      linearity.note(destination(to.destination()), results.get(0));
    }
  }

  /** Sets a destination operand, in the lanes that pass the guard. */
  public void assign(Operand destination, Type type, Term result) {
    if (!(destination instanceof Operand.Sink)) {
      Operand.Register register = destination(destination);
      Value target = frame.register(register);
      Term term = guarded(target, Terms.widened(result, type, register));
      compute(target, term);
      linearity.note(register, term);
    }
  }

  /** Sets a value, in the lanes that pass the guard. */
  public void assign(Value target, Term result) {
    compute(target, guarded(target, result));
  }

  private static Operand.Register destination(Operand operand) {
    if (operand instanceof Operand.Vector vector && vector.elements().size() == 1) {
      return destination(vector.elements().get(0));
    }
    if (operand instanceof Operand.Register register) {
      return register;
    }
    throw new UnsupportedFormException("its destination must be a register");
  }

  /** Arithmetic has no side effect, so a guard only chooses between the new value and the old. */
  private Term guarded(Value target, Term result) {
    Instruction.Guard guard = instruction.guard();
    if (guard == null) {
      return result;
    }
    Term old = new Term.Read(target);
    return Term.call(
        Bits.class,
        target.wide ? "chooseWide" : "choose",
        terms.of(guard.predicate(), Type.PRED),
        guard.negated() ? old : result,
        guard.negated() ? result : old);
  }

  private void compute(Value target, Term term) {
    changed(target);
    ops.add(new Op.Compute(target, term, instruction.ptxLine()));
  }

  private void changed(Value value) {
    leaders.remove(value);
    sharedReads.remove(value);
    indexing.changed(value);
  }

  private Value intoTemporary(Term term) {
    Value temporary = frame.temporary(term.wide());
    compute(temporary, term);
    return temporary;
  }

  public Guard guard() {
    Instruction.Guard guard = instruction.guard();
    if (guard == null) {
      return Guard.ALWAYS;
    }
    Term predicate = terms.of(guard.predicate(), Type.PRED);
    Term lanes = linearity.lanes(predicate);
    Value value = lanes == null ? input(predicate) : input(new Term.Read(intoTemporary(lanes)));
    value.laneMask = lanes != null;
    return new Guard(value, guard.negated());
  }

  /** Returns a value, scalar or varying, in which the next effect finds an operand. */
  public Value input(Operand operand, Type type) {
    return input(terms.of(operand, type));
  }

  public Value input(Term term) {
    Value value = term instanceof Term.Read read ? read.value() : intoTemporary(term);
    reads.add(value);
    return value;
  }

  /**
   * Returns a value that gives the next effect a copy of a term in every lane, even if it is
   * uniform.
   */
  public Value varyingInput(Term term) {
    Value value = frame.temporary(term.wide());
    value.varying = true;
    if (term instanceof Term.Read read) {
      ops.add(new Op.Spread(value, read.value(), instruction.ptxLine()));
    } else {
      compute(value, term);
    }
    reads.add(value);
    return value;
  }

  /** Returns the value that the next effect must set to give a destination a result of a type. */
  public Value output(Operand destination, Type type) {
    if (!(destination instanceof Operand.Sink)) {
      Operand.Register register = destination(destination);
      Terms.requireFits(register, type);
      if (register.type().bits() == type.bits()) {
        return output(frame.register(register));
      }
    }
    Value raw = scratchOutput(type.bits() == Long.SIZE);
    afterwards(() -> assign(destination, type, new Term.Read(raw)));
    return raw;
  }

  /** Notes that the next effect sets a value, in the lanes that pass the guard. */
  public Value output(Value value) {
    writes.add(value);
    if (instruction.guard() != null) {
      reads.add(value);
    }
    return value;
  }

  /** Returns a new value for the next effect to set. */
  public Value scratchOutput(boolean wide) {
    Value value = frame.temporary(wide);
    writes.add(value);
    return value;
  }

  /** Defers assignments, such as unpacking an output, until the next effect has been added. */
  public void afterwards(Runnable assignments) {
    afterwards.add(assignments);
  }

  /** Adds an effect whose outputs are varying. The step is made after slot allocation. */
  public void emit(Supplier<Step> step) {
    emit(false, step);
  }

  /** Adds an effect; if {@code keepsUniform}, its outputs are scalars when its inputs are. */
  public void emit(boolean keepsUniform, Supplier<Step> step) {
    sharedReads.clear();
    add(false, keepsUniform, step);
  }

  /** Adds an effect that leaves memory as it is. */
  public void emitLoad(boolean keepsUniform, Supplier<Step> step) {
    add(true, keepsUniform, step);
  }

  private void add(boolean onlyLoads, boolean keepsUniform, Supplier<Step> step) {
    ops.add(new Op.Effect(List.copyOf(reads), List.copyOf(writes), onlyLoads, keepsUniform, step));
    writes.forEach(this::changed);
    reads.clear();
    writes.clear();
    afterwards.forEach(Runnable::run);
    afterwards.clear();
  }

  /**
   * Adds an effect at which the path may wait. Other paths then overwrite the host thread's lane
   * patterns, so no later access may reuse an earlier one's.
   */
  public void emitWaiting(Supplier<Step> step) {
    leaders.clear();
    emit(step);
  }

  /** Ends the block. The terminator is made after slot allocation. */
  public void end(Supplier<Terminator> terminator) {
    requireDirectOutputs();
    ops.add(new Op.End(List.copyOf(reads), List.copyOf(writes), terminator));
    reads.clear();
    writes.clear();
  }

  /** Refuses outputs that would need assignments after the effect, for one that cannot have any. */
  public void requireDirectOutputs() {
    if (!afterwards.isEmpty()) {
      throw new UnsupportedFormException("its destination must be a register of exactly its type");
    }
  }

  /** Returns the open group of shared loads through a register, for the caller to add to. */
  public List<Leader> sharedReads(Value register) {
    return sharedReads.computeIfAbsent(register, key -> new ArrayList<>());
  }

  /** Returns the {@link Leader} of a register; if it has none, this access becomes it. */
  public @Nullable Leader leader(Value register, Leader candidate) {
    return instruction.guard() == null ? leaders.putIfAbsent(register, candidate) : null;
  }
}
