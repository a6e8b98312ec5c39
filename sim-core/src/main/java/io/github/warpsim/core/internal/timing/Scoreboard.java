package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Gives each result of varying latency in a function an entry to be waited on. As on the hardware,
 * there are few entries, and operations that are far apart share one.
 */
final class Scoreboard {
  static final int ENTRIES = Integer.SIZE;

  private final int[] entriesOfValue;
  private final Map<MachineOp, Integer> entryOfOp = new IdentityHashMap<>();
  private final Predicate<MachineOp> readsShared;
  private int used;
  private int prompt = -1;

  Scoreboard(MachineCode code, Predicate<MachineOp> readsShared) {
    this.readsShared = readsShared;
    entriesOfValue = new int[code.values()];
    code.blocks().forEach(this::add);
    new TreeMap<>(code.unrolled()).values().forEach(passes -> passes.forEach(this::add));
  }

  static boolean isTransaction(OpClass kind) {
    return kind == OpClass.MEMORY
        || kind == OpClass.SHUFFLE
        || kind == OpClass.HELD_REQUEST
        || kind == OpClass.FENCE
        || kind.isSpill();
  }

  private void add(MachineCode.Pass pass) {
    pass.blocks().forEach(this::add);
    add(pass.onLeaving());
  }

  private void add(List<MachineOp> ops) {
    for (MachineOp op : ops) {
      if (isTransaction(op.kind()) && !op.writes().isEmpty()) {
        int known = entriesOfValue[op.writes().get(0)];
        int entry = known == 0 ? used++ % ENTRIES : Integer.numberOfTrailingZeros(known);
        entryOfOp.put(op, entry);
        if (op.kind() != OpClass.SHUFFLE && !readsShared.test(op)) {
          prompt &= ~(1 << entry);
        }
        op.writes().forEach(value -> entriesOfValue[value] |= 1 << entry);
      }
    }
  }

  /** Returns how many entries the function uses. */
  int size() {
    return Math.min(used, ENTRIES);
  }

  /** Returns the entries that only shared loads and shuffles set, which are answered at once. */
  int prompt() {
    return prompt;
  }

  /** Returns whether a value may come from a request. */
  boolean isLoaded(int value) {
    return entriesOfValue[value] != 0;
  }

  /** Returns the entry that an operation sets, or -1. */
  int entry(MachineOp op) {
    return entryOfOp.getOrDefault(op, -1);
  }

  /** Returns the entries that an operation's inputs may come from, as bits. */
  int awaited(MachineOp op) {
    int entries = op.guard() == MachineOp.UNGUARDED ? 0 : entriesOfValue[op.guard()];
    for (int value : op.reads()) {
      entries |= entriesOfValue[value];
    }
    return entries;
  }
}
