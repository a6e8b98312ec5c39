package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.OpClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Orders a region's instructions as ptxas did. Requests and waits keep their ranks. The model's
 * arithmetic is not quite the machine's, so it may move a little to where its operands are ready.
 */
final class RankedScheduler {
  /** How many instructions one may overtake. */
  private static final int WINDOW = 12;

  private final List<ScheduleNode> tasks;
  private final double[] ranks;

  /** For each instruction, the highest rank among those that it depends on. */
  private final double[] operandsAt;

  private RankedScheduler(Draft draft) {
    tasks = draft.tasks;
    ranks = new double[tasks.size()];
    operandsAt = new double[tasks.size()];
    Dependences.connectRegisters(tasks);
    rankAfterOperands(draft);
    rankBeforeUsers(draft);
  }

  static List<ScheduleNode> schedule(Draft draft) {
    return new RankedScheduler(draft).order();
  }

  private static boolean isFixed(ScheduleNode task) {
    OpClass kind = task.node.kind;
    return task.isRequest()
        || kind == OpClass.WAIT
        || (kind != null && kind.isSpill())
        || task.node.isFence();
  }

  /** Nothing comes before a request that it needs, or after the branch or barrier at the end. */
  private void rankAfterOperands(Draft draft) {
    double[] floors = new double[tasks.size()];
    double previous = 0;
    for (ScheduleNode task : tasks) {
      double floor = floors[task.index];
      // What has no rank is left until it is needed, unless nothing here needs it.
      double unranked =
          task.dependents.isEmpty() || task.node.isFence()
              ? Math.max(previous, operandsAt[task.index])
              : Double.MAX_VALUE;
      double rank = Math.max(floor, draft.ranks.getOrDefault(task, unranked));
      rank = task.node.isFence() && task.index == draft.last ? Double.MAX_VALUE : rank;
      ranks[task.index] = rank;
      boolean known = rank < Double.MAX_VALUE;
      previous = known ? rank : previous;
      for (ScheduleNode.Dependent dependent : task.dependents) {
        int later = dependent.task().index;
        floors[later] = Math.max(floors[later], known && isFixed(task) ? rank : floor);
        operandsAt[later] = Math.max(operandsAt[later], known ? rank : operandsAt[task.index]);
      }
    }
  }

  private void rankBeforeUsers(Draft draft) {
    for (int index = tasks.size() - 1; index >= 0; index--) {
      ScheduleNode task = tasks.get(index);
      boolean ranked = draft.ranks.containsKey(task);
      for (ScheduleNode.Dependent dependent : task.dependents) {
        double needed = ranks[dependent.task().index];
        double early = Math.max(operandsAt[index], needed - dependent.cycles() / 2.0);
        ranks[index] = Math.min(ranks[index], ranked ? needed : Math.min(needed, early));
      }
    }
  }

  private List<ScheduleNode> order() {
    Comparator<ScheduleNode> byRank = Comparator.comparingDouble(task -> ranks[task.index]);
    NavigableSet<ScheduleNode> left = new TreeSet<>(byRank.thenComparingInt(task -> task.index));
    left.addAll(tasks);
    IssueClock clock = new IssueClock();
    List<ScheduleNode> order = new ArrayList<>();
    while (!left.isEmpty()) {
      ScheduleNode best = left.first();
      int weighed = 0;
      for (ScheduleNode task : left) {
        if (weighed++ == WINDOW || isFixed(task)) {
          break;
        }
        if (task.unissuedPredecessors == 0 && clock.issueTime(task) < clock.issueTime(best)) {
          best = task;
        }
      }
      left.remove(best);
      order.add(best);
      clock.issue(best, task -> {});
    }
    return order;
  }
}
