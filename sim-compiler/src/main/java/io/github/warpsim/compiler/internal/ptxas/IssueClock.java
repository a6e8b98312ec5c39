package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.OpClass;
import java.util.Objects;
import java.util.function.Consumer;

/** The cycle that a schedule has reached, as the compiler reckons it. */
final class IssueClock {
  private final int[] pipeFreeAt = new int[OpClass.values().length];
  private int now;

  int now() {
    return now;
  }

  int issueTime(ScheduleNode task) {
    return Math.max(now, Math.max(task.readyAt, pipeFreeAt[pipe(task).ordinal()]));
  }

  /** Issues an instruction, and gives the consumer each one that waited only for it. */
  void issue(ScheduleNode task, Consumer<ScheduleNode> ready) {
    now = issueTime(task);
    OpClass pipe = pipe(task);
    pipeFreeAt[pipe.ordinal()] = now + task.node.repeat * interval(pipe);
    for (ScheduleNode.Dependent dependent : task.dependents) {
      ScheduleNode later = dependent.task();
      later.readyAt = Math.max(later.readyAt, now + dependent.cycles());
      if (--later.unissuedPredecessors == 0) {
        ready.accept(later);
      }
    }
    now++;
  }

  private static OpClass pipe(ScheduleNode task) {
    return Objects.requireNonNull(task.node.kind);
  }

  private static int interval(OpClass pipe) {
    return switch (pipe) {
      case INTEGER, MULTIPLY, DOUBLE -> 2;
      case MEMORY, SHUFFLE, SPILL_LOAD, SPILL_STORE -> 4;
      case SPECIAL -> 8;
      default -> 1;
    };
  }
}
