package io.github.warpsim.core.internal.compile;

import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.internal.ir.Op;
import io.github.warpsim.core.internal.ir.Term;
import io.github.warpsim.ptx.ControlFlow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the values that vary between the lanes of a path; the rest are computed once for it.
 *
 * <p>A value varies if it is computed from one that does, or if lanes can part at a branch, give it
 * different values and meet again while it is live. Only the first rule is needed for right
 * results, since paths do not merge while their scalars differ. The second lets them merge.
 */
final class Uniformity {
  private final ControlFlow flow;
  private final Liveness liveness;

  /** For each value, the operations whose outputs vary if it does. */
  private final List<List<Op>> dependents = new ArrayList<>();

  private final Map<Op, Integer> branches = new IdentityHashMap<>();
  private final Deque<Value> unvisited = new ArrayDeque<>();

  private Uniformity(ControlFlow flow, Liveness liveness, int values) {
    this.flow = flow;
    this.liveness = liveness;
    for (int i = 0; i < values; i++) {
      dependents.add(new ArrayList<>(1));
    }
  }

  /** Sets {@link Value#varying} where it is needed, and leaves it set where it is already. */
  static void mark(ControlFlow flow, List<List<Op>> blocks, Liveness liveness, int values) {
    Uniformity analysis = new Uniformity(flow, liveness, values);
    for (int block = 0; block < blocks.size(); block++) {
      for (Op op : blocks.get(block)) {
        analysis.add(op, block);
      }
    }
    analysis.propagate();
  }

  private void add(Op op, int block) {
    op.reads().forEach(value -> depend(op, value));
    if (op instanceof Op.End && flow.blocks().get(block).successors().size() > 1) {
      branches.put(op, block);
    }
    if (op instanceof Op.Effect effect && effect.keepsUniform()) {
      // Its outputs are all scalars or all varying.
      op.writes().forEach(value -> depend(op, value));
    } else if (variesByItself(op)) {
      op.writes().forEach(this::vary);
    }
  }

  private void depend(Op op, Value value) {
    List<Op> ops = dependents.get(value.id);
    if (value.varying && ops.isEmpty()) {
      unvisited.add(value);
    }
    ops.add(op);
  }

  private static boolean variesByItself(Op op) {
    return !(op instanceof Op.Compute compute) || compute.term().contains(Term.LANE);
  }

  private void vary(Value value) {
    if (!value.varying) {
      value.varying = true;
      unvisited.add(value);
    }
  }

  private void propagate() {
    while (!unvisited.isEmpty()) {
      for (Op op : dependents.get(unvisited.remove().id)) {
        op.writes().forEach(this::vary);
        Integer block = branches.remove(op);
        if (block != null) {
          diverge(block);
        }
      }
    }
  }

  /** Lanes that part at a branch can meet in any block that two of its successors reach. */
  private void diverge(int branch) {
    int postDominator = flow.immediatePostDominator(branch);
    BitSet region = new BitSet();
    BitSet meetings = new BitSet();
    for (int successor : flow.blocks().get(branch).successors()) {
      BitSet reached = reach(successor, postDominator);
      BitSet twice = (BitSet) reached.clone();
      twice.and(region);
      meetings.or(twice);
      region.or(reached);
    }
    if (postDominator >= 0) {
      region.clear(postDominator);
    }
    liveness.carried(region, meetings).forEach(this::vary);
  }

  /** Returns the blocks reached from one, up to and including another. */
  private BitSet reach(int start, int stop) {
    BitSet reached = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(List.of(start));
    reached.set(start);
    while (!open.isEmpty()) {
      int block = open.pop();
      for (int successor :
          block == stop ? List.<Integer>of() : flow.blocks().get(block).successors()) {
        if (!reached.get(successor)) {
          reached.set(successor);
          open.push(successor);
        }
      }
    }
    return reached;
  }
}
