package io.github.warpsim.cache.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReuseDistancesTest {
  private final ReuseDistances distances = new ReuseDistances();

  @Test
  void aLoopHitsOnlyOnceAllOfItFits() {
    for (int i = 0; i < 12; i++) {
      distances.read(128L * (i % 3), 0b1111);
    }
    assertThat(distances.hitRates()).containsExactly(0, 0, 0, 0.75);
  }

  @Test
  void aSectorMissesOnFirstUseUnlessItWasWritten() {
    distances.write(0, 0b0001);
    distances.read(0, 0b0011);
    distances.read(0, 0b0110);
    assertThat(distances.hitRates()).containsExactly(0, 0.5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 500, 2500})
  void agreesWithAnLruCache(int capacity) {
    long[] stream = new SplittableRandom(1).longs(20_000, 0, 3000).map(i -> 128 * i).toArray();
    Set<Long> oldestFirst = new LinkedHashSet<>();
    int hits = 0;
    for (long line : stream) {
      distances.read(line, 1);
      hits += oldestFirst.remove(line) ? 1 : 0;
      oldestFirst.add(line);
      if (oldestFirst.size() > capacity) {
        oldestFirst.remove(oldestFirst.iterator().next());
      }
    }
    assertThat(distances.hitRates()[capacity]).isEqualTo(hits / 20_000.0);
  }
}
