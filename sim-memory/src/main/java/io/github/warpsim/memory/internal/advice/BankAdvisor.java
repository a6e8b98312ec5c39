package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.BankLayout;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds shared accesses whose lanes collide in a bank, and says which do. */
public final class BankAdvisor implements Advisor {
  private static final double LEAST_RATIO = 1.25;

  /** A warp's lanes that choose banks at random take fewer passes than this, on average. */
  private static final int BY_CHANCE = 4;

  private static final int LANES_NAMED = 4;

  /** Fewer evenly spaced lanes in a row than this make no pattern. */
  private static final int SHORTEST_RUN = 3;

  private final BankLayout banks;
  private final Conflict conflict;

  /** The chip's own rule for whether two lanes cost more together than they would at best. */
  public interface Conflict {
    boolean between(AccessSample sample, int lane, int other);
  }

  public BankAdvisor(BankLayout banks, Conflict conflict) {
    this.banks = banks;
    this.conflict = conflict;
  }

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    List<AccessGroup> groups =
        AccessGroup.byLine(
            profile, sample -> sample.space() == StateSpace.SHARED && conflicts(profile, sample));
    return AccessGroup.advise(
        groups, this::finding, group -> group.with(Relief.CONFLICT_FREE), Saving.WORTH_CHANGING);
  }

  private static boolean conflicts(LaunchProfile profile, AccessSample sample) {
    MemoryMetrics.Passes metrics = MemoryMetrics.shared(sample.site().operation());
    long passes = profile.counters().get(sample.site().id(), metrics.passes());
    long conflicts = profile.counters().get(sample.site().id(), metrics.conflicts());
    if (conflicts == 0 || passes < LEAST_RATIO * (passes - conflicts)) {
      return false;
    }
    // The bins of a histogram meet by chance, and no layout of one copy of them does better.
    return !sample.site().operation().isAtomic()
        || passes > BY_CHANCE * (passes - conflicts)
        || !AddressPattern.of(sample).scattered();
  }

  private Optional<Finding> finding(AccessGroup group) {
    MemoryMetrics.Passes metrics = MemoryMetrics.shared(group.operation());
    long conflicts = group.sum(metrics.conflicts());
    Saving saving = Saving.ofPasses(group.profile(), conflicts);
    if (!saving.matters()) {
      return Optional.empty();
    }
    AccessSample worst = group.worst(id -> group.profile().counters().get(id, metrics.conflicts()));
    Diagnosis diagnosis = diagnose(AddressPattern.of(worst));
    long passes = group.sum(metrics.passes());
    long requests = group.sum(metrics.requests());
    String message =
        "%s take %s passes a request where %s would do: %s"
            .formatted(
                group.subject(),
                AccessGroup.mean((double) passes, requests),
                AccessGroup.mean((double) (passes - conflicts), requests),
                diagnosis.cause());
    return Optional.of(
        Finding.advice(
            "bank-conflict",
            worst.site().source(),
            message,
            diagnosis.cure(),
            saving.savedOnSmsUsed()));
  }

  private Diagnosis diagnose(AddressPattern pattern) {
    int bytes = pattern.sample().bytes();
    boolean atomic = pattern.sample().site().operation().isAtomic();
    List<Integer> conflicting =
        pattern.lanes().stream()
            .map(lane -> conflicting(pattern, lane, atomic))
            .max(Comparator.comparingInt(List::size))
            .orElseThrow();
    if (conflicting.size() < 2) {
      return new Diagnosis(
          "this chip's banks serve this pattern of " + bytes + "-byte accesses in several passes",
          "let each lane take one 4-byte word");
    }
    String collision =
        "lanes " + list(conflicting) + " meet in bank " + bank(pattern.address(conflicting.get(0)));
    if (atomic) {
      return new Diagnosis(
          collision,
          "combine a warp's values first, with shuffles, or keep several copies of the counters");
    }
    if (pattern.stride() == 0
        || (pattern.runs() > 1 && pattern.runs() * SHORTEST_RUN > pattern.distinct())) {
      return new Diagnosis(
          "the addresses are uneven, and " + collision,
          "skip an element after every "
              + banks.banks()
              + " (index + index / "
              + banks.banks()
              + "); for a table that the data indexes, give each lane a column of its own");
    }
    if (pattern.stride() == bytes && pattern.runs() > 1) {
      return new Diagnosis(
          "the warp covers " + pattern.runs() + " separate runs, and " + collision,
          "pad or reorder the rows so that each run starts in the bank after the previous one's last");
    }
    return new Diagnosis(
        "neighbouring lanes are " + pattern.describeStride() + " apart, so " + collision,
        strideCure(pattern));
  }

  private String strideCure(AddressPattern pattern) {
    int bytes = pattern.sample().bytes();
    if (pattern.stride() == bytes) {
      return "let each lane take one 4-byte word: pack narrow elements, and split wide ones into two arrays";
    }
    long padded = pattern.stride() + Math.max(bytes, banks.bytes());
    if (pattern.stride() < 16L * pattern.valueBytes()) {
      return "let lane i take element i (sequential addressing, or a struct of arrays); if these are structs, pad each to "
          + padded
          + " bytes";
    }
    return "pad each row from %s to %s, so that a column falls in different banks"
        .formatted(pattern.stride() / pattern.valueBytes(), pattern.elements(padded));
  }

  /** Returns a lane and the later ones that it cannot share a pass with, one for each address. */
  private List<Integer> conflicting(AddressPattern pattern, int first, boolean atomic) {
    List<Integer> conflicting = new ArrayList<>(List.of(first));
    for (int lane : pattern.lanes()) {
      if (lane > first
          && bank(pattern.address(lane)) == bank(pattern.address(first))
          && (atomic
              || conflicting.stream()
                  .allMatch(other -> conflict.between(pattern.sample(), lane, other)))) {
        conflicting.add(lane);
      }
    }
    return conflicting;
  }

  private long bank(long address) {
    return address / banks.bytes() % banks.banks();
  }

  private static String list(List<Integer> lanes) {
    int last = lanes.size() - 1;
    String first =
        lanes.stream()
            .limit(Math.min(last, LANES_NAMED - 1))
            .map(String::valueOf)
            .collect(Collectors.joining(", "));
    return first + (lanes.size() > LANES_NAMED ? " ... " : " and ") + lanes.get(last);
  }

  @Override
  public Map<String, Double> metrics(LaunchProfile profile) {
    long passes = profile.counters().total(MemoryMetrics.SHARED_WAVEFRONTS);
    long ideal = profile.counters().total(MemoryMetrics.SHARED_IDEAL);
    return passes == 0
        ? Map.of()
        : Map.of("warpsim__shared_efficiency.pct", 100.0 * ideal / passes);
  }
}
