package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Schedules each region or unrolled loop as a whole, and cuts the result back into the blocks that
 * the simulator runs.
 *
 * <p>An instruction cannot issue before its block has been executed, but it may sink into a later
 * one, which is how loads of several blocks come to be in flight together. A request that sinks is
 * held until then.
 */
final class MachineEmitter {
  private static final int NOT_HELD = -1;

  private final SsaBody body;
  private final LiveRanges liveness;
  private final int registers;
  private final Map<Object, Integer> values = new HashMap<>();

  private final Set<Object> touchedLines = new HashSet<>();
  private int nextValue;

  MachineEmitter(SsaBody body, int registers) {
    this.body = body;
    this.registers = registers;
    liveness = new LiveRanges(body);
  }

  /** Returns the number of value ids given out so far. */
  int values() {
    return nextValue;
  }

  /** Returns the operations of each of a region's blocks. */
  List<List<MachineOp>> emit(Draft draft) {
    List<List<MachineOp>> blocks = emptyBlocks(draft.size());
    int stage = 0;
    int held = 0;
    for (ScheduleNode task : order(draft, draft.tasks)) {
      stage = Math.max(stage, task.stage);
      int place = task.isRequest() && task.stage < stage ? held++ : NOT_HELD;
      if (place != NOT_HELD) {
        blocks.get(task.stage).add(hold(task, place));
      }
      add(draft, task, place, blocks.get(issuingStage(draft, task, stage)));
    }
    return blocks;
  }

  /**
   * A fence stays with the access that it belongs to. ptxas's spills are for all lanes, so they
   * keep out of the arms that only some enter.
   */
  private static int issuingStage(Draft draft, ScheduleNode task, int reached) {
    OpClass kind = Objects.requireNonNull(task.node.kind);
    int stage = kind == OpClass.FENCE ? task.stage : reached;
    while (kind.isSpill()
        && task.index > draft.last
        && draft.region.arms().contains(draft.region.first() + stage)) {
      stage--;
    }
    return stage;
  }

  /**
   * Returns what each of the consecutive iterations of an unrolled loop issues. They only hold
   * their requests, and the last issues them all. If the loop ends sooner, those so far are issued
   * by the shorter stages that ptxas puts after it.
   */
  List<MachineCode.Pass> emitUnrolled(Draft draft) {
    List<ScheduleNode> requests = draft.tasks.stream().filter(ScheduleNode::isRequest).toList();
    int size = draft.size();
    List<List<MachineOp>> blocks = emptyBlocks(draft.copies * size);
    for (int place = 0; place < requests.size(); place++) {
      blocks.get(requests.get(place).stage).add(hold(requests.get(place), place));
    }
    blocks.get(blocks.size() - 1).addAll(together(draft));
    Map<Integer, List<MachineOp>> stages = new HashMap<>();
    for (int copies = 1; copies < draft.copies; copies *= 2) {
      stages.put(copies, together(new Draft(body, draft.region, copies)));
    }
    List<MachineCode.Pass> passes = new ArrayList<>();
    for (int pass = 1; pass <= draft.copies; pass++) {
      List<MachineOp> onLeaving = new ArrayList<>();
      int done = 0;
      for (int copies = Integer.highestOneBit(draft.copies - 1); copies > 0; copies /= 2) {
        addTest(onLeaving, draft.region);
        if ((pass % draft.copies & copies) != 0) {
          int firstPlace = done * requests.size() / draft.copies;
          stages.getOrDefault(copies, List.of()).stream()
              .filter(op -> op.kind() != OpClass.BRANCH)
              .forEach(op -> onLeaving.add(moved(op, firstPlace)));
          done += copies;
        }
      }
      addTest(onLeaving, draft.region);
      passes.add(new MachineCode.Pass(blocks.subList((pass - 1) * size, pass * size), onLeaving));
    }
    return passes;
  }

  /**
   * Returns all a draft's operations as one run, with its requests held at places in their order.
   */
  private List<MachineOp> together(Draft draft) {
    int[] places = new int[draft.tasks.size()];
    int held = 0;
    List<ScheduleNode> unstaged = new ArrayList<>();
    for (ScheduleNode task : draft.tasks) {
      places[task.index] = task.isRequest() ? held++ : NOT_HELD;
      unstaged.add(new ScheduleNode(task.node, task.index, 0));
    }
    List<MachineOp> ops = new ArrayList<>();
    order(draft, unstaged).forEach(task -> add(draft, task, places[task.index], ops));
    return ops;
  }

  /** Each stage is behind a test. */
  private void addTest(List<MachineOp> ops, SchedulingRegion region) {
    int instruction = body.flow.blocks().get(region.last()).end() - 1;
    int predicate = id(new Object());
    ops.add(MachineOp.of(OpClass.INTEGER, instruction, List.of(), List.of(predicate)));
    ops.add(MachineOp.of(OpClass.JUMP, instruction, List.of(), List.of()).guardedBy(predicate));
  }

  private List<ScheduleNode> order(Draft draft, List<ScheduleNode> unranked) {
    return draft.isRanked()
        ? RankedScheduler.schedule(draft)
        : InstructionScheduler.schedule(unranked, liveness, registers);
  }

  private static List<List<MachineOp>> emptyBlocks(int count) {
    return Stream.<List<MachineOp>>generate(ArrayList::new).limit(count).toList();
  }

  private static MachineOp hold(ScheduleNode task, int place) {
    int instruction = task.node.instruction.index();
    return MachineOp.of(OpClass.MEMORY, instruction, List.of(), List.of()).as(OpClass.HOLD, place);
  }

  private static MachineOp moved(MachineOp op, int places) {
    return op.kind() == OpClass.HELD_REQUEST ? op.as(op.kind(), op.place() + places) : op;
  }

  private void add(Draft draft, ScheduleNode task, int place, List<MachineOp> ops) {
    MachineOp op = operation(task.node);
    if (task.node.constantLine != null && touchedLines.add(task.node.constantLine)) {
      ops.add(MachineOp.of(OpClass.CONSTANT_MISS, op.instruction(), List.of(), List.of()));
    }
    if (!draft.dropped.contains(task.node)) {
      ops.add(place == NOT_HELD ? op : op.as(OpClass.HELD_REQUEST, place));
    } else if (!op.reads().isEmpty()) {
      // Its users wait for what it would have waited for.
      values.put(task.node, op.reads().get(0));
    }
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
    return new MachineOp(
        kind,
        node.instruction.index(),
        reads,
        writes,
        guard,
        node.repeat,
        kind.isSpill() ? (int) node.literal : 0,
        node.banks);
  }

  private int valueOf(Node node) {
    return id(node.is(Node.PHI) ? node.variables.get(0) : node);
  }

  private int id(Object value) {
    return values.computeIfAbsent(value, key -> nextValue++);
  }
}
