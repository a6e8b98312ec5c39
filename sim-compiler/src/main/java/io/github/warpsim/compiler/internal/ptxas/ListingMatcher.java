package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Matches the model's instructions to ptxas's by their line of PTX. That tells how often a loop's
 * body is repeated, and the order of its instructions.
 */
final class ListingMatcher {
  private static final int MOST_COPIES = 16;

  /** The entries of the listing that an instruction of the model has been matched to. */
  final NavigableMap<Integer, Match> matches = new TreeMap<>();

  /** The entries in copies of a loop's body beyond those that its draft has. */
  final BitSet surplus = new BitSet();

  private final SsaBody body;
  private final ListingMap map;

  record Match(Draft draft, ScheduleNode task) {}

  /** Instructions are matched to entries of the same line, and requests only to accesses. */
  private record Origin(int ptxLine, boolean request) {}

  ListingMatcher(SsaBody body, ListingMap map) {
    this.body = body;
    this.map = map;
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
              if (body.flow.innermostLoop(region.first()) != null) {
                int own = (int) Math.ceil(step * tasks.size());
                places.stream().skip(own).forEach(surplus::set);
              }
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
        .filter(at -> origin.request() ? map.isRequest(at) : !map.isAccess(at))
        .toList();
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
}
