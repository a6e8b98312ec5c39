package io.github.warpsim.analytic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.analytic.HitRateTable.Row;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class HitRateTableTest {
  private static final double CACHE = 1 << 24;
  private static final HitRateTable TABLE =
      new HitRateTable(CACHE, List.of(new Row(1000, 0.3), new Row(10, 0.9), new Row(4000, 0.5)));

  @Test
  void interpolatesInTheLogarithmOfThreadsAndHoldsTheEnds() {
    assertThat(TABLE.missRate(CACHE, 1)).isCloseTo(0.1, within(1e-12));
    assertThat(TABLE.missRate(CACHE, 100)).isCloseTo(0.4, within(1e-12));
    assertThat(TABLE.missRate(CACHE, 2000)).isCloseTo(0.6, within(1e-12));
    assertThat(TABLE.missRate(CACHE, 1e6)).isCloseTo(0.5, within(1e-12));
  }

  @Test
  void twiceTheCacheServesTwiceTheThreads() {
    assertThat(TABLE.missRate(2 * CACHE, 200)).isEqualTo(TABLE.missRate(CACHE, 100));
    assertThat(TABLE.missRate(0, 1)).isEqualTo(1);
  }

  @Test
  void refusesTwoRowsForOneThreadCount() {
    assertThatThrownBy(() -> new HitRateTable(CACHE, List.of(new Row(8, 1), new Row(8, 0))))
        .hasMessage("hitRates has two rows for 8 threads");
  }

  @Property(seed = "1", tries = 50)
  void theFitRecoversTheLawThatMadeTheRows(
      @ForAll @DoubleRange(min = 1.5, max = 16) double alpha,
      @ForAll @DoubleRange(min = 500, max = 50000) double beta) {
    PowerLaw law = new PowerLaw(alpha, beta);
    List<Row> rows =
        IntStream.range(4, 20)
            .mapToObj(power -> new Row(1 << power, 1 - law.missRate(CACHE, 1 << power)))
            .toList();
    PowerLawFit fit = new HitRateTable(CACHE, rows).fit();
    assertThat(fit.law().alpha()).isCloseTo(alpha, withinPercentage(0.01));
    assertThat(fit.law().betaBytes()).isCloseTo(beta, withinPercentage(0.01));
    assertThat(fit.residual()).isLessThan(1e-6);
  }

  @Property(seed = "2", tries = 100)
  void theResidualOfAnyRowsIsThatOfTheLawReturned(
      @ForAll @Size(min = 2, max = 8) List<@DoubleRange(min = 0, max = 1) Double> hitRates) {
    List<Row> rows =
        IntStream.range(0, hitRates.size())
            .mapToObj(i -> new Row(64 << i, hitRates.get(i)))
            .toList();
    PowerLawFit fit = new HitRateTable(CACHE, rows).fit();
    double meanSquare =
        rows.stream()
            .mapToDouble(r -> Math.pow(1 - fit.law().missRate(CACHE, r.threads()) - r.hitRate(), 2))
            .average()
            .orElseThrow();
    assertThat(fit.residual()).isCloseTo(Math.sqrt(meanSquare), within(1e-6));
  }
}
