package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.Listing.Kind;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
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
 * Takes from ptxas's own output what its heuristics decide: how often a loop's body is repeated,
 * the order of the instructions, which loads share a scoreboard, and the spills. The instructions
 * themselves stay the model's, and are matched to the real ones by their line of PTX.
 */
final class Hints {
  private static final int MOST_COPIES = 16;
  private static final double FEWEST_MATCHED = 0.4;

  private final SsaBody body;
  private final ListingMap map;
  private final boolean spills;

  /** The entries of the listing that an instruction of the model has been matched to. */
  private final NavigableMap<Integer, Match> matches = new TreeMap<>();

  private record Match(Draft draft, ScheduleNode task) {}

  /** Instructions are matched to entries of the same line, and requests only to accesses. */
  private record Origin(int ptxLine, boolean request) {}

  Hints(SsaBody body, Listing listing, boolean savesRegisters) {
    this.body = body;
    map = new ListingMap(listing, body);
    spills = listing.spills() || savesRegisters;
  }

  /** Returns a region's draft, unrolled as ptxas did it if it can be, and with its ranks. */
  Draft draft(SchedulingRegion region, boolean canUnroll) {
    Draft plain = new Draft(body, region, 1);
    int real = copies(plain);
    Draft draft =
        canUnroll && real > 1 ? new Draft(body, region, Math.min(real, MOST_COPIES)) : plain;
    byOrigin(draft)
        .forEach(
            (origin, tasks) -> {
              List<Integer> places = places(region, origin);
              double step = (double) places.size() * draft.copies / real / tasks.size();
              for (int at = 0; at < tasks.size() && !places.isEmpty(); at++) {
                int place = places.get((int) (at * step));
                draft.ranks.put(tasks.get(at), (double) place);
                tasks.get(at).node.banks = map.entries.get(place).banks();
                matches.putIfAbsent(place, new Match(draft, tasks.get(at)));
              }
            });
    return draft;
  }

  private static Map<Origin, List<ScheduleNode>> byOrigin(Draft draft) {
    Map<Origin, List<ScheduleNode>> tasks = new LinkedHashMap<>();
    for (ScheduleNode task : draft.tasks) {
      tasks
          .computeIfAbsent(
              new Origin(task.node.instruction.ptxLine(), task.isRequest()),
              key -> new ArrayList<>())
          .add(task);
    }
    return tasks;
  }

  private List<Integer> places(SchedulingRegion region, Origin origin) {
    return map.find(region.first(), origin.ptxLine()).stream()
        .filter(at -> origin.request() ? isRequest(at) : !isAccess(at))
        .toList();
  }

  private boolean isAccess(int at) {
    return map.entries.get(at).kind() == Kind.ACCESS || isOnStack(at);
  }

  private boolean isOnStack(int at) {
    Kind kind = map.entries.get(at).kind();
    return kind == Kind.STACK_LOAD || kind == Kind.STACK_STORE;
  }

  private boolean isRequest(int at) {
    return isAccess(at) && !isSpill(at);
  }

  /** An access to the stack is a spill unless its line of PTX is such an access itself. */
  private boolean isSpill(int at) {
    return spills && isOnStack(at) && !map.accessesStack(map.entries.get(at).ptxLine());
  }

  /**
   * Returns how many times ptxas repeated a region. It neither merges nor splits global accesses,
   * so they tell exactly. Without any, the number of instructions tells to a power of two.
   */
  private int copies(Draft plain) {
    List<Integer> ofAccesses = new ArrayList<>();
    int real = 0;
    int modelled = 0;
    for (Map.Entry<Origin, List<ScheduleNode>> each : byOrigin(plain).entrySet()) {
      Node node = each.getValue().get(0).node;
      int count = places(plain.region, each.getKey()).size();
      if (count > 0
          && each.getKey().request()
          && node.isAccess()
          && node.instruction.space() == StateSpace.GLOBAL) {
        ofAccesses.add(Math.max(1, count / each.getValue().size()));
      }
      if (!node.loopControl) {
        real += count;
        modelled += each.getValue().size();
      }
    }
    ofAccesses.sort(null);
    return ofAccesses.isEmpty()
        ? Math.max(1, Integer.highestOneBit((int) (Math.sqrt(2) * real / Math.max(1, modelled))))
        : ofAccesses.get(ofAccesses.size() / 2);
  }

  /**
   * Adds the spills and the waits to the drafts and corrects their counts, once every region has
   * one.
   */
  void complete() {
    Map<Draft, Census> counts = new LinkedHashMap<>();
    for (int at = 0; at < map.entries.size(); at = map.runEnd(at)) {
      NavigableMap<Integer, Match> run = new TreeMap<>(matches.subMap(at, map.runEnd(at)));
      if (!run.isEmpty() && !calls(at)) {
        completeRun(at, map.runEnd(at), run);
        count(at, map.runEnd(at), run, counts);
      }
    }
    counts.values().forEach(Census::settle);
  }

  /** What is saved round the call of a slow path is not spilled on the usual path. */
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
      Match match = isSpill(at) ? addSpill(at, nearest(run, at)) : run.get(at);
      if (match != null && isAccess(at) && entry.sets() != Listing.NO_SCOREBOARD) {
        inFlight.computeIfAbsent(entry.sets(), key -> new ArrayList<>()).add(match);
      }
    }
  }

  /**
   * A run with few matches is a copy that ptxas made, such as the last stages of an unrolled loop.
   */
  private void count(
      int start, int end, NavigableMap<Integer, Match> run, Map<Draft, Census> counts) {
    long others = IntStream.range(start, end).filter(at -> !isSpill(at)).count();
    for (int at = start; at < end && FEWEST_MATCHED * others <= run.size(); at++) {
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
