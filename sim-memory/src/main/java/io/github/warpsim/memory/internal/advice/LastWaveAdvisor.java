package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import java.util.List;
import java.util.Set;

/** Finds grids whose last few blocks run while most SMs have nothing left to do. */
final class LastWaveAdvisor implements Advisor {
  /** The units that all SMs share, which idle SMs leave to the others. */
  private static final Set<String> SHARED_UNITS = Set.of("dram", "l2", "host-link");

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    LaunchInfo launch = profile.launch();
    long blocks = launch.grid().count();
    long sms = launch.parameters().integer("sm.count");
    // Blocks that all fit at once are still dealt out to the SMs in rounds.
    long slots = sms * launch.occupancy().blocks();
    long wave = blocks > slots ? slots : sms;
    long last = blocks % wave;
    if (blocks < wave || last == 0 || last >= sms) {
      return List.of();
    }
    double unfilled = (double) (wave - last) / (double) (blocks - last + wave);
    double idle = Math.min(unfilled, 1 - profile.smActiveShare());
    double saved =
        profile.activeNanos() * Math.min(idle, 1 - Saving.busiest(profile, SHARED_UNITS::contains));
    if (!Saving.worthRewriting(profile, saved)) {
      return List.of();
    }
    return List.of(
        Finding.advice(
            "last-wave",
            launch.kernel().instructions().get(0).source(),
            "the %s blocks run in waves of %s, and the last has only %s: the SMs are idle for %s%% of the launch"
                .formatted(blocks, wave, last, Math.round(100 * (1 - profile.smActiveShare()))),
            "divide the work evenly among %s blocks, or among many more and shorter ones"
                .formatted(blocks - last),
            saved));
  }
}
