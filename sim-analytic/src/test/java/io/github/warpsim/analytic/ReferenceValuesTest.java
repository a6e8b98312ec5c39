package io.github.warpsim.analytic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values computed from the equations by another program, compared to their last digit. */
class ReferenceValuesTest {
  /** No real device: nothing is 1, so a misplaced factor shows. */
  private static ValleyModel setH() {
    Map<Parameter, Double> values = new EnumMap<>(Parameter.class);
    values.put(Parameter.PROCESSING_ELEMENTS, 240.0);
    values.put(Parameter.CACHE_BYTES, 1048576.0);
    values.put(Parameter.CPI, 4.0);
    values.put(Parameter.CLOCK_HZ, 1.3e9);
    values.put(Parameter.HIT_CYCLES, 20.0);
    values.put(Parameter.MISS_CYCLES, 440.0);
    values.put(Parameter.MEMORY_FRACTION, 0.25);
    values.put(Parameter.OPERAND_BYTES, 8.0);
    values.put(Parameter.ALPHA, 3.5);
    values.put(Parameter.BETA_BYTES, 2048.0);
    values.put(Parameter.BANDWIDTH, 102e9);
    return ValleyModel.setA().with(values);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          ,                0,     1,     1.000000, 1.0000,   0.000814, 0.8333,    0.0000
          ,                0,     512,   0.999588, 1.0819,   0.411057, 420.9219,  0.1386
          ,                0,     1344,  0.985099, 3.9653,   0.731986, 749.5535,  8.9354
          ,                0,     6069,  0.704028, 59.8984,  0.456618, 467.5768,  110.7117
          ,                0,     21527, 0.308550, 138.5985, 0.731987, 749.5551,  414.6238
          ,                0,     40000, 0.182400, 163.7024, 1.000000, 1024.0000, 669.7778
          BANDWIDTH,       200e9, 10571, 0.517529, 97.0116,  0.505984, 518.1272,  199.9849
          BANDWIDTH,       200e9, 10572, 0.517498, 97.0179,  0.506000, 518.1327,  200.0000
          BANDWIDTH,       200e9, 65536, 0.116369, 176.8426, 1.000000, 282.9235,  200.0000
          ALPHA,           10,    9835,  0.689622, 62.7652,  0.708660, 725.6675,  180.1849
          MEMORY_FRACTION, 0.05,  1024,  0.993804, 2.2331,   0.899560, 921.1498,  1.1416
          MISS_CYCLES,     1000,  6679,  0.672412, 328.2607, 0.097858, 100.2068,  26.2613
          HIT_RATE,        0,     1024,  0.000000, 200.0000, 0.024390, 24.9756,   19.9805
          HIT_RATE,        1,     1024,  1.000000, 1.0000,   0.833333, 853.3333,  0.0000
          """)
  void setAWithOneChange(
      @Nullable Parameter changed,
      double value,
      int threads,
      double hitRate,
      double accessCycles,
      double utilisation,
      double gops,
      double used) {
    ValleyModel base = ValleyModel.setA();
    ValleyModel model = changed == null ? base : base.with(changed, value);
    assertPoint(model.at(threads), hitRate, accessCycles, utilisation, gops, used);
  }

  @ParameterizedTest
  @CsvSource({
    "240,   0.942458, 44.1676,  0.265924, 20.7421, 2.3871",
    "2000,  0.434379, 257.5610, 0.487399, 38.0171, 43.0066",
    "30720, 0.040481, 422.9979, 1.000000, 53.1516, 102.0000"
  })
  void setHMatches(
      int threads, double hitRate, double cycles, double utilisation, double gops, double used) {
    assertPoint(setH().at(threads), hitRate, cycles, utilisation, gops, used);
  }

  @Test
  void eachPointNamesItsLimit() {
    ValleyModel limited = ValleyModel.setA().with(Parameter.BANDWIDTH, 200e9);
    assertThat(limited.at(10571).limit()).isEqualTo(Limit.LATENCY);
    assertThat(limited.at(10572).limit()).isEqualTo(Limit.BANDWIDTH);
    assertThat(ValleyModel.setA().at(40000).limit()).isEqualTo(Limit.COMPUTE);
    assertThat(limited.at(40000).gigabytesPerSecondNeeded()).isCloseTo(669.7778, within(1e-4));
  }

  @Test
  void theRidgeIsPeakOverBandwidth() {
    Roofline roofline = ValleyModel.setA().with(Parameter.BANDWIDTH, 200e9).roofline();
    assertThat(roofline.ridge()).isEqualTo(5.12);
    assertThat(roofline.attainableGops(2)).isEqualTo(400);
    assertThat(roofline.attainableGops(6)).isEqualTo(1024);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PROCESSING_ELEMENTS | 1.5 | processingElements must be a whole number, 1 or more
          CACHE_BYTES         | -1  | cacheBytes must be 0 or more, but is -1
          MAX_THREADS         | 1e9 | maxThreads must be a whole number from 1 to 16777216
          CPI                 | 0   | cpi must be above 0
          CLOCK_HZ            | NaN | clockHz must be above 0, but is NaN
          MISS_CYCLES         | 0.5 | missCycles must be at least hitCycles (1), but is 0.5
          BANDWIDTH           | 0   | bandwidthBytesPerSecond must be above 0, or unlimited
          MEMORY_FRACTION     | 1.1 | memoryFraction must be from 0 to 1
          ALPHA               | 0.9 | alpha must be 1 or more
          SHARED_FRACTION     | 0.5 | sharedFraction needs sharedBytes
          """)
  void aValueOutOfRangeIsRefusedByName(Parameter parameter, double value, String message) {
    assertThatThrownBy(() -> ValleyModel.setA().with(parameter, value))
        .isInstanceOf(ModelException.class)
        .hasMessageContaining(message);
  }

  private static void assertPoint(
      OperatingPoint point,
      double hitRate,
      double accessCycles,
      double utilisation,
      double gops,
      double used) {
    assertThat(point.hitRate()).isCloseTo(hitRate, within(1e-6));
    assertThat(point.accessCycles()).isCloseTo(accessCycles, within(1e-4));
    assertThat(point.utilisation()).isCloseTo(utilisation, within(1e-6));
    assertThat(point.gops()).isCloseTo(gops, within(1e-4));
    assertThat(point.gigabytesPerSecond()).isCloseTo(used, within(1e-4));
  }
}
