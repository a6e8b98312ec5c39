package io.github.warpsim.cache;

import static io.github.warpsim.cache.Caches.hits;
import static io.github.warpsim.cache.SectoredCache.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SectoredCacheTest {
  @ParameterizedTest
  @CsvSource({"lru, 2", "fifo, 1"})
  void usingALineKeepsItUnderLruButNotUnderFifo(String replacement, long evicted) {
    SectoredCache cache = Caches.of(2, 2, replacement);
    LongStream.of(1, 2, 1, 3).forEach(line -> cache.use(line, Retention.NORMAL));
    assertThat(cache.evictedLine()).isEqualTo(evicted);
  }

  @Test
  void randomReplacementKeepsSomeOfALoopThatLruLosesWhole() {
    assertThat(loopHitRate(Caches.of(64, 64, "lru"), 80, 1)).isZero();
    assertThat(loopHitRate(Caches.of(64, 64, "random"), 80, 1)).isBetween(0.5, 0.8);
  }

  // One warp's loops on an H100, beside 32, 100 and 164 KiB of shared memory:
  // corpus/recorded/h100-l1-policy.jsonl.
  @ParameterizedTest
  @CsvSource({
    "1736, 1720, 1.0",
    "1736, 1792, 0.80",
    "1736, 1935, 0.50",
    "1736, 2078, 0.23",
    "1736, 2365, 0.0",
    "1192, 1148, 1.0",
    "1192, 1248, 0.80",
    "1192, 1447, 0.33",
    "680, 794, 0.62",
    "680, 883, 0.42"
  })
  void aCacheWithSpareTagsFadesOutAsTheH100Does(int capacity, int lines, double measured) {
    assertThat(loopHitRate(h100(capacity), lines, 1)).isCloseTo(measured, within(0.12));
  }

  @Property(seed = "1", tries = 30)
  void spareTagsAddNoRoom(
      @ForAll @IntRange(min = 1, max = 2048) int lines, @ForAll Retention retention) {
    SectoredCache cache = h100(lines);
    SplittableRandom random = new SplittableRandom(1);
    LongStream.range(0, 12_000)
        .forEach(line -> cache.use(line, random.nextInt(3) == 0 ? retention : Retention.NORMAL));
    assertThat(LongStream.range(0, 12_000).filter(line -> cache.find(line) != ABSENT))
        .hasSize(lines);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 16, 64, 512, 4096, 1 << 15})
  void powerOfTwoStridesStillUseMostOfTheCache(int stride) {
    assertThat(loopHitRate(h100(1736), 1200, stride)).isGreaterThan(0.9);
  }

  @ParameterizedTest
  @CsvSource({"16, 64, 64", "8, 128, 256", "32, 32, 256", "4, 256, 1024", "64, 16, 4096"})
  void aTileWithAPowerOfTwoPitchFits(int width, int rows, int pitch) {
    SectoredCache cache = h100(1736);
    long[] tile =
        LongStream.range(0, (long) width * rows)
            .map(at -> (1L << 30) + at / width * pitch + at % width)
            .toArray();
    LongStream.of(tile).forEach(line -> cache.use(line, Retention.NORMAL));
    assertThat(LongStream.of(tile).filter(line -> cache.find(line) == ABSENT).count()).isZero();
  }

  @Property(seed = "1", tries = 100)
  void holdsExactlyTheLinesAskedFor(
      @ForAll @IntRange(min = 1, max = 300) int lines,
      @ForAll @IntRange(min = 1, max = 40) int ways) {
    SectoredCache cache = Caches.of(lines, ways, "lru");
    LongStream.range(0, 4000).forEach(line -> cache.use(line, Retention.NORMAL));
    assertThat(LongStream.range(0, 4000).filter(line -> cache.find(line) != ABSENT)).hasSize(lines);
  }

  @Property(seed = "1", tries = 200)
  void oneSetOfLruIsAStack(
      @ForAll @IntRange(min = 1, max = 20) int ways,
      @ForAll List<@LongRange(max = 24) Long> trace) {
    SectoredCache cache = Caches.of(ways, ways, "lru");
    List<Long> stack = new ArrayList<>();
    for (Long line : trace) {
      int depth = stack.indexOf(line);
      assertThat(hits(cache, line)).isEqualTo(depth >= 0 && depth < ways);
      stack.remove(line);
      stack.add(0, line);
    }
  }

  @Test
  void anEvictedLineReportsItsSectorsAndLeavesNoneBehind() {
    SectoredCache cache = Caches.of(1, 1, "lru");
    cache.mark(cache.use(7, Retention.NORMAL), 0b0011, 0b0110);
    int slot = cache.use(8, Retention.NORMAL);
    assertThat(cache.evictedLine()).isEqualTo(7);
    assertThat(cache.evictedValid()).isEqualTo(0b0011);
    assertThat(cache.evictedDirty()).isEqualTo(0b0110);
    assertThat(cache.valid(slot) | cache.dirty(slot)).isZero();
  }

  @Test
  void retentionOverrulesAge() {
    SectoredCache cache = Caches.of(3, 3, "lru");
    cache.use(1, Retention.EVICT_LAST);
    cache.use(2, Retention.NORMAL);
    cache.use(3, Retention.EVICT_FIRST);
    assertThat(cache.use(4, Retention.NO_ALLOCATE)).isEqualTo(ABSENT);
    cache.use(5, Retention.NORMAL);
    assertThat(cache.evictedLine()).isEqualTo(3);
    cache.use(6, Retention.NORMAL);
    assertThat(cache.evictedLine()).isEqualTo(2);
  }

  @Test
  void aPolicyThatChoosesNoWayIsNamed() {
    SectoredCache cache = new SectoredCache(new CacheSpec(1, 1, (sets, ways) -> new OffByOne()));
    cache.use(1, Retention.NORMAL);
    assertThatThrownBy(() -> cache.use(2, Retention.NORMAL)).hasMessageContaining("OffByOne");
  }

  private static final class OffByOne implements ReplacementPolicy {
    @Override
    public void filled(int set, int way) {}

    @Override
    public void touched(int set, int way) {}

    @Override
    public int victim(int set, int ways) {
      return ways;
    }
  }

  private static SectoredCache h100(int lines) {
    return new SectoredCache(
        new CacheSpec(lines, 2048, 8, Caches.spec(1, 1, "near-lru").replacement()));
  }

  private static double loopHitRate(SectoredCache cache, int lines, int stride) {
    int hits = 0;
    for (int step = 0; step < 6 * lines; step++) {
      boolean hit = hits(cache, (1L << 30) + (long) (step % lines) * stride);
      hits += hit && step >= 2 * lines ? 1 : 0;
    }
    return hits / (4.0 * lines);
  }
}
