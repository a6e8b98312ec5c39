package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import java.util.ArrayList;
import java.util.List;

/** Finds an {@code asc_dcci_entire} that one or two {@code asc_dcci_single} could replace. */
record DcciAdvisor(Limits limits, CacheFunctions functions) implements Advisor {
  /** A flag and its payload. */
  private static final int FEW_LINES = 2;

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    LaunchInfo launch = profile.launch();
    Counters counters = profile.counters();
    int sweep = functions.sweepCycles(limits.cacheLines(launch.resources()));
    List<Finding> findings = new ArrayList<>();
    for (int id = 0; id < launch.instructions().size(); id++) {
      long calls = counters.get(id, AscendMetrics.DCCI_ENTIRE);
      long outdated = counters.get(id, AscendMetrics.OUTDATED_DROPPED);
      if (calls == 0 || outdated > FEW_LINES * calls) {
        continue;
      }
      // Warps wait side by side, so the launch gains about what each calling warp does.
      double callsEach = Math.max(1, (double) calls / Estimates.residentWarps(launch));
      double saved = callsEach * sweep * 1e9 / launch.parameters().positive("sm.clock");
      findings.add(
          Finding.advice(
              "costly-dcci",
              launch.instructions().get(id).source(),
              ("asc_dcci_entire sweeps the whole Data Cache, at an assumed %s cycles a call"
                      + " (calls: %s, lines dropped: %s, of which another core had written: %s)")
                  .formatted(sweep, calls, counters.get(id, AscendMetrics.LINES_DROPPED), outdated),
              "call asc_dcci_single on each address that another core writes, or read those with"
                  + " asc_ldcg",
              Math.min(saved, profile.activeNanos())));
    }
    return findings;
  }
}
