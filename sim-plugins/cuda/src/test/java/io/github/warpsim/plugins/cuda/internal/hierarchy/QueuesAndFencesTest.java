package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.spi.Request;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On the rig an L1 hit takes 30 cycles, an L2 hit 200 and DRAM 500, and the queue has 8 places. */
class QueuesAndFencesTest {
  private static final String LOAD = "ld.global";

  @ParameterizedTest
  @CsvSource({"true, 200", "false, 30"})
  void onlyAFenceThatAcquiresEmptiesTheL1(boolean acquires, long latency) {
    Rig rig = new Rig();
    rig.latency(LOAD, 9);
    rig.fence(acquires);
    assertThat(rig.latency(LOAD, 9)).isEqualTo(latency);
  }

  @ParameterizedTest
  @CsvSource({"atom.global.acq_rel, 200", "atom.global.acq_rel.cta, 30", "atom.global.relaxed, 30"})
  void soDoesAnAtomicThatAcquiresBeyondItsBlock(String atomic, long latency) {
    Rig rig = new Rig();
    rig.latency(LOAD, 9);
    rig.latency(atomic, 77);
    assertThat(rig.latency(LOAD, 9)).isEqualTo(latency);
  }

  @Test
  void aFenceWaitsForTheStoresBeforeIt() {
    Rig rig = new Rig();
    assertThat(rig.fence(false)).isZero();
    for (long line = 0; line < 50; line++) {
      rig.issue(0, rig.request("st.global", Rig.WHOLE_LINE, line));
    }
    // A whole line is four flits, and the port sends one in a cycle.
    assertThat(rig.fence(false)).isBetween(200L, 210L);
  }

  @ParameterizedTest
  @CsvSource({"7, 0", "9, 16", "12, 64"})
  void theQueueHoldsSoManyRequestsHoweverLongEachTakes(int requests, long roomAt) {
    Rig rig = new Rig("crossbar.smFlitsPerCycle=8");
    for (int request = 0; request < requests; request++) {
      // The same word of 16 lines takes 16 passes.
      rig.issue(0, rig.request(LOAD, 1, LongStream.range(0, 16).toArray()));
    }
    assertThat(rig.acceptsAt(0)).isEqualTo(roomAt);
  }

  @Test
  void aReadThatMeetsARefreshWaitsForItsEnd() {
    Rig rig = new Rig("dram.refreshCycles=400", "dram.refreshInterval=4000");
    LongSummaryStatistics latencies =
        LongStream.range(0, 1000).map(line -> rig.latency(LOAD, 4 * line)).summaryStatistics();
    assertThat(latencies.getMin()).isEqualTo(500);
    assertThat(latencies.getMax()).isBetween(850L, 900L);
    // One read in ten waits, for 200 cycles on average.
    assertThat(latencies.getAverage()).isBetween(512.0, 528.0);
  }

  @ParameterizedTest
  @CsvSource({"0, 2", "1, 3"})
  void anotherSchedulersStoreEndsTheMerging(int scheduler, long sectors) {
    Rig rig = new Rig();
    Request between = rig.request("st.global", 1, 77);
    between.setScheduler(scheduler);
    for (Request store :
        List.of(rig.request("st.global", 1, 9), between, rig.request("st.global", 2, 9))) {
      rig.now += 4;
      rig.issue(0, store);
    }
    rig.endEpoch();
    assertThat(rig.total("lts__t_sectors_srcunit_tex_op_write.sum")).isEqualTo(sectors);
  }
}
