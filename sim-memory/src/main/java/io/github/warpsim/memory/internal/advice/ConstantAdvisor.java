package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.StateSpace;
import java.util.List;
import java.util.Optional;

/** Finds reads of constant memory whose lanes disagree, and so take turns. */
public final class ConstantAdvisor implements Advisor {
  private static final MemoryMetrics.Passes METRICS = MemoryMetrics.CONSTANT_LOAD;

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    List<AccessGroup> groups =
        AccessGroup.byLine(
            profile,
            sample ->
                profile.counters().get(sample.site().id(), METRICS.conflicts()) > 0
                    && (sample.space() == StateSpace.CONST || sample.space() == StateSpace.PARAM));
    return AccessGroup.advise(
        groups,
        ConstantAdvisor::finding,
        group -> group.with(Relief.CONFLICT_FREE),
        Saving.WORTH_CHANGING);
  }

  private static Optional<Finding> finding(AccessGroup group) {
    long replays = group.sum(METRICS.conflicts());
    long passes = group.sum(METRICS.passes());
    double share = (double) replays / group.profile().counters().total(METRICS.passes());
    Saving saving = Saving.ofUnit(group.profile(), "constant", share);
    if (2 * replays < passes || !saving.matters()) {
      return Optional.empty();
    }
    long requests = group.sum(METRICS.requests());
    return Optional.of(
        Finding.advice(
            "constant-divergence",
            group.source(),
            "%s take %s passes a request where %s would do: constant memory serves one address at a time, and the lanes read different ones"
                .formatted(
                    group.subject(),
                    AccessGroup.mean((double) passes, requests),
                    AccessGroup.mean((double) (passes - replays), requests)),
            "keep constant memory for values that a whole warp reads together, and put this table in shared memory or read it with "
                + group.profile().launch().vocabulary().of(FixTerm.READ_ONLY_LOAD),
            saving.savedOnSmsUsed()));
  }
}
