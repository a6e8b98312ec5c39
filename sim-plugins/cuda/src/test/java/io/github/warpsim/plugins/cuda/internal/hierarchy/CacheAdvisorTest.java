package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import java.util.List;
import org.junit.jupiter.api.Test;

class CacheAdvisorTest {
  /** Loops over lines with an L1 of 256 lines and an L2 of 8192. */
  private static List<Finding> adviceOnLoop(int lines, int passes, double waitShare) {
    Rig rig = new Rig();
    LaunchInfo launch = rig.launch(0);
    for (int step = 0; step < lines * passes; step++) {
      rig.latency(rig.request("ld.global", Rig.WHOLE_LINE, step % lines));
    }
    LaunchProfile profile = mock(LaunchProfile.class);
    when(profile.launch()).thenReturn(launch);
    when(profile.counters()).thenReturn(rig.counters);
    when(profile.activeNanos()).thenReturn(1000.0);
    when(profile.waitShare(anyInt())).thenReturn(waitShare);
    return new CacheAdvisor().advise(profile);
  }

  @Test
  void aLoopThatOutgrowsACacheIsToldWhich() {
    assertThat(adviceOnLoop(512, 8, 0.9))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.kind()).isEqualTo("cache-thrashing");
              assertThat(finding.message()).startsWith("the L1 evicts").contains("512 KiB");
              assertThat(finding.savedNanos()).isBetween(500.0, 900.0);
            });
    assertThat(adviceOnLoop(12_000, 3, 0.9))
        .singleElement()
        .satisfies(finding -> assertThat(finding.message()).startsWith("the L2 evicts"));
  }

  @Test
  void aLoopThatFitsAStreamAndHiddenMissesGetNoAdvice() {
    assertThat(adviceOnLoop(200, 8, 0.9)).isEmpty();
    assertThat(adviceOnLoop(20_000, 1, 0.9)).isEmpty();
    assertThat(adviceOnLoop(512, 8, 0.01)).isEmpty();
  }
}
