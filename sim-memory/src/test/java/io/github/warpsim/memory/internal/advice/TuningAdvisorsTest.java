package io.github.warpsim.memory.internal.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.when;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.StateSpace;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Savings worked out on paper, for a launch of 1000 ns on 4 SMs. */
class TuningAdvisorsTest {
  private final OneLoad load = new OneLoad();

  @Test
  void atomicsOnOneAddressCostAllThatTheirSliceIsBusierThanTheNextUnit() {
    load.operation = Site.Operation.REDUCTION;
    load.busy = List.of(new Utilisation("l2", 0.9), new Utilisation("issue", 0.1));
    assertSaves(new AtomicAdvisor(), load.profile(StateSpace.GLOBAL, lane -> 0), 800);
    // 3200 updates are too few for 1024 elements.
    assertThat(new AtomicAdvisor().advise(row())).isEmpty();
  }

  @Test
  void wideLoadsGainUntilTheDramIsNineTenthsBusy() {
    load.threads = 1024;
    load.blocks = 4;
    LaunchProfile profile = load.busy("dram", 0.45).profile(StateSpace.GLOBAL, lane -> 4L * lane);
    when(profile.waitShare(anyInt())).thenReturn(0.8);
    // Going over the buffer four times is no stream.
    assertThat(new NarrowLoadAdvisor().advise(profile)).isEmpty();
    load.bufferBytes = 4 * 4096;
    profile = row();
    when(profile.waitShare(anyInt())).thenReturn(0.8);
    assertSaves(new NarrowLoadAdvisor(), profile, 500);
  }

  @Test
  void sevenOfEightPassesOverABufferCouldBeSpared() {
    load.busy("l1", 0.8).blocks = 8 * 32;
    assertSaves(new ReuseAdvisor(), row(), 700);
    load.blocks = 32;
    assertThat(new ReuseAdvisor().advise(row())).isEmpty();
  }

  @Test
  void aQuarterOfTheLanesWastesThreeQuartersOfTheIssueSlots() {
    LaunchProfile profile = load.busy("issue", 0.8).profile(StateSpace.GLOBAL, lane -> 0);
    Counters counters = profile.counters();
    counters.add(0, Metric.of("warpsim__ptx_instructions"), 100);
    counters.add(0, LaunchProfile.ACTIVE_LANES, 8 * 100);
    assertSaves(new DivergenceAdvisor(), profile, 600);
    counters.add(0, LaunchProfile.ACTIVE_LANES, 24 * 100);
    assertThat(new DivergenceAdvisor().advise(profile)).isEmpty();
  }

  @Test
  void fiveBlocksLeaveThreeOfEightPlacesEmptyUnlessTheDramIsFull() {
    load.blocks = 5;
    assertSaves(new LastWaveAdvisor(), row(), 375);
    load.busy("dram", 0.95);
    assertThat(new LastWaveAdvisor().advise(row())).isEmpty();
  }

  private LaunchProfile row() {
    return load.profile(StateSpace.GLOBAL, lane -> 4L * lane);
  }

  private static void assertSaves(Advisor advisor, LaunchProfile profile, double nanos) {
    List<Finding> advice = advisor.advise(profile);
    assertThat(advice).hasSize(1);
    assertThat(advice.get(0).savedNanos()).isCloseTo(nanos, within(1e-6));
  }
}
