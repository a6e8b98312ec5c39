package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds blocks that spend much of their time combining their threads' values in shared memory: in a
 * tree with a barrier at each level, or by one thread while the others wait.
 */
final class ReductionAdvisor implements Advisor {
  private static final Set<String> COMBINES = Set.of("add", "min", "max");
  private static final Set<String> MULTIPLIES = Set.of("mul", "fma", "div");

  /** A tree over 32 values has five levels, and keeps a fifth of its threads at work. */
  private static final int FEWEST_LEVELS = 5;

  private static final double MOST_AT_WORK = 0.25;

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    if (profile.counters().total(MemoryMetrics.SHARED_WAVEFRONTS) == 0) {
      return List.of();
    }
    Map<SourceLine, List<Executed>> lines = Executed.byLine(profile);
    Map<Integer, Relief> reliefs = new HashMap<>();
    List<SourceLine> places = new ArrayList<>();
    boolean trees = false;
    for (AccessGroup loads : AccessGroup.byLine(profile, ReductionAdvisor::isSharedLoad)) {
      SourceLine place = loads.source();
      List<Executed> line = lines.getOrDefault(place, List.of());
      if (!onlyCombines(line)) {
        continue;
      }
      Set<Integer> steps = new TreeSet<>();
      loads.samples().forEach(load -> addStep(profile, load.site(), steps));
      boolean tree = isTree(profile, line, steps);
      if (tree || isSerial(loads, line)) {
        (tree ? steps.stream() : line.stream().map(Executed::id))
            .forEach(id -> reliefs.put(id, Relief.REMOVED));
        places.add(place);
        trees |= tree;
      }
    }
    return places.isEmpty()
        ? List.of()
        : finding(profile, places.get(0), trees, reliefs).stream().toList();
  }

  private static Optional<Finding> finding(
      LaunchProfile profile, SourceLine place, boolean trees, Map<Integer, Relief> reliefs) {
    double share = Saving.issuedShare(profile, reliefs.keySet());
    double relieved = Saving.ofInstructions(profile, share).savedNanos();
    Finding bounded =
        Finding.advice(
            "slow-reduction",
            place,
            (trees
                    ? "a block combines its threads' values in a tree with a barrier at each level"
                    : "one thread combines its block's values while the others wait")
                + ", which takes %s%% of the kernel's instructions"
                    .formatted(Math.round(100 * share)),
            "combine each warp's values with shuffles, and pass only one value a warp through shared memory"
                + (Saving.hasWarpsToSpare(profile)
                    ? "; use fewer threads, down to one warp for each result, so that each has 16 elements or more"
                    : ""),
            relieved);
    // The waiting at barriers shows only when the launch is timed again.
    return Saving.timed(profile, bounded, reliefs, Saving.WORTH_REWRITING)
        .filter(found -> Saving.worthRewriting(profile, found.savedNanos()));
  }

  private static boolean isSharedLoad(AccessSample sample) {
    return sample.space() == StateSpace.SHARED && sample.site().instruction().opcode().equals("ld");
  }

  private static boolean onlyCombines(List<Executed> line) {
    return Executed.count(line, each -> COMBINES.contains(each.opcode())) > 0
        && Executed.count(
                line,
                each ->
                    MULTIPLIES.contains(each.opcode())
                        && each.types().stream().anyMatch(Type::isFloat))
            == 0;
  }

  /**
   * Adds the ids of a load's level: its loop, or if that is unrolled the code up to the next
   * barrier.
   */
  private static void addStep(LaunchProfile profile, Site load, Set<Integer> ids) {
    List<Instruction> all = profile.launch().instructions();
    int firstId = load.id() - load.instruction().index();
    List<Instruction> loop =
        Executed.loopAround(all.subList(firstId, all.size()), load.instruction().index());
    if (loop.stream().filter(ReductionAdvisor::isBarrier).count() == 1) {
      loop.forEach(each -> ids.add(firstId + each.index()));
      return;
    }
    int id = load.id();
    while (id < all.size() - 1 && all.get(id).source().equals(load.source())) {
      ids.add(id++);
    }
    IntStream.range(id, Math.min(all.size(), id + FEWEST_LEVELS))
        .filter(next -> isBarrier(all.get(next)))
        .findFirst()
        .ifPresent(ids::add);
  }

  private static boolean isBarrier(Instruction instruction) {
    return instruction.opcode().startsWith("bar") && !instruction.has("warp");
  }

  /** Tells whether few of the threads that meet at its barriers store anything on the line. */
  private static boolean isTree(LaunchProfile profile, List<Executed> line, Set<Integer> steps) {
    List<Instruction> code = profile.launch().instructions();
    long meet = lanes(profile, steps.stream().filter(id -> isBarrier(code.get(id))));
    long store =
        lanes(
            profile,
            line.stream()
                .filter(each -> each.instruction().opcode().equals("st"))
                .map(Executed::id));
    long threads = profile.launch().grid().count() * profile.launch().block().count();
    boolean touchesOnlyShared =
        steps.stream()
            .map(code::get)
            .noneMatch(each -> each.accessesMemory() && each.space() == StateSpace.GLOBAL);
    return touchesOnlyShared
        && store > 0
        && (double) store <= MOST_AT_WORK * (double) meet
        && meet >= FEWEST_LEVELS * threads;
  }

  /** Tells whether lone lanes load at least two values for each lane of a warp, in each block. */
  private static boolean isSerial(AccessGroup loads, List<Executed> line) {
    LaunchProfile profile = loads.profile();
    return loads.samples().stream().allMatch(load -> Integer.bitCount(load.mask()) == 1)
        && Executed.count(line, each -> each.opcode().equals("st")) == 0
        && Executed.count(line, each -> each.opcode().equals("ld"))
            >= 2L * WarpView.LANES * profile.launch().grid().count();
  }

  private static long lanes(LaunchProfile profile, Stream<Integer> ids) {
    return ids.mapToLong(id -> profile.counters().get(id, LaunchProfile.ACTIVE_LANES)).sum();
  }
}
