package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Type;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds global or shared data that many threads load, each for one result. A thread that computed
 * several results would load a value once for all of them.
 */
final class ReuseAdvisor implements Advisor {
  /** A buffer that is read this often is shared by threads, and not only revisited by each. */
  static final double MANY_TIMES = 4;

  /** The factors of a product are each read at least this often. */
  private static final double PRODUCT_TIMES = 16;

  /** How many times fewer threads there would be. */
  private static final int COARSENING = 4;

  /** A buffer up to this size is a table of coefficients, and not a factor of a product. */
  private static final int TABLE_BYTES = 16 * 1024;

  /** A value in a shared tile must be loaded this often. */
  private static final int LEAST_USES = 8;

  /**
   * The multiply-adds for each loaded word in a product, with one result a thread and with 4 by 4.
   */
  private static final double UNTILED = 0.5;

  private static final double TILED = 2;

  private static final Set<String> MULTIPLIES = Set.of("fma", "mad", "dp4a");

  @Override
  public List<Finding> advise(LaunchProfile profile) {

    boolean tiled = profile.samples().stream().anyMatch(ReuseAdvisor::isSharedLoad);
    // It costs a rewrite and registers, so it needs twice the usual gain.
    return (tiled ? inShared(profile) : inGlobal(profile))
        .filter(found -> Saving.worthRewriting(profile, found.savedNanos() / 2)).stream().toList();
  }

  private static Optional<Finding> inGlobal(LaunchProfile profile) {
    List<AccessGroup> reread =
        AccessGroup.grouped(profile, AccessGroup::isPlainLoad, sample -> "anywhere").stream()
            .filter(group -> group.timesOver() >= MANY_TIMES && group.isRegular())
            .toList();
    boolean product =
        reread.stream()
                .filter(
                    group -> group.timesOver() >= PRODUCT_TIMES && bufferBytes(group) > TABLE_BYTES)
                .count()
            > 1;
    if (reread.isEmpty() || !(product || Saving.hasWarpsToSpare(profile))) {
      return Optional.empty();
    }
    double bytes = reread.stream().mapToDouble(ReuseAdvisor::repeatedBytes).sum();
    double loads =
        reread.stream()
            .mapToDouble(
                group ->
                    (double) group.sum(MemoryMetrics.GLOBAL_LOAD.requests())
                        * (1 - 1 / group.timesOver()))
            .sum();
    Saving saving = Saving.ofLoads(profile, bytes).and(withoutIndexing(profile, loads));
    // Tiles also end the waiting for each load.
    double waiting =
        product
            ? profile.activeNanos() * reread.stream().mapToDouble(AccessGroup::waitShare).sum()
            : 0;
    AccessGroup worst =
        Collections.max(reread, Comparator.comparingDouble(ReuseAdvisor::repeatedBytes));
    return Optional.of(
        Finding.advice(
            "repeated-load",
            worst.source(),
            "%s go over it %s times: many threads load the same elements"
                .formatted(
                    worst.subject(),
                    AccessGroup.mean(
                        (double) worst.sum(MemoryMetrics.GLOBAL_LOAD.requested()),
                        bufferBytes(worst))),
            cure(worst, product),
            Math.max(saving.savedNanos(), Math.min(waiting, saving.savedIfSpread()))));
  }

  private static double repeatedBytes(AccessGroup group) {
    return (double) group.sum(MemoryMetrics.GLOBAL_LOAD.moved()) * (1 - 1 / group.timesOver());
  }

  private static long bufferBytes(AccessGroup group) {
    return AccessGroup.region(group.profile(), group.samples().get(0)).orElseThrow().bytes();
  }

  /** A shared tile alone gains nothing on hits in the L1, which use the same banks. */
  private static String cure(AccessGroup worst, boolean product) {
    LaunchProfile profile = worst.profile();
    String barrier = profile.launch().vocabulary().of(FixTerm.BLOCK_BARRIER);
    if (product) {
      return Saving.hasWarpsToSpare(profile)
          ? "load a tile of each input into shared memory, and after %s let each thread compute 4 by 4 results in registers; either step alone gains little"
              .formatted(barrier)
          : "load a tile of each input into shared memory, and after %s compute from there"
              .formatted(barrier);
    }
    String several =
        "let each thread compute about 4 neighbouring results, such as a column of them, from values that it loads once";
    return Saving.busy(profile, "l1") >= Saving.busy(profile, "l2")
        ? several
        : several
            + "; if a block's threads share them, load a tile into shared memory once, before "
            + barrier;
  }

  private static boolean isSharedLoad(AccessSample sample) {
    return sample.space() == StateSpace.SHARED && sample.site().operation() == Site.Operation.LOAD;
  }

  private static Optional<Finding> inShared(LaunchProfile profile) {
    if (!Saving.hasWarpsToSpare(profile)) {
      return Optional.empty();
    }
    MemoryMetrics.Passes metrics = MemoryMetrics.shared(Site.Operation.LOAD);
    List<AccessGroup> tiles =
        AccessGroup.grouped(profile, ReuseAdvisor::readsTile, sample -> "anywhere");
    double loaded = tiles.stream().mapToDouble(ReuseAdvisor::words).sum();
    double stored =
        AccessGroup.grouped(
                profile,
                sample -> sample.space() == StateSpace.SHARED && sample.site().operation().writes(),
                sample -> "anywhere")
            .stream()
            .mapToDouble(ReuseAdvisor::words)
            .sum();
    double intensity =
        (double) issued(profile, each -> MULTIPLIES.contains(each.opcode())) / loaded;
    if (tiles.isEmpty()
        || loaded < LEAST_USES * stored
        || intensity < 0.9 * UNTILED
        || intensity > 0.75 * TILED) {
      return Optional.empty();
    }
    double spared = 1 - intensity / TILED;
    // Conflicts have advice of their own.
    long passes =
        tiles.stream()
            .mapToLong(tile -> tile.sum(metrics.passes()) - tile.sum(metrics.conflicts()))
            .sum();
    long loads = tiles.stream().mapToLong(tile -> tile.sum(metrics.requests())).sum();
    AccessGroup worst =
        Collections.max(tiles, Comparator.comparingLong(tile -> tile.sum(metrics.passes())));
    return Optional.of(
        Finding.advice(
            "repeated-load",
            worst.source(),
            "%s keep shared memory busy: a thread does only %s multiply-adds for each word that it loads"
                .formatted(
                    tiles.stream().map(AccessGroup::subject).collect(Collectors.joining(" and ")),
                    AccessGroup.mean(intensity, 1)),
            "let each thread compute more results in registers from the values that it loads (4 by 4 in a product, a column of 4 in a stencil), with tiles that are larger to match",
            Saving.ofPasses(profile, Math.round(spared * (double) passes))
                .and(withoutIndexing(profile, spared * (double) loads))
                .savedNanos()));
  }

  /** A table that the data indexes cannot be kept in registers. */
  private static boolean readsTile(AccessSample sample) {
    return isSharedLoad(sample)
        && sample.site().instruction().opcode().equals("ld")
        && sample.site().ordering() == Site.Ordering.WEAK
        && !AddressPattern.of(sample).scattered();
  }

  /** Returns the words that a group moves for one lane of each warp. */
  private static double words(AccessGroup group) {
    Counters counters = group.profile().counters();
    Metric requests = MemoryMetrics.shared(group.operation()).requests();
    return group.samples().stream()
        .mapToDouble(
            sample ->
                (double) counters.get(sample.site().id(), requests)
                    * Math.max(Integer.BYTES, sample.bytes())
                    / Integer.BYTES)
        .sum();
  }

  /**
   * Returns the units' shares of so many loads and of the work on their indices, which is at most
   * two instructions for each.
   */
  private static Map<String, Double> withoutIndexing(LaunchProfile profile, double loads) {
    double all = (double) Math.max(1, profile.counters().total(Saving.ISSUED));
    double arithmetic =
        (double)
            issued(
                profile,
                each -> !each.accessesMemory() && each.types().stream().anyMatch(Type::isFloat));
    double most = 1 - 1.0 / COARSENING;
    double spared = Math.min(3 * loads, Math.max(loads, most * (all - arithmetic)));
    double share = Math.min(most, spared / Math.max(1, all - arithmetic));
    return Map.of(
        "issue",
        Math.min(1, spared / all),
        "integer-pipe",
        share,
        "multiply-pipe",
        share,
        "block-dispatch",
        most);
  }

  private static long issued(LaunchProfile profile, Predicate<Instruction> wanted) {
    List<Instruction> code = profile.launch().instructions();
    return IntStream.range(0, code.size())
        .filter(id -> wanted.test(code.get(id)))
        .mapToLong(id -> profile.counters().get(id, Saving.ISSUED))
        .sum();
  }
}
