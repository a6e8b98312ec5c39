package io.github.warpsim.analytic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Map;
import org.junit.jupiter.api.Test;

class AreaBudgetTest {
  @Test
  void withNoLocalityTheAreaGoesToElementsAndTheThreadsThatFillThem() {
    // Each element needs 1 + 200 x 0.2 = 41 threads, so one kept busy costs 59 + 41 = 100.
    AreaBudget budget = new AreaBudget(100_000, 59, 1, 0.01);
    ValleyModel best = budget.bestSplit(ValleyModel.setA().with(Parameter.ALPHA, 1));
    assertThat(best.curve().regions().best().gops()).isCloseTo(1000, withinPercentage(0.1));
    assertThat(best.get(Parameter.MAX_THREADS)).isCloseTo(41_000, withinPercentage(0.5));
    assertThat(budget.areaOf(best)).isLessThanOrEqualTo(100_000);
  }

  @Test
  void noDesignOfAnExhaustiveSearchIsBetter() {
    AreaBudget budget = new AreaBudget(200, 5, 1, 1.0 / 2048);
    ValleyModel base = ValleyModel.setA().with(Parameter.BANDWIDTH, 1e9);
    double exhaustive = 0;
    for (int elements = 1; elements < 40; elements++) {
      for (int threads = 1; 5 * elements + threads <= 200; threads++) {
        Map<Parameter, Double> design =
            Map.of(
                Parameter.PROCESSING_ELEMENTS, (double) elements,
                Parameter.MAX_THREADS, (double) threads,
                Parameter.CACHE_BYTES, (200 - 5 * elements - threads) * 2048.0);
        exhaustive = Math.max(exhaustive, base.with(design).at(threads).gops());
      }
    }
    assertThat(budget.bestSplit(base).curve().regions().best().gops()).isEqualTo(exhaustive);
  }

  @Test
  void refusesAnAreaTooSmallForAnyMachine() {
    assertThatThrownBy(() -> new AreaBudget(1, 1, 1, 1)).hasMessageContaining("one processing");
  }
}
