package io.github.warpsim.compiler.internal.ptxas;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;

/**
 * Orders a straight run of instructions as ptxas's list scheduler would: at each step, the one that
 * can issue soonest and has the longest chain behind it, so long as its result finds a register.
 * Loads therefore rise above their uses until the registers run out.
 */
final class InstructionScheduler {
  /** How many ready instructions are weighed at each step, which keeps the work linear. */
  private static final int WINDOW = 64;

  /** The registers that ptxas leaves itself for reordering, however high the pressure. */
  private static final int LEAST_HEADROOM = 4;

  /** A load's address that is this near to ready is worth waiting for when registers are few. */
  private static final int SHORT_WAIT = 12;

  /**
   * A thread has seven predicates, and ptxas is seen to give about this many to loads in flight.
   */
  private static final int MOST_GUARDS_HELD = 3;

  private final List<ScheduleNode> tasks;
  private final Map<Node, Integer> heldGuards = new HashMap<>();
  private final LiveRanges liveness;
  private final NavigableSet<ScheduleNode> ready =
      new TreeSet<>(Comparator.comparingInt(t -> t.index));

  // Program order, from the oldest instruction that has not issued. Later ones may have issued.
  private final Queue<ScheduleNode> unissued = new ArrayDeque<>();
  private final Queue<ScheduleNode> unissuedLoads = new ArrayDeque<>();
  private final Queue<ScheduleNode> unissuedFences = new ArrayDeque<>();

  private final IssueClock clock = new IssueClock();
  private final int lastPosition;
  private final List<ScheduleNode> order = new ArrayList<>();
  private final int keptBack;
  private final double roomAtStart;
  private double room;
  private boolean ranShort;

  private InstructionScheduler(
      List<ScheduleNode> tasks, LiveRanges liveness, int registers, int keptBack) {
    this.keptBack = keptBack;
    this.tasks = tasks;
    this.liveness = liveness;
    int first = Integer.MAX_VALUE;
    int last = 0;
    for (ScheduleNode task : tasks) {
      first = Math.min(first, task.node.position);
      last = Math.max(last, task.node.position);
      unissued.add(task);
      if (task.unissuedPredecessors == 0) {
        ready.add(task);
      }
      if (task.isLoad()) {
        unissuedLoads.add(task);
      }
      if (task.node.isFence()) {
        unissuedFences.add(task);
      }
    }
    lastPosition = last;
    int limit =
        Math.max(
            registers - Spilling.RESERVED_REGISTERS, liveness.peak(first, last) + LEAST_HEADROOM);
    room = limit - liveness.before(first);
    roomAtStart = room;
  }

  /**
   * Returns instructions in issue order. None issues before every load of an earlier stage has.
   *
   * <p>Loads can take so many registers that the arithmetic has none to overlap in. If registers
   * ran short, schedules that keep some back from loads are tried too, and the shortest wins.
   */
  static List<ScheduleNode> schedule(List<ScheduleNode> draft, LiveRanges liveness, int registers) {
    if (draft.isEmpty()) {
      return List.of();
    }
    InstructionScheduler best = attempt(draft, liveness, registers, 0);
    int room = (int) best.roomAtStart;
    if (best.ranShort) {
      for (int keptBack : new int[] {room / 3, 2 * room / 3}) {
        InstructionScheduler other = attempt(draft, liveness, registers, keptBack);
        best = other.clock.now() < best.clock.now() ? other : best;
      }
    }
    return best.order;
  }

  private static InstructionScheduler attempt(
      List<ScheduleNode> draft, LiveRanges liveness, int registers, int keptBack) {
    List<ScheduleNode> tasks =
        draft.stream().map(task -> new ScheduleNode(task.node, task.index, task.stage)).toList();
    Dependences.connect(tasks);
    InstructionScheduler scheduler = new InstructionScheduler(tasks, liveness, registers, keptBack);
    while (scheduler.order.size() < tasks.size()) {
      scheduler.issue(scheduler.choose());
    }
    return scheduler;
  }

  /** The oldest instruction can always issue, and does if nothing else fits. */
  private ScheduleNode choose() {
    ScheduleNode oldest = unissued.element();
    int fence = unissuedFences.isEmpty() ? tasks.size() : unissuedFences.element().index;
    int stage = unissuedLoads.isEmpty() ? Integer.MAX_VALUE : unissuedLoads.element().stage;
    boolean tight = 2 * room < roomAtStart;
    boolean olderLoadIsNear = false;
    ScheduleNode best = null;
    int weighed = 0;
    for (ScheduleNode task : ready) {
      if (weighed++ == WINDOW || task.index >= fence) {
        break;
      }
      double growth = growth(task);
      boolean fits =
          growth <= 0 || growth <= room - (task.leadsToLoad && task != oldest ? keptBack : 0);
      ranShort |= !fits;
      if (task.stage > stage
          || needsAnotherGuard(task)
          || !fits
          || (growth > 0 && tight && olderLoadIsNear)) {
        continue;
      }
      olderLoadIsNear |= task.leadsToLoad && clock.issueTime(task) <= clock.now() + SHORT_WAIT;
      if (best == null || isBetter(task, best)) {
        best = task;
      }
    }
    return best == null ? oldest : best;
  }

  private boolean needsAnotherGuard(ScheduleNode task) {
    return task.isLoad()
        && task.node.guard != null
        && heldGuards.size() >= MOST_GUARDS_HELD
        && !heldGuards.containsKey(task.node.guard);
  }

  /** A load's guard is held until its result is read, if it guards the rest of an arm too. */
  private void holdGuards(ScheduleNode task) {
    if (task.isLoad() && guardsReader(task)) {
      heldGuards.merge(task.node.guard, 1, Integer::sum);
    }
    for (ScheduleNode producer : task.producers) {
      if (--producer.unissuedReaders == 0 && producer.isLoad() && guardsReader(producer)) {
        heldGuards.computeIfPresent(
            producer.node.guard, (guard, loads) -> loads == 1 ? null : loads - 1);
      }
    }
  }

  private static boolean guardsReader(ScheduleNode load) {
    return load.node.guard != null
        && load.node.variables.isEmpty()
        && load.readers > 0
        && load.node.instruction.guard() == null;
  }

  private boolean isBetter(ScheduleNode task, ScheduleNode best) {
    int difference = clock.issueTime(task) - clock.issueTime(best);
    return difference < 0 || (difference == 0 && task.height > best.height);
  }

  /**
   * Returns the registers that an instruction takes, less those that it frees. A vector is freed in
   * equal parts by its readers.
   */
  private double growth(ScheduleNode task) {
    Node node = task.node;
    LiveRanges.Range range = liveness.of(node);
    boolean needed = task.unissuedReaders > 0 || range.end > lastPosition;
    double growth = needed && range.start == node.position ? range.words : 0;
    for (ScheduleNode producer : task.producers) {
      LiveRanges.Range read = liveness.of(producer.node);
      if (read.end <= lastPosition && producer.node.variables.isEmpty()) {
        boolean vector = producer.isLoad() && read.words > 1;
        growth -=
            vector
                ? (double) read.words / producer.readers
                : producer.unissuedReaders == 1 ? read.words : 0;
      }
    }
    for (Node input : node.inputs) {
      LiveRanges.Range read = liveness.of(input);
      boolean fromOutside = read.start < tasks.get(0).node.position || !input.variables.isEmpty();
      growth -= fromOutside && read.end == node.position ? read.words : 0;
    }
    return growth;
  }

  private void issue(ScheduleNode task) {
    order.add(task);
    room -= growth(task);
    holdGuards(task);
    clock.issue(task, ready::add);
    ready.remove(task);
    task.issued = true;
    for (Queue<ScheduleNode> queue : List.of(unissued, unissuedLoads, unissuedFences)) {
      while (!queue.isEmpty() && queue.element().issued) {
        queue.remove();
      }
    }
  }
}
