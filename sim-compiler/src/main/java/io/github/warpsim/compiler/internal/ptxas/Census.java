package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.OpClass;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Brings the amount of a region's arithmetic to what ptxas left of it. The model lacks some of
 * ptxas's optimisations, and the moves of its register allocator.
 */
final class Census {
  private static final Map<Listing.Kind, String> MNEMONICS =
      Map.of(
          Listing.Kind.INTEGER, "ALU",
          Listing.Kind.FLOAT, "FFMA",
          Listing.Kind.MULTIPLY, "IMAD",
          Listing.Kind.WIDE_MULTIPLY, "IMAD.WIDE",
          Listing.Kind.UNIFORM, "UMOV",
          Listing.Kind.FETCH, "LDC");

  private static final Set<OpClass> COUNTED =
      Set.of(OpClass.INTEGER, OpClass.FLOAT, OpClass.MULTIPLY, OpClass.UNIFORM, OpClass.FETCH);

  /** The share of a draft that must have been found. */
  private static final double LEAST_COVERED = 0.25;

  private final Draft draft;

  /** For each unit, the real instructions less the model's. */
  private final Map<OpClass, Integer> shortfall = new EnumMap<>(OpClass.class);

  private final List<Unmatched> unmatched = new ArrayList<>();
  private int covered;

  /** A real instruction to which none of the model's was matched, and the nearest that has one. */
  private record Unmatched(int place, String mnemonic, ScheduleNode beside) {}

  Census(Draft draft) {
    this.draft = draft;
  }

  /** Counts an instruction of the listing, which is at or near one of the draft's. */
  void count(int place, Listing.Kind kind, ScheduleNode nearest, boolean matched) {
    covered += matched ? 1 : 0;
    String mnemonic = MNEMONICS.get(kind);
    // Real arithmetic on halves has the opcodes of two instructions of the multiplier.
    if (mnemonic != null
        && !(kind == Listing.Kind.MULTIPLY && nearest.node.kind == OpClass.HALF && matched)) {
      if (matched
          && kind != Listing.Kind.FETCH
          && COUNTED.contains(nearest.node.kind)
          && nearest.node.kind != OpClass.FETCH) {
        // ptxas balances the units by rules of its own.
        nearest.node.become(mnemonic);
      }
      shortfall.merge(Mnemonics.cost(mnemonic).kind(), 1, Integer::sum);
      if (!matched) {
        unmatched.add(new Unmatched(place, mnemonic, nearest));
      }
    }
  }

  /** Corrects the draft, unless too little of it was found to tell. */
  void settle() {
    List<ScheduleNode> own = List.copyOf(draft.tasks.subList(0, draft.last + 1));
    if (covered <= LEAST_COVERED * own.size()) {
      return;
    }
    List<ScheduleNode> counted =
        own.stream().filter(task -> COUNTED.contains(task.node.kind)).toList();
    counted.forEach(task -> shortfall.merge(task.node.kind, -1, Integer::sum));
    int missing = shortfall.values().stream().mapToInt(Integer::intValue).sum();
    if (missing > 0) {
      add(missing);
    } else {
      drop(counted, -missing);
    }
  }

  /** Those of the units that are shortest go first. They wait for nothing. */
  private void add(int count) {
    Set<Integer> added = new HashSet<>();
    int left = count;
    for (boolean anyUnit : new boolean[] {false, true}) {
      for (Unmatched real : unmatched) {
        OpClass unit = Mnemonics.cost(real.mnemonic).kind();
        if (left > 0 && (anyUnit || shortfall.getOrDefault(unit, 0) > 0) && added.add(real.place)) {
          Node node = real.beside.node.beside(real.mnemonic, 0, List.of());
          draft.ranks.put(draft.add(node, real.beside.stage), (double) real.place);
          shortfall.merge(unit, -1, Integer::sum);
          left--;
        }
      }
    }
  }

  /** Those that have no real instruction of their own go, from the units that have too many. */
  private void drop(List<ScheduleNode> counted, int count) {
    Set<Double> taken = new HashSet<>();
    int left = count;
    for (ScheduleNode task : counted) {
      Double rank = draft.ranks.get(task);
      boolean spare = rank == null || !taken.add(rank);
      if (left > 0 && spare && shortfall.getOrDefault(task.node.kind, 0) < 0) {
        draft.dropped.add(task.node);
        shortfall.merge(task.node.kind, 1, Integer::sum);
        left--;
      }
    }
  }
}
