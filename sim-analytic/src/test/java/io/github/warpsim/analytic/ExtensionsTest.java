package io.github.warpsim.analytic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ExtensionsTest {
  private static final ValleyModel SET_A = ValleyModel.setA();
  private static final double MIB = 1 << 20;

  @Test
  void powerAddsLeakageToTheEnergyOfOperationsHitsAndMisses() {
    OperatingPoint point =
        SET_A
            .with(Parameter.LEAKAGE_WATTS, 20)
            .with(Parameter.JOULES_PER_OPERATION, 0.1e-9)
            .with(Parameter.JOULES_PER_HIT, 0.5e-9)
            .with(Parameter.JOULES_PER_MISS, 5e-9)
            .at(6069);
    assertThat(point.watts()).isCloseTo(238.07, within(0.01));
    assertThat(point.gopsPerWatt()).isCloseTo(467.5768 / 238.07, within(1e-4));
  }

  @Test
  void commonDataTakesItsPlaceInTheCacheFirst() {
    ValleyModel sharing =
        SET_A.with(Map.of(Parameter.SHARED_FRACTION, 0.25, Parameter.SHARED_BYTES, 4 * MIB));
    // 1024 threads share the other 12 MiB: 12288 bytes each, which is beta, so 1 in 2^6 misses.
    assertThat(sharing.at(1024).hitRate()).isCloseTo(0.25 + 0.75 * 63 / 64, within(1e-12));
    // Half of 32 MiB fits, and leaves nothing for the rest.
    assertThat(sharing.with(Parameter.SHARED_BYTES, 32 * MIB).at(1024).hitRate()).isEqualTo(0.125);
  }

  @Test
  void twoLevelsWeighThreeLatencies() {
    // For 1024 threads, 12 MiB in all misses 1 in 2^6, and 36 MiB misses 1 in 4^6.
    ValleyModel model =
        SET_A
            .with(Parameter.CACHE_BYTES, 36 * MIB)
            .with(Parameter.HIT_CYCLES, 30)
            .with(Parameter.PRIVATE_CACHES, 12)
            .with(Parameter.PRIVATE_CACHE_BYTES, MIB)
            .with(Parameter.PRIVATE_HIT_CYCLES, 2);
    OperatingPoint point = model.at(1024);
    assertThat(point.accessCycles()).isCloseTo((4032 * 2 + 63 * 30 + 200) / 4096.0, within(1e-12));
    assertThat(point.hitRate()).isCloseTo(4095 / 4096.0, within(1e-12));
    // A second level smaller than the first catches nothing.
    assertThat(model.with(Parameter.CACHE_BYTES, MIB).at(1024).accessCycles())
        .isCloseTo((63 * 2 + 200) / 64.0, within(1e-12));
  }

  @Test
  void loadsInFlightDivideTheWaitAndOtherStallsAddToIt() {
    ValleyModel uncached = SET_A.with(Parameter.HIT_RATE, 0);
    // 200 cycles x 0.2 is 40 cycles of waiting for each of work.
    assertThat(uncached.with(Parameter.LOADS_IN_FLIGHT, 4).curve().saturationThreads())
        .hasValue(1024 * 11);
    assertThat(uncached.with(Parameter.STALL_CYCLES, 3).curve().saturationThreads())
        .hasValue(1024 * 44);
  }

  @Test
  void extensionsThatAreOffChangeNothing() {
    ValleyModel off =
        SET_A.with(Parameter.SHARED_BYTES, MIB).with(Parameter.PRIVATE_CACHE_BYTES, MIB);
    assertThat(off.at(6069)).isEqualTo(SET_A.at(6069));
  }

  @Test
  void theHitRateFollowsWhateverDescribedItLast() {
    ValleyModel custom = SET_A.with(Parameter.HIT_RATE, 0.5).withLocality((bytes, n) -> 0.25);
    assertThat(custom.with(Parameter.CPI, 2).at(10).hitRate()).isEqualTo(0.75);
    assertThat(custom.with(Parameter.HIT_RATE, 0.5).at(10).hitRate()).isEqualTo(0.5);
    assertThat(custom.with(Parameter.ALPHA, 7).at(6069)).isEqualTo(SET_A.at(6069));
    assertThatThrownBy(() -> SET_A.with(Map.of(Parameter.ALPHA, 3.0, Parameter.HIT_RATE, 0.5)))
        .hasMessageContaining("not both");
  }
}
