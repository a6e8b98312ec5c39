package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.compiler.internal.ptxas.ListingMatcher.Match;
import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.Listing.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives drafts what only ptxas's output has: the spills, the waits, and the amount of arithmetic.
 */
final class DraftCompleter {
  private static final double FEWEST_MATCHED = 0.4;

  private final ListingMap map;
  private final NavigableMap<Integer, Match> matches;

  /** The entries that stand for later iterations, which repeat the draft. */
  private final BitSet surplus;

  /** Every region must have been matched. */
  DraftCompleter(ListingMap map, ListingMatcher matcher) {
    this.map = map;
    matches = matcher.matches;
    surplus = (BitSet) matcher.surplus.clone();
    matches.keySet().forEach(surplus::clear);
    for (int at = 1; at < map.entries.size(); at++) {
      if (map.isSpill(at) && surplus.get(at - 1)) {
        surplus.set(at);
      }
    }
  }

  void complete() {
    Map<Draft, Census> counts = new LinkedHashMap<>();
    for (int at = 0; at < map.entries.size(); at = map.runEnd(at)) {
      NavigableMap<Integer, Match> run = new TreeMap<>(matches.subMap(at, map.runEnd(at)));
      if (!run.isEmpty() && map.isOwn(at) && !calls(at)) {
        completeRun(at, map.runEnd(at), run);
        count(at, map.runEnd(at), run, counts);
      }
    }
    counts.values().forEach(Census::settle);
  }

  /**
   * Returns whether a run is the rare call of a slow path, whose saves the usual path does not
   * make.
   */
  private boolean calls(int start) {
    List<Listing.Entry> run = map.entries.subList(start, map.runEnd(start));
    return start > 0
        && map.entries.get(start - 1).kind() == Kind.CONDITIONAL_BRANCH
        && run.stream().anyMatch(map::callsSubroutine);
  }

  private void completeRun(int start, int end, NavigableMap<Integer, Match> run) {
    Map<Integer, List<Match>> inFlight = new HashMap<>();
    for (int at = start; at < end; at++) {
      Listing.Entry entry = map.entries.get(at);
      for (int todo = entry.waits(); todo != 0; todo &= todo - 1) {
        addWait(inFlight.getOrDefault(Integer.numberOfTrailingZeros(todo), List.of()), at);
        inFlight.remove(Integer.numberOfTrailingZeros(todo));
      }
      Match match =
          map.isSpill(at) && !surplus.get(at) ? addSpill(at, nearest(run, at)) : run.get(at);
      if (match != null && map.isAccess(at) && entry.sets() != Listing.NO_SCOREBOARD) {
        inFlight.computeIfAbsent(entry.sets(), key -> new ArrayList<>()).add(match);
      }
    }
  }

  /**
   * A run with few matches is a copy that ptxas made, such as the last stages of an unrolled loop.
   */
  private void count(
      int start, int end, NavigableMap<Integer, Match> run, Map<Draft, Census> counts) {
    int[] own =
        IntStream.range(start, end).filter(at -> !map.isSpill(at) && !surplus.get(at)).toArray();
    if (run.size() < FEWEST_MATCHED * own.length) {
      return;
    }
    for (int at : own) {
      Match near = nearest(run, at);
      counts
          .computeIfAbsent(near.draft(), Census::new)
          .count(at, map.entries.get(at).kind(), near.task(), run.containsKey(at));
    }
  }

  private static Match nearest(NavigableMap<Integer, Match> run, int at) {
    Map.Entry<Integer, Match> after = run.ceilingEntry(at);
    Map.Entry<Integer, Match> before = run.floorEntry(at);
    return Stream.of(after, before)
        .filter(Objects::nonNull)
        .min(Comparator.comparingInt(each -> Math.abs(each.getKey() - at)))
        .orElseThrow()
        .getValue();
  }

  /** A scoreboard is a counter, so whoever needs one of its loads waits for them all. */
  private static void addWait(List<Match> loads, int at) {
    for (Match load : loads) {
      if (load.task().node.bits > 0) {
        Node node = load.task().node;
        Draft draft = load.draft();
        draft.ranks.put(
            draft.add(node.beside(Node.RECEIVED, 0, List.of(node)), load.task().stage), at - 0.5);
      }
    }
  }

  /** Adds a load or store for each word, and returns the last. */
  private Match addSpill(int at, Match beside) {
    Listing.Entry entry = map.entries.get(at);
    boolean loads = entry.kind() == Kind.STACK_LOAD;
    Draft draft = beside.draft();
    Match added = beside;
    for (int offset = 0; offset < entry.bytes(); offset += Integer.BYTES) {
      Node node = beside.task().node.beside(loads ? "LDL" : "STL", loads ? 32 : 0, List.of());
      node.loopControl = false;
      node.literal = (long) entry.operand() + offset;
      added = new Match(draft, draft.add(node, beside.task().stage));
      draft.ranks.put(added.task(), (double) at);
    }
    return added;
  }
}
