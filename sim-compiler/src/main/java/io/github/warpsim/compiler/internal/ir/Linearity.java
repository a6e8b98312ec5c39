package io.github.warpsim.compiler.internal.ir;

import io.github.warpsim.compiler.internal.ir.Linear.Fixed;
import io.github.warpsim.compiler.internal.ir.Linear.Index;
import io.github.warpsim.compiler.internal.ir.Linear.Lanes;
import io.github.warpsim.compiler.internal.ir.Linear.Sum;
import io.github.warpsim.core.internal.exec.Routine;
import io.github.warpsim.core.internal.exec.Specials;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the registers that have a {@link Linear} form, as most indices, addresses and guards of a
 * regular kernel do, and adds the scalar operations that compute it. An access or a branch then
 * uses that form, and a register that nothing else reads is never computed for each lane.
 */
public final class Linearity {
  private final Routine routine;
  private final Frame frame;
  private final Consumer<Op> emitted;
  private final LinearRules rules = new LinearRules(this::keep);
  private final Map<Value, Definition> definitions = new HashMap<>();

  /** The values that are set once, from a thread's position and the launch's arguments alone. */
  private final Set<Value> pure = new HashSet<>();

  private int block;
  private int ptxLine;

  private record Definition(Linear form, int block) {}

  Linearity(Routine routine, Frame frame, Consumer<Op> emitted) {
    this.routine = routine;
    this.frame = frame;
    this.emitted = emitted;
  }

  void start(Instruction instruction) {
    block = routine.flow.blockAt(instruction.index());
    ptxLine = instruction.ptxLine();
  }

  /** Takes note of what a register has just been set to. */
  void note(Operand.Register register, Term term) {
    Linear form = frame.isSetOnce(register) ? formOf(term) : null;
    if (form == null) {
      return;
    }
    Value value = frame.register(register);
    Linear kept;
    if (form instanceof Fixed fixed) {
      kept =
          new Fixed(
              fixed.first() instanceof Term.Constant ? fixed.first() : new Term.Read(value),
              fixed.perBlock());
    } else if (form instanceof Index index) {
      kept = new Index(keep(index.first()), index.slopes());
    } else if (form instanceof Sum sum) {
      kept = new Sum(keep(sum.first()), sum.parts());
    } else {
      kept = new Lanes(keep(form.first()));
    }
    definitions.put(value, new Definition(kept, block));
    pure.add(value);
  }

  /** Returns the form of an address that differs between lanes, or null if it has none. */
  public @Nullable Sum address(Term term) {
    Linear form = formOf(term);
    return (form instanceof Index ? rules.extend(form, true) : form) instanceof Sum sum
        ? sum
        : null;
  }

  /** Returns the mask of the lanes in which a predicate holds, or null if there is no such form. */
  @Nullable Term lanes(Term predicate) {
    return formOf(predicate) instanceof Lanes lanes ? lanes.first() : null;
  }

  private @Nullable Linear formOf(Term term) {
    if (term instanceof Term.Constant) {
      return new Fixed(term, false);
    }
    if (term instanceof Term.Read read) {
      Definition definition = definitions.get(read.value());
      return definition != null && isAlwaysAfter(definition.block) ? definition.form : null;
    }
    if (!(term instanceof Term.Call call)) {
      return null;
    }
    if (call.method().getDeclaringClass() == Specials.class) {
      return LinearRules.special(call);
    }
    List<Linear> operands = new ArrayList<>();
    for (Term argument : call.arguments()) {
      Linear operand = formOf(argument);
      if (operand == null) {
        return null;
      }
      operands.add(operand);
    }
    return rules.apply(call.method(), operands);
  }

  /** Tells whether a block dominates the present one. A dominator comes earlier in the order. */
  private boolean isAlwaysAfter(int earlier) {
    int at = block;
    while (at > earlier && earlier > 0) {
      at = routine.flow.immediateDominator(at);
    }
    return at == earlier || earlier == 0;
  }

  private Term keep(Term term) {
    if (!(term instanceof Term.Call)) {
      return term;
    }
    Value value = frame.temporary(term.wide());
    emitted.accept(new Op.Compute(value, term, ptxLine));
    pure.add(value);
    return new Term.Read(value);
  }

  /** Removes from a function's blocks whichever form of each register nothing uses. */
  public void dropUnused(List<List<Op>> blocks) {
    Set<Value> used = new HashSet<>();
    List<Op.Compute> candidates = new ArrayList<>();
    for (List<Op> ops : blocks) {
      for (Op op : ops) {
        if (op instanceof Op.Compute compute && pure.contains(compute.target())) {
          candidates.add(compute);
        } else {
          used.addAll(op.reads());
        }
      }
    }
    for (int at = candidates.size() - 1; at >= 0; at--) {
      if (used.contains(candidates.get(at).target())) {
        used.addAll(candidates.get(at).reads());
      }
    }
    pure.removeAll(used);
    blocks.forEach(
        ops ->
            ops.removeIf(
                op -> op instanceof Op.Compute compute && pure.contains(compute.target())));
  }
}
