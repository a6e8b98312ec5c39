package io.github.warpsim.compiler.internal.compile;

import io.github.warpsim.compiler.internal.ir.Op;
import io.github.warpsim.compiler.internal.ir.Term;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.ptx.ControlFlow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Finds the values that vary between the lanes of a path; the rest are computed once for it.
 *
 * <p>A value varies if it is computed from one that does, or if lanes can diverge at a branch, give
 * it different values and reconverge while it is live. Only the first rule is needed for right
 * results, since paths do not merge while their scalars differ. The second lets them merge.
 */
final class Uniformity {
  private final ControlFlow flow;
  private final Liveness liveness;

  /** For each value, the operations whose outputs vary if it does. */
  private final List<List<Op>> dependents = new ArrayList<>();

  private final Map<Op, Integer> branches = new IdentityHashMap<>();
  private final Deque<Value> unvisited = new ArrayDeque<>();

  /** For each block, the join for which {@link #skip} last examined its writes, or -1. */
  private final int[] skippedTo;

  private Uniformity(ControlFlow flow, Liveness liveness, int values) {
    this.flow = flow;
    this.liveness = liveness;
    skippedTo = new int[flow.blocks().size()];
    Arrays.fill(skippedTo, -1);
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
    if ((value.varying || value.laneMask) && ops.isEmpty()) {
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

  /**
   * Lanes that diverge at a branch can reconverge in any block that two of its successors reach.
   */
  private void diverge(int branch) {
    int postDominator = flow.immediatePostDominator(branch);
    List<Integer> successors = flow.blocks().get(branch).successors();
    if (successors.size() == 2 && successors.contains(postDominator)) {
      skip(successors.get(successors.get(0) == postDominator ? 1 : 0), postDominator);
      return;
    }
    Set<Integer> region = new HashSet<>();
    Set<Integer> joins = new HashSet<>();
    for (int successor : successors) {
      Set<Integer> seen = new HashSet<>();
      for (int block : reach(successor, postDominator, seen::add)) {
        if (!region.add(block)) {
          joins.add(block);
        }
      }
    }
    region.remove(postDominator);
    varyIfLive(region, liveness.liveIn(joins));
  }

  /**
   * Lanes that jump straight to a block meet the others only there. A run of early exits or breaks
   * all skip the same blocks, so each of those is looked at once.
   */
  private void skip(int first, int join) {
    List<Integer> fresh =
        reach(
            first,
            join,
            block -> {
              boolean unseen = block != join && skippedTo[block] != join;
              skippedTo[block] = join;
              return unseen;
            });
    varyIfLive(fresh, liveness.liveIn(List.of(join)));
  }

  private void varyIfLive(Iterable<Integer> writers, Set<Value> liveAtJoins) {
    for (int block : writers) {
      for (Value value : liveness.written(block)) {
        if (liveAtJoins.contains(value)) {
          vary(value);
        }
      }
    }
  }

  /** Returns the blocks reached from one, up to and including another, that pass a test. */
  private List<Integer> reach(int start, int stop, IntPredicate firstVisit) {
    List<Integer> reached = new ArrayList<>();
    if (firstVisit.test(start)) {
      reached.add(start);
    }
    for (int i = 0; i < reached.size(); i++) {
      int block = reached.get(i);
      for (int successor : flow.blocks().get(block).successors()) {
        if (block != stop && firstVisit.test(successor)) {
          reached.add(successor);
        }
      }
    }
    return reached;
  }
}
