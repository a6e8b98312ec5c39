package org.example.throttle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.workload.Workload;
import io.github.warpsim.testkit.ArchitectureContract;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ThrottleTest extends ArchitectureContract {
  private static final String TIME = "gpu__time_duration.sum";
  private static final String HIT_RATE = "warpsim__l1_load_hit_rate.pct";

  @Override
  protected Chip chip() {
    return Plugins.load().chip("h100-throttled");
  }

  /** Without throttling, 24 warps of 16 KiB thrash the L1, and an H100 takes 564 us. */
  @Test
  void liftsTheChipOutOfTheValley() {
    LaunchReport throttled = run("h100-throttled", "valley-chip-24");

    assertTrue(throttled.metric(HIT_RATE) > 75, "hit rate " + throttled.metric(HIT_RATE));
    assertTrue(throttled.metric(TIME) < 450_000, "time " + throttled.metric(TIME));
    assertTrue(throttled.metric(Throttle.LOST.name()) > 0);
  }

  @Test
  void leavesAKernelThatFitsAlone() {
    assertEquals(
        run("h100", "valley-sm-04").metrics(), run("h100-throttled", "valley-sm-04").metrics());
  }

  private static LaunchReport run(String chip, String workload) {
    Path corpus = Path.of(System.getProperty("warpsim.corpus"));
    try (Simulator device = Simulator.builder(chip).build()) {
      Workload.read(corpus.resolve("valley/" + workload + ".json")).run(device);
      return device.report().launches().get(0);
    }
  }
}
