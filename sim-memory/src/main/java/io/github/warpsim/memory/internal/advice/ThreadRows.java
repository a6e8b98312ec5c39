package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.WarpView;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Recognises a launch in which each of a few threads goes along a row of its own, as a first norm
 * or softmax does. One change cures every such access, and gives the chip more warps too.
 */
final class ThreadRows {
  private ThreadRows() {}

  /** Takes a launch's wasteful accesses, and returns one finding for them if most go along rows. */
  static Optional<Finding> advise(List<AccessGroup> wasteful) {
    List<AccessGroup> rows = wasteful.stream().filter(ThreadRows::goesAlongRow).toList();
    long waste = rows.stream().mapToLong(CoalescingAdvisor::waste).sum();
    if (rows.isEmpty() || 2 * waste < wasteful.stream().mapToLong(CoalescingAdvisor::waste).sum()) {
      return Optional.empty();
    }
    AccessGroup worst = Collections.max(rows, Comparator.comparingLong(CoalescingAdvisor::waste));
    LaunchProfile profile = worst.profile();
    LaunchInfo launch = profile.launch();
    long places = (long) launch.parameters().integer("sm.count") * launch.occupancy().maxWarps();
    Saving saving = Saving.ofBytes(profile, waste);
    boolean oneDimension =
        launch.block().count() == launch.block().x() && launch.grid().count() == launch.grid().x();
    if (!oneDimension || 2 * AccessGroup.warps(profile) > places || !saving.matters()) {
      return Optional.empty();
    }
    AccessSample sample = worst.samples().get(0);
    return Optional.of(
        Finding.advice(
            "uncoalesced",
            sample.site().source(),
            "%s %s: each thread goes along a row of its own, so neighbouring lanes are %s apart"
                .formatted(
                    worst.subject(),
                    CoalescingAdvisor.sectors(worst),
                    AddressPattern.of(sample).describeStride()),
            "give each row to a warp, which makes %s times the threads: in every loop over the row let lane i take elements i, i + %s and so on, and combine the lanes' results with shuffles"
                .formatted(WarpView.LANES, WarpView.LANES),
            saving.savedIfSpread()));
  }

  /**
   * Tells whether a thread's accesses are enough to reach the next thread's, and to occupy a warp.
   */
  private static boolean goesAlongRow(AccessGroup group) {
    AccessSample sample = group.samples().get(0);
    long stride = AddressPattern.of(sample).stride();
    long steps =
        group.sum(CoalescingAdvisor.traffic(sample).requests())
            / AccessGroup.warps(group.profile());
    return steps >= WarpView.LANES
        && stride >= (long) WarpView.LANES * sample.bytes()
        && 2 * steps * sample.bytes() >= stride;
  }
}
