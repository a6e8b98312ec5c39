package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Unit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the order that a run of instructions must keep: through registers, and through memory. */
final class Dependences {
  /** How many stores back a load is checked for a provably different address. */
  private static final int STORES_SEARCHED = 16;

  private static final int MEMORY_LATENCY = 300;

  /** How much earlier than it must a load may start. */
  private static final int SAFETY_MARGIN = 20;

  /** The most that a merged access spans. */
  private static final int WIDEST_ACCESS = 16;

  /** The accesses to one space so far: every write, and the reads since the last. */
  private record Accesses(List<ScheduleNode> writes, List<ScheduleNode> reads) {}

  private final Map<Node, ScheduleNode> tasks = new HashMap<>();
  private final Map<Integer, ScheduleNode> lastWriter = new HashMap<>();
  private final Map<Integer, List<ScheduleNode>> readers = new HashMap<>();
  private final Map<StateSpace, Accesses> spaces = new EnumMap<>(StateSpace.class);
  private @Nullable ScheduleNode lastCollective;

  private Dependences() {}

  /** Leaves the order of accesses open, for a caller that knows it. */
  static void connectRegisters(List<ScheduleNode> inOrder) {
    inOrder.forEach(new Dependences()::throughRegisters);
  }

  static void connect(List<ScheduleNode> inOrder) {
    Dependences dependences = new Dependences();
    for (ScheduleNode task : inOrder) {
      dependences.throughRegisters(task);
      dependences.throughMemory(task);
    }
    for (int i = inOrder.size() - 1; i >= 0; i--) {
      ScheduleNode task = inOrder.get(i);
      task.height = latency(task.node);
      for (ScheduleNode.Dependent dependent : task.dependents) {
        task.height = Math.max(task.height, dependent.cycles() + dependent.task().height);
      }
      task.leadsToLoad |= task.isLoad();
      for (ScheduleNode producer : task.producers) {
        producer.leadsToLoad |= task.leadsToLoad;
      }
    }
    int longest = 0;
    for (ScheduleNode task : inOrder) {
      longest = Math.max(longest, task.height);
    }
    // To spare registers, a load from memory starts no earlier than its latency requires.
    for (ScheduleNode task : inOrder) {
      if (task.isLoad() && latency(task.node) == MEMORY_LATENCY && task.height > MEMORY_LATENCY) {
        task.readyAt = Math.max(0, longest - task.height - SAFETY_MARGIN);
      }
    }
  }

  /** The latencies that the compiler plans for. The simulated chip's own decide the time. */
  static int latency(Node node) {
    return switch (Objects.requireNonNull(node.kind)) {
      case MEMORY ->
          node.instruction.space() == StateSpace.SHARED
                  || node.instruction.space() == StateSpace.CONST
              ? 30
              : MEMORY_LATENCY;
      case FETCH, SHUFFLE, SPILL_LOAD, TENSOR, WARPGROUP_TENSOR, DOUBLE_TENSOR -> 30;
      case SPECIAL -> 18;
      case DOUBLE, HALF -> 8;
      default -> 5;
    };
  }

  private void throughRegisters(ScheduleNode task) {
    Node node = task.node;
    for (Node operand : node.operands()) {
      ScheduleNode producer = tasks.get(operand);
      if (operand.is(Node.PHI)) {
        producer = lastWriter.get(operand.variables.get(0));
        readers.computeIfAbsent(operand.variables.get(0), key -> new ArrayList<>()).add(task);
      }
      if (producer != null) {
        producer.precede(task, operand == node.guard ? 13 : latency(producer.node));
        producer.readers++;
        producer.unissuedReaders++;
        task.producers.add(producer);
      }
    }
    for (int variable : node.variables) {
      ScheduleNode earlier = lastWriter.put(variable, task);
      if (earlier != null) {
        earlier.precede(task, 0);
      }
      for (ScheduleNode reader : readers.getOrDefault(variable, List.of())) {
        reader.precede(task, 0);
      }
      readers.remove(variable);
    }
    tasks.put(node, task);
  }

  private void throughMemory(ScheduleNode task) {
    Node node = task.node;
    if (node.kind == OpClass.SHUFFLE || node.is("VOTE")) {
      // Warp collectives keep their order.
      if (lastCollective != null) {
        lastCollective.precede(task, 0);
      }
      lastCollective = task;
    } else if (node.kind == OpClass.SPILL_LOAD || node.kind == OpClass.SPILL_STORE) {
      // No access of the program's can reach a spill slot; the parameter space stands in for them.
      order(task, StateSpace.PARAM);
    } else if (task.isRequest() && !Effects.isReadOnly(node)) {
      StateSpace space = node.runsOn(Unit.COPY) ? StateSpace.GENERIC : node.instruction.space();
      for (StateSpace reached : List.of(StateSpace.GLOBAL, StateSpace.SHARED, StateSpace.LOCAL)) {
        if (space == reached || space == StateSpace.GENERIC) {
          order(task, reached);
        }
      }
    }
  }

  private void order(ScheduleNode task, StateSpace space) {
    Accesses earlier =
        spaces.computeIfAbsent(space, key -> new Accesses(new ArrayList<>(), new ArrayList<>()));
    List<ScheduleNode> writes = earlier.writes();
    int conflict = writes.size() - 1;
    if (Effects.writesMemory(task.node) || Effects.isOrdered(task.node)) {
      for (ScheduleNode read : earlier.reads()) {
        read.precede(task, 0);
      }
      earlier.reads().clear();
      writes.add(task);
    } else {
      int oldest = Math.max(0, writes.size() - STORES_SEARCHED);
      while (conflict >= oldest && areDisjoint(writes.get(conflict).node, task.node)) {
        conflict--;
      }
      earlier.reads().add(task);
    }
    if (conflict >= 0) {
      writes.get(conflict).precede(task, 0);
    }
  }

  /** Only different offsets from the same base prove anything. */
  private static boolean areDisjoint(Node write, Node read) {
    if (write.kind == OpClass.SPILL_STORE) {
      return write.literal != read.literal;
    }
    if (!write.is("st") || !read.is("ld")) {
      return false;
    }
    long gap = read.literal - write.literal;
    int written = write.inputs.size() > 2 ? WIDEST_ACCESS : Effects.bytes(write);
    return write.name.equals(read.name) && (gap >= written || -gap >= read.bits / Byte.SIZE);
  }
}
