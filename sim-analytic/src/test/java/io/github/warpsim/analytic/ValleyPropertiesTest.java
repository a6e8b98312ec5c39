package io.github.warpsim.analytic;

import static io.github.warpsim.analytic.Parameter.ALPHA;
import static io.github.warpsim.analytic.Parameter.BANDWIDTH;
import static io.github.warpsim.analytic.Parameter.BETA_BYTES;
import static io.github.warpsim.analytic.Parameter.CACHE_BYTES;
import static io.github.warpsim.analytic.Parameter.CPI;
import static io.github.warpsim.analytic.Parameter.HIT_CYCLES;
import static io.github.warpsim.analytic.Parameter.HIT_RATE;
import static io.github.warpsim.analytic.Parameter.MAX_THREADS;
import static io.github.warpsim.analytic.Parameter.MEMORY_FRACTION;
import static io.github.warpsim.analytic.Parameter.MISS_CYCLES;
import static io.github.warpsim.analytic.Parameter.PROCESSING_ELEMENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.constraints.IntRange;

/** What follows from the equations for every machine and workload. */
class ValleyPropertiesTest {
  private static final int THREADS = 4096;
  private static final double ROUNDING = 1 + 1e-12;

  @Provide
  Arbitrary<ValleyModel> models() {
    return Combinators.combine(
            between(1, 128).map(Math::rint),
            between(0, 1 << 20),
            between(0.25, 8),
            between(0, 40),
            between(0, 1000),
            between(0, 1),
            between(1, 16),
            between(64, 16384))
        .as(
            (elements, cache, cpi, hit, penalty, memory, alpha, beta) ->
                ValleyModel.setA()
                    .with(MAX_THREADS, THREADS)
                    .with(Map.of(PROCESSING_ELEMENTS, elements, CACHE_BYTES, cache, CPI, cpi))
                    .with(Map.of(HIT_CYCLES, hit, MISS_CYCLES, hit + penalty))
                    .with(Map.of(MEMORY_FRACTION, memory, ALPHA, alpha, BETA_BYTES, beta)))
        .withoutEdgeCases();
  }

  @Property(seed = "1", tries = 300)
  void threadsEnoughToHideEveryMissFillTheMachine(@ForAll("models") ValleyModel model) {
    double waiting = model.get(MISS_CYCLES) * model.get(MEMORY_FRACTION) / model.get(CPI);
    int enough = (int) Math.ceil(model.get(PROCESSING_ELEMENTS) * (1 + waiting) * ROUNDING);
    ValleyModel roomy = model.with(MAX_THREADS, 2.0 * enough);
    assertThat(roomy.at(enough).utilisation()).isEqualTo(1);
    assertThat(roomy.at(2 * enough).utilisation()).isEqualTo(1);
  }

  @Property(seed = "2", tries = 300)
  void theCurveLiesBetweenNoCacheAndAPerfectOne(
      @ForAll("models") ValleyModel model, @ForAll @IntRange(min = 1, max = THREADS) int threads) {
    assertThat(model.at(threads).gops())
        .isBetween(
            model.with(HIT_RATE, 0).at(threads).gops() / ROUNDING,
            model.with(HIT_RATE, 1).at(threads).gops() * ROUNDING);
  }

  @Property(seed = "3", tries = 500, maxDiscardRatio = 20)
  void aValleyNeedsSteepLocalityAndCostlyMisses(@ForAll("models") ValleyModel model) {
    Assume.that(model.curve().regions().floor().isPresent());
    double alpha = model.get(ALPHA);
    double memory = model.get(MEMORY_FRACTION);
    double penalty =
        memory
            * (model.get(MISS_CYCLES) - model.get(HIT_CYCLES))
            / (model.get(CPI) + memory * model.get(HIT_CYCLES));
    assertThat(alpha).isGreaterThan(2);
    assertThat(penalty * Math.pow((alpha - 2) / alpha, alpha)).isGreaterThan(1);
  }

  @Property(seed = "4", tries = 300)
  void cacheSizeAndBetaMatterOnlyAsARatio(
      @ForAll("models") ValleyModel model,
      @ForAll @IntRange(min = 1, max = THREADS) int threads,
      @ForAll @IntRange(min = 2, max = 1000) int scale) {
    ValleyModel scaled =
        model
            .with(CACHE_BYTES, model.get(CACHE_BYTES) * scale)
            .with(BETA_BYTES, model.get(BETA_BYTES) * scale);
    assertThat(scaled.at(threads).gops())
        .isCloseTo(model.at(threads).gops(), withinPercentage(1e-9));
  }

  @Property(seed = "5", tries = 200)
  void pastTheWallEveryPointIsAtItAndNoneClimbs(
      @ForAll("models") ValleyModel unlimited, @ForAll @IntRange(min = 1, max = 20) int gigabytes) {
    ValleyModel model = unlimited.with(BANDWIDTH, gigabytes * 1e9);
    int wall = model.curve().wallThreads().orElse(THREADS);
    Assume.that(wall < THREADS);
    for (int threads = wall; threads < THREADS; threads += 61) {
      assertThat(model.at(threads + 1).limit()).isEqualTo(Limit.BANDWIDTH);
      assertThat(model.at(threads + 1).gops()).isLessThanOrEqualTo(model.at(threads).gops());
    }
  }

  @Property(seed = "6", tries = 300)
  void everyPointIsOnOrUnderTheRoofline(
      @ForAll("models") ValleyModel unlimited,
      @ForAll @IntRange(min = 1, max = 100) int gigabytes,
      @ForAll @IntRange(min = 1, max = THREADS) int threads) {
    ValleyModel model = unlimited.with(BANDWIDTH, gigabytes * 1e9);
    OperatingPoint point = model.at(threads);
    double roof = model.roofline().attainableGops(point.intensity());
    assertThat(point.gops()).isLessThanOrEqualTo(roof * ROUNDING);
    if (point.limit() != Limit.LATENCY) {
      assertThat(point.gops()).isCloseTo(roof, withinPercentage(1e-9));
    }
  }

  /** Uniform, where jqwik's own doubles crowd towards the low end. */
  private static Arbitrary<Double> between(double low, double high) {
    return Arbitraries.integers()
        .between(0, 1000)
        .withDistribution(RandomDistribution.uniform())
        .map(step -> low + (high - low) * step / 1000);
  }
}
