package io.github.warpsim.core.internal.machine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Schedules each region or unrolled loop as a whole, and cuts the result back into the blocks that
 * the simulator runs.
 *
 * <p>A request must be made in its own block, but other work may sink into a later one, which is
 * how loads of several blocks come to be in flight together. A store that the schedule has sunk is
 * still requested in its own block, with no operands; a {@link OpClass#WAIT} stands where it really
 * is.
 */
final class Emitter {
  private final Body body;
  private final Liveness liveness;
  private final int registers;
  private final Map<Object, Integer> values = new HashMap<>();

  Emitter(Body body, int registers) {
    this.body = body;
    this.registers = registers;
    liveness = new Liveness(body);
  }

  /** Returns the number of value ids given out so far. */
  int values() {
    return values.size();
  }

  /** Returns the operations of each of a region's blocks. */
  List<List<MachineOp>> emit(Region region) {
    List<Task> tasks = new ArrayList<>();
    boolean[] skippable = new boolean[region.last() - region.first() + 1];
    int spine = 0;
    for (int stage = 0; stage < skippable.length; stage++) {
      skippable[stage] = region.arms().contains(region.first() + stage);
      spine = skippable[stage] ? spine : stage;
      for (Node node : body.blocks.get(region.first() + stage)) {
        // Guarded arithmetic takes its issue slot whether or not any lane passes.
        addTask(tasks, node, node.kind == OpClass.MEMORY ? stage : spine);
      }
    }
    List<List<MachineOp>> blocks = new ArrayList<>();
    for (List<Placed> stage : cut(tasks, skippable)) {
      blocks.add(stage.stream().map(Placed::op).toList());
    }
    return blocks;
  }

  /** Returns what each of the consecutive runs of an unrolled block issues. */
  List<MachineCode.Pass> emitUnrolled(int block) {
    List<Task> tasks = new ArrayList<>();
    List<List<Node>> copies = Unrolling.copies(body.blocks.get(block));
    for (int stage = 0; stage < copies.size(); stage++) {
      for (Node node : copies.get(stage)) {
        addTask(tasks, node, stage);
      }
    }
    List<List<Placed>> stages = cut(tasks, new boolean[copies.size()]);
    List<MachineCode.Pass> passes = new ArrayList<>();
    for (int stage = 0; stage < stages.size(); stage++) {
      List<MachineOp> onLeaving = new ArrayList<>();
      for (List<Placed> later : stages.subList(stage + 1, stages.size())) {
        for (Placed placed : later) {
          if (placed.task().stage <= stage || placed.task().node.loopControl) {
            onLeaving.add(placed.op());
          }
        }
      }
      passes.add(
          new MachineCode.Pass(stages.get(stage).stream().map(Placed::op).toList(), onLeaving));
    }
    return passes;
  }

  private static void addTask(List<Task> tasks, Node node, int stage) {
    if (!node.is(Node.PHI) && !node.is(Node.RECEIVED)) {
      tasks.add(new Task(node, tasks.size(), stage));
    }
  }

  private record Placed(Task task, MachineOp op) {}

  private List<List<Placed>> cut(List<Task> tasks, boolean[] skippable) {
    List<List<Placed>> stages = new ArrayList<>();
    int[] loadsLeft = new int[skippable.length];
    for (int stage = 0; stage < skippable.length; stage++) {
      stages.add(new ArrayList<>());
    }
    for (Task task : tasks) {
      loadsLeft[task.stage] += task.isLoad() ? 1 : 0;
    }
    int stage = 0;
    for (Task task : Scheduler.schedule(tasks, liveness, registers)) {
      MachineOp op = operation(task.node);
      stage = Math.max(stage, task.stage);
      // Nothing but requests stays in a block that may be skipped, if there is a later one.
      while (!task.isRequest()
          && skippable[stage]
          && loadsLeft[stage] == 0
          && stage + 1 < skippable.length) {
        stage++;
      }
      if (task.isRequest() && task.stage < stage) {
        stages
            .get(task.stage)
            .add(
                new Placed(
                    task, MachineOp.of(op.kind(), op.instruction(), List.of(), op.writes())));
        op = MachineOp.of(OpClass.WAIT, op.instruction(), op.reads(), List.of());
      }
      stages.get(stage).add(new Placed(task, op));
      loadsLeft[task.stage] -= task.isLoad() ? 1 : 0;
    }
    return stages;
  }

  private MachineOp operation(Node node) {
    List<Integer> reads = new ArrayList<>();
    for (Node input : node.inputs) {
      reads.add(valueOf(input));
    }
    List<Integer> writes = new ArrayList<>();
    if (node.bits > 0 || node.kind == OpClass.SPILL_LOAD) {
      writes.add(valueOf(node));
    }
    for (int variable : node.variables) {
      writes.add(id(variable));
    }
    OpClass kind = Objects.requireNonNull(node.kind);
    int guard = node.guard == null ? MachineOp.UNGUARDED : valueOf(node.guard);
    boolean spill = kind == OpClass.SPILL_LOAD || kind == OpClass.SPILL_STORE;
    return new MachineOp(
        kind,
        node.instruction.index(),
        reads,
        writes,
        guard,
        node.repeat,
        spill ? (int) node.literal : 0);
  }

  private int valueOf(Node node) {
    return id(node.is(Node.PHI) ? node.variables.get(0) : node);
  }

  private int id(Object value) {
    return values.computeIfAbsent(value, key -> values.size());
  }
}
