package io.github.warpsim.analytic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The four studies on set A, against landmarks computed by another program. */
class StudyTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          HIT_RATE, alpha 4, VALLEY, 591 257.261, 2282 208.445, 5667, 0, 1024
          HIT_RATE, alpha 7, VALLEY, 1344 749.554, 6069 467.577, 21527, 0, 1024
          HIT_RATE, alpha 10, VALLEY, 3797 1024.000, 9835 725.667, 27634, 0, 1024
          INTENSITY, memoryFraction 0.5, VALLEY, 1025 483.808, 6454 195.805, 40105, 0, 732.890
          INTENSITY, memoryFraction 0.1, VALLEY, 1832 1015.425, 5378 864.532, 11323, 0, 1024
          LATENCY, missCycles 400, VALLEY, 1024 604.318, 6455 244.170, 40191, 0, 913.855
          LATENCY, missCycles 1000, NEVER_RECOVERS, 761 469.791, 6679 100.207, 0, 0, 368.699
          BANDWIDTH, 50 GB/s, DECLINE, 1344 749.554, none, 0, 3142, 70.731
          BANDWIDTH, 200 GB/s, NEVER_RECOVERS, 1344 749.554, 6069 467.577, 0, 10572, 282.924
          BANDWIDTH, 600 GB/s, VALLEY, 1344 749.554, 6069 467.577, 21527, 31016, 848.771
          """)
  void curvesThatFall(
      Study study,
      String label,
      Shape shape,
      String peak,
      String floor,
      int recovery,
      int wall,
      double lastGops) {
    ValleyCurve curve = variant(study, label).curve();
    assertThat(curve.regions().shape()).isEqualTo(shape);
    assertThat(text(curve.regions().peak())).isEqualTo(peak);
    assertThat(text(curve.regions().floor())).isEqualTo(floor);
    assertThat(curve.regions().recovery().map(Sample::threads).orElse(0)).isEqualTo(recovery);
    assertThat(curve.wallThreads().orElse(0)).isEqualTo(wall);
    assertThat(curve.model().at(65536).gops()).isCloseTo(lastGops, within(1e-3));
  }

  @ParameterizedTest
  @CsvSource({
    "HIT_RATE, no cache, 41984",
    "HIT_RATE, alpha 2, 40660",
    "HIT_RATE, alpha 16, 1230",
    "HIT_RATE, perfect cache, 1229",
    "INTENSITY, memoryFraction 0.05, 1175",
    "INTENSITY, memoryFraction 0.01, 1048",
    "LATENCY, missCycles 50, 1397"
  })
  void curvesThatNeverFall(Study study, String label, int saturation) {
    ValleyCurve curve = variant(study, label).curve();
    assertThat(curve.regions().shape()).isEqualTo(Shape.NO_VALLEY);
    assertThat(curve.regions().peak()).isEmpty();
    assertThat(curve.saturationThreads()).hasValue(saturation);
    assertThat(curve.regions().best()).isEqualTo(new Sample(saturation, 1024));
  }

  @Test
  void setAHasThreeRegions() {
    Regions regions = ValleyModel.setA().curve().regions();
    assertThat(regions.depth()).isCloseTo(0.3762, within(1e-4));
    assertThat(regions.regionOf(1344)).isEqualTo(Region.MANY_CORE);
    assertThat(regions.regionOf(1345)).isEqualTo(Region.VALLEY);
    assertThat(regions.regionOf(21526)).isEqualTo(Region.VALLEY);
    assertThat(regions.regionOf(21527)).isEqualTo(Region.MANY_THREAD);
  }

  @Test
  void aSmallRegisterFileEndsTheCurveOnTheWayDown() {
    ValleyCurve curve = ValleyModel.setA().with(Parameter.MAX_THREADS, 3000).curve();
    assertThat(curve.regions().shape()).isEqualTo(Shape.DECLINE);
    assertThat(text(curve.regions().peak())).isEqualTo("1344 749.554");
    assertThat(curve.regions().regionOf(2000)).isEqualTo(Region.DECLINE);
    assertThat(curve.model().at(3000).gops()).isCloseTo(556.295, within(1e-3));
  }

  @Test
  void plottedPointsIncludeTheLandmarksHoweverFewTheyAre() {
    ValleyCurve curve = ValleyModel.setA().with(Parameter.BANDWIDTH, 600e9).curve();
    assertThat(curve.points(1).stream().map(OperatingPoint::threads))
        .isSorted()
        .contains(1, 1344, 6069, 21527, 31016, 65536);
  }

  private static ValleyModel variant(Study study, String label) {
    return study.variants(ValleyModel.setA()).stream()
        .filter(variant -> variant.label().equals(label))
        .findFirst()
        .orElseThrow()
        .model();
  }

  private static String text(Optional<Sample> sample) {
    return sample
        .map(s -> String.format(Locale.ROOT, "%d %.3f", s.threads(), s.gops()))
        .orElse("none");
  }
}
