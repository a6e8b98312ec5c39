package io.github.warpsim.analytic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RegionsTest {
  @Test
  void aMeasuredValleyHasAPeakAFloorAndARecovery() {
    Regions regions = measured(10, 50, 50, 30, 25, 49, 51, 60);
    assertThat(regions.shape()).isEqualTo(Shape.VALLEY);
    assertThat(regions.peak()).contains(new Sample(30, 50));
    assertThat(regions.floor()).contains(new Sample(50, 25));
    assertThat(regions.recovery()).contains(new Sample(70, 51));
    assertThat(regions.best()).isEqualTo(new Sample(80, 60));
    assertThat(regions.depth()).isEqualTo(0.5);
  }

  @Test
  void noiseWithinTheToleranceIsNeitherAValleyNorADecline() {
    assertThat(measured(10, 100, 99, 100, 98.5).shape()).isEqualTo(Shape.NO_VALLEY);
    assertThat(measured(10, 100, 97, 100).shape()).isEqualTo(Shape.VALLEY);
    assertThat(measured(10, 100, 99, 97).shape()).isEqualTo(Shape.DECLINE);
  }

  @Test
  void oneSampleIsACurveThatNeverFalls() {
    assertThat(measured(5).regionOf(10)).isEqualTo(Region.RISING);
  }

  private static Regions measured(double... gops) {
    return Regions.of(
        IntStream.range(0, gops.length).mapToObj(i -> new Sample(10 * (i + 1), gops[i])).toList(),
        Regions.MEASURED_TOLERANCE);
  }
}
