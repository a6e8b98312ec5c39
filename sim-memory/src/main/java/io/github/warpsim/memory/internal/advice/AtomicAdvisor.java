package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.StateSpace;
import java.util.List;
import java.util.Optional;

/** Finds global atomics that queue in the L2 for a few addresses. */
final class AtomicAdvisor implements Advisor {
  /** A buffer up to this size lies in few slices of the L2, and would fit shared memory. */
  private static final int SMALL_BYTES = 16 * 1024;

  /** With fewer updates of an element than this, private copies cost more than they save. */
  private static final int LEAST_UPDATES = 64;

  /** So many large blocks fill an SM, and twice as many are worth merging. */
  private static final int BLOCKS_PER_SM = 2;

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    if (!Saving.queuesInL2(profile)) {
      return List.of();
    }
    List<AccessGroup> groups =
        AccessGroup.byLine(
            profile,
            sample -> sample.space() == StateSpace.GLOBAL && sample.site().operation().isAtomic());
    double all = groups.stream().mapToLong(AtomicAdvisor::updates).sum();
    return AccessGroup.advise(
        groups,
        group -> finding(group, updates(group) / all),
        group -> group.with(Relief.REMOVED),
        Saving.WORTH_REWRITING);
  }

  /** Tells whether it is an atomic on a buffer of which each block could keep a copy. */
  static boolean fitsSharedMemory(LaunchProfile profile, AccessSample sample) {
    return sample.site().operation().isAtomic() && bufferBytes(profile, sample) <= SMALL_BYTES;
  }

  private static long bufferBytes(LaunchProfile profile, AccessSample sample) {
    return AccessGroup.region(profile, sample).map(Region::bytes).orElse(Long.MAX_VALUE);
  }

  private static long updates(AccessGroup group) {
    return group.sum(MemoryMetrics.traffic(group.operation(), StateSpace.GLOBAL).requested())
        / group.samples().get(0).bytes();
  }

  private static Optional<Finding> finding(AccessGroup group, double share) {
    double saved = Saving.ofUnit(group.profile(), "l2", share).savedNanos();
    return diagnose(group)
        .filter(unused -> Saving.worthRewriting(group.profile(), saved))
        .map(
            diagnosis ->
                Finding.advice(
                    "contended-atomic",
                    group.source(),
                    "%s %s take turns in the L2: %s"
                        .formatted(updates(group), group.subject(), diagnosis.cause()),
                    diagnosis.cure(),
                    saved));
  }

  private static Optional<Diagnosis> diagnose(AccessGroup group) {
    LaunchInfo launch = group.profile().launch();
    AccessSample sample = group.samples().get(0);
    AddressPattern pattern = AddressPattern.of(sample);
    String perBlock =
        "accumulate in shared memory, and after %s add each block's totals once"
            .formatted(launch.vocabulary().of(FixTerm.BLOCK_BARRIER));
    if (pattern.distinct() == 1 && pattern.lanes().size() > 1) {
      return Optional.of(
          new Diagnosis(
              "all of a warp's lanes update one address",
              "combine a warp's values with shuffles and let one lane do the atomic; then "
                  + perBlock));
    }
    long bytes = bufferBytes(group.profile(), sample);
    long elements = Math.max(1, bytes / sample.bytes());
    if (bytes > SMALL_BYTES || updates(group) < LEAST_UPDATES * elements) {
      return Optional.empty();
    }
    long blocks = launch.grid().count();
    long fewer = (long) BLOCKS_PER_SM * launch.parameters().integer("sm.count");
    String fewerBlocks =
        "launch about %s large blocks, whose threads each loop over many elements".formatted(fewer);
    if (updates(group) > blocks * elements
        || group.profile().counters().total(MemoryMetrics.SHARED_WAVEFRONTS) == 0) {
      return Optional.of(
          new Diagnosis("they all fall in its " + bytes + " bytes", perBlock + "; " + fewerBlocks));
    }
    return blocks < 2 * fewer
        ? Optional.empty()
        : Optional.of(
            new Diagnosis(
                "each of %s blocks adds its totals to the same %s bytes".formatted(blocks, bytes),
                fewerBlocks + ", so that there are fewer totals"));
  }
}
