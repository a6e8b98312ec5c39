package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.memory.BankModel;
import io.github.warpsim.memory.Lanes;
import io.github.warpsim.memory.internal.rule.MemoryMetrics;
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
  private static final int LANES_NAMED = 4;

  /** Fewer evenly spaced lanes in a row than this make no pattern. */
  private static final int SHORTEST_RUN = 3;

  private final BankModel banks;

  public BankAdvisor(BankModel banks) {
    this.banks = banks;
  }

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    List<Spot> spots =
        Spot.byLine(
            profile, sample -> sample.space() == StateSpace.SHARED && conflicts(profile, sample));
    return Spot.advise(spots, this::finding);
  }

  private static boolean conflicts(LaunchProfile profile, AccessSample sample) {
    MemoryMetrics.Passes metrics = MemoryMetrics.shared(sample.site().operation());
    long passes = profile.counters().get(sample.site().id(), metrics.passes());
    long conflicts = profile.counters().get(sample.site().id(), metrics.conflicts());
    return conflicts > 0 && passes >= LEAST_RATIO * (passes - conflicts);
  }

  private Optional<Finding> finding(Spot spot) {
    MemoryMetrics.Passes metrics = MemoryMetrics.shared(spot.operation());
    long conflicts = spot.sum(metrics.conflicts());
    Relief relief = Relief.ofPasses(spot.profile(), conflicts);
    if (!relief.matters()) {
      return Optional.empty();
    }
    AccessSample worst = spot.worst(id -> spot.profile().counters().get(id, metrics.conflicts()));
    Diagnosis diagnosis = diagnose(Shape.of(worst));
    long passes = spot.sum(metrics.passes());
    long requests = spot.sum(metrics.requests());
    String message =
        "%s take %s passes a request where %s would do: %s"
            .formatted(
                spot.subject(),
                Spot.mean((double) passes, requests),
                Spot.mean((double) (passes - conflicts), requests),
                diagnosis.cause());
    return Optional.of(
        Finding.advice(
            "bank-conflict",
            worst.site().source(),
            message,
            diagnosis.cure(),
            relief.savedNanos()));
  }

  private Diagnosis diagnose(Shape shape) {
    int bytes = shape.sample().bytes();
    boolean atomic = shape.sample().site().operation().isAtomic();
    List<Integer> rivals =
        shape.lanes().stream()
            .map(lane -> rivals(shape, lane, atomic))
            .max(Comparator.comparingInt(List::size))
            .orElseThrow();
    if (rivals.size() < 2) {
      return new Diagnosis(
          "this chip's banks serve this pattern of " + bytes + "-byte elements in several passes",
          "let each lane take one 4-byte word");
    }
    String collision =
        "lanes " + list(rivals) + " meet in bank " + bank(shape.address(rivals.get(0)));
    if (atomic) {
      return new Diagnosis(
          collision,
          "combine a warp's values first, with shuffles, or keep several copies of the counters");
    }
    if (shape.stride() == 0
        || (shape.runs() > 1 && shape.runs() * SHORTEST_RUN > shape.distinct())) {
      return new Diagnosis(
          "the addresses are uneven, and " + collision,
          "skip an element after every "
              + banks.banks()
              + " (index + index / "
              + banks.banks()
              + "); for a table that the data indexes, give each lane a column of its own");
    }
    if (shape.stride() == bytes && shape.runs() > 1) {
      return new Diagnosis(
          "the warp covers " + shape.runs() + " separate runs, and " + collision,
          "pad or reorder the rows so that each run starts in the bank after the previous one's last");
    }
    return new Diagnosis(
        "neighbouring lanes are " + shape.describeStride() + " apart, so " + collision,
        strideCure(shape));
  }

  private String strideCure(Shape shape) {
    int bytes = shape.sample().bytes();
    if (shape.stride() == bytes) {
      return "let each lane take one 4-byte word: pack narrow elements, and split wide ones into two arrays";
    }
    long padded = shape.stride() + Math.max(bytes, banks.bankBytes());
    if (shape.stride() < 16L * bytes) {
      return "let lane i take element i (sequential addressing, or a struct of arrays); if these are structs, pad each to "
          + padded
          + " bytes";
    }
    return "pad each row from %s to %s elements, so that a column falls in different banks"
        .formatted(shape.stride() / bytes, padded / bytes);
  }

  /** Returns a lane and the later ones that it cannot share a pass with, one for each address. */
  private List<Integer> rivals(Shape shape, int first, boolean atomic) {
    List<Integer> rivals = new ArrayList<>(List.of(first));
    for (int lane : shape.lanes()) {
      if (lane > first
          && bank(shape.address(lane)) == bank(shape.address(first))
          && (atomic || rivals.stream().allMatch(other -> collide(shape, lane, other)))) {
        rivals.add(lane);
      }
    }
    return rivals;
  }

  /** Asks the chip's own rule whether two lanes cost more together than they would at best. */
  private boolean collide(Shape shape, int lane, int other) {
    Lanes pair = new Lanes();
    pair.reset(1 << lane | 1 << other, shape.sample().bytes(), true);
    pair.setAddress(lane, shape.address(lane));
    pair.setAddress(other, shape.address(other));
    int together = banks.passes(pair);
    pair.setAddress(other, shape.address(lane));
    return together > banks.passes(pair);
  }

  private long bank(long address) {
    return address / banks.bankBytes() % banks.banks();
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
