package io.github.warpsim.memory.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.memory.internal.dram.QueuedDram;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ServersTest {
  private static final double HERTZ = 1e9;
  private static final Parameters CHIP =
      parameters(
          """
          sm.count=6 launch.nanos=500 dram.bandwidth=32GB/s dram.efficiency=0.5 dram.latency=500
          dram.activateCycles=5 dram.turnaroundCycles=3 dram.conflictCycles=60 dram.queueCycles=100
          dram.refreshCycles=0 dram.refreshInterval=0
          crossbar.gpcs=2 crossbar.smFlitsPerCycle=1 crossbar.smBytesPerCycle=64
          crossbar.gpcFlitsPerCycle=2 crossbar.gpcBytesPerCycle=128
          hostLink.toDevice=8GB/s hostLink.toHost=4GB/s hostLink.pageableToDevice=2GB/s
          hostLink.pageableToHost=16GB/s hostLink.copyNanos=1000 hostLink.latency=2000
          """);

  // One channel, on which a sector takes 2 cycles.
  private final DramModel dram = QueuedDram.PART.maker().apply(CHIP).create(1, 2.0 / 32);

  @Test
  void aNewRowAndATurnaroundEachCostTheBusMore() {
    dram.read(0, 7, 32, 0);
    assertThat(dram.read(0, 7, 32, 0)).isEqualTo(5);
    dram.write(0, 7, 32, 0);
    assertThat(dram.read(0, 7, 32, 0)).isEqualTo(5 + 2 + (3 + 2));
  }

  @Test
  void aWriteWaitsOnlyForWhatExceedsTheQueue() {
    dram.read(0, 0, 1280, 0);
    assertThat(dram.write(0, 0, 1280, 0)).isZero();
    assertThat(dram.write(0, 0, 32, 0)).isEqualTo(80 + 83 - 100);
  }

  @Test
  void halfLoadAddsOneConflictToTheMeanLatency() {
    double waits = 0;
    for (long cycle = 0; cycle < 320_000; cycle += 16) {
      dram.advanceTo(cycle);
      waits += dram.read(0, cycle, 128, cycle) - cycle;
    }
    assertThat(waits / 20_000).isCloseTo(60, within(2.0));
  }

  @Test
  void consecutiveSmsShareAPort() {
    Crossbar crossbar = new Crossbar(CHIP);
    assertThat(IntStream.range(0, 6).map(crossbar::groupOf)).containsExactly(0, 0, 0, 1, 1, 1);
    crossbar.beginLaunch(2);
    assertThat(IntStream.range(0, 2).map(crossbar::groupOf)).containsExactly(0, 1);
    crossbar.groupPort(0).send(20, 0);
    assertThat(crossbar.groupPort(0).send(1, 0)).isEqualTo(10);
    assertThat(crossbar.groupPort(0).receive(1, 0)).isZero();
  }

  @Test
  void aCopyTakesAFixedTimeAndItsBytesAtTheSlowestRateOnItsWay() {
    HostLink link = new HostLink(CHIP, HERTZ);
    assertThat(link.transferNanos(Transfer.PINNED_TO_DEVICE, 8000)).isCloseTo(2000, within(1e-6));
    assertThat(link.transferNanos(Transfer.PAGEABLE_TO_DEVICE, 8000)).isCloseTo(5000, within(1e-6));
    assertThat(link.transferNanos(Transfer.DEVICE_TO_PAGEABLE, 8000)).isCloseTo(3000, within(1e-6));
    assertThat(link.transferNanos(Transfer.DEVICE_TO_DEVICE, 8000)).isCloseTo(1500, within(1e-6));
  }

  private static Parameters parameters(String pairs) {
    return new Parameters(
        "chip",
        Arrays.stream(pairs.strip().split("\\s+", -1))
            .map(pair -> pair.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
  }
}
