package io.github.warpsim.cache;

import static io.github.warpsim.cache.Retention.NORMAL;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class L1CacheTest {
  private final List<String> writtenBack = new ArrayList<>();

  private L1Cache cache(int lines, FillPolicy fill) {
    return new L1Cache(
        Caches.spec(lines, 4, "lru"), fill, (line, mask) -> writtenBack.add(line + ":" + mask));
  }

  @Test
  void theFillPolicySaysHowMuchAMissFetches() {
    assertThat(cache(4, FillPolicy.SECTOR).load(1, 0xFF0000, NORMAL, 0)).isEqualTo(0b0100);
    assertThat(cache(4, FillPolicy.SECTOR_PAIR).load(1, 0xFF0000, NORMAL, 0)).isEqualTo(0b1100);
    assertThat(cache(4, FillPolicy.LINE).load(1, 0xFF0000, NORMAL, 0)).isEqualTo(0b1111);
  }

  @Test
  void aSectorOnItsWayIsAHitThatWaits() {
    L1Cache cache = cache(4, FillPolicy.SECTOR);
    cache.load(1, 0xFF, NORMAL, 0);
    assertThat(cache.load(1, 0xFF, NORMAL, 5)).isZero();
    assertThat(cache.hits()).isEqualTo(0b0001);
    assertThat(cache.readyAt()).isEqualTo(L1Cache.UNKNOWN);
    cache.arrived(cache.slot(), 700);
    cache.load(1, 0xFF, NORMAL, 300);
    assertThat(cache.readyAt()).isEqualTo(700);
  }

  @Test
  void aSectorThatIsThereDoesNotWaitForItsNeighbour() {
    L1Cache cache = cache(4, FillPolicy.SECTOR);
    cache.load(1, 0xFF, NORMAL, 0);
    cache.arrived(cache.slot(), 700);
    cache.load(1, 0xFF00, NORMAL, 800);
    cache.load(1, 0xFF, NORMAL, 801);
    assertThat(cache.readyAt()).isLessThanOrEqualTo(801).isNotEqualTo(L1Cache.UNKNOWN);
  }

  @Test
  void onlyTheWordsWrittenCanBeReadBack() {
    L1Cache cache = cache(4, FillPolicy.SECTOR);
    assertThat(cache.store(1, 0x03FF, WritePolicy.THROUGH, NORMAL)).isTrue();
    assertThat(cache.load(1, 0x01FF, NORMAL, 0)).isZero();
    assertThat(cache.load(1, 0xFFFF, NORMAL, 0)).isEqualTo(0b0010);
  }

  @Test
  void aSlotsNewLineDoesNotInheritTheWordsWrittenInItsLast() {
    L1Cache cache = cache(1, FillPolicy.SECTOR);
    cache.store(1, 1, WritePolicy.THROUGH, NORMAL);
    assertThat(cache.load(2, 1, NORMAL, 0)).isEqualTo(1);
  }

  @Test
  void writeAroundTakesNoLineAndWriteEvictDropsOne() {
    L1Cache cache = cache(4, FillPolicy.SECTOR);
    assertThat(cache.store(1, 0xFF, WritePolicy.AROUND, NORMAL)).isTrue();
    assertThat(cache.load(1, 0xFF, NORMAL, 0)).isEqualTo(1);
    cache.store(1, 0xFF, WritePolicy.AROUND, NORMAL);
    assertThat(cache.load(1, 0xFF, NORMAL, 0)).isZero();
    cache.store(1, 0xFF, WritePolicy.EVICT, NORMAL);
    assertThat(cache.load(1, 0xFF, NORMAL, 0)).isEqualTo(1);
  }

  @Test
  void writeBackHoldsAStoreUntilItsLineGoes() {
    L1Cache cache = cache(1, FillPolicy.SECTOR);
    assertThat(cache.store(1, 0xFFFF00, WritePolicy.BACK, NORMAL)).isFalse();
    assertThat(writtenBack).isEmpty();
    cache.load(2, 0xFF, NORMAL, 0);
    assertThat(writtenBack).containsExactly("1:6");
  }

  @Test
  void refetchesAreThoseThatALargerCacheWouldHaveSpared() {
    L1Cache cache = cache(1024, FillPolicy.SECTOR);
    for (long line = 0; line < 2048; line++) {
      cache.load(line, 0xFFFFFFFF, NORMAL, 0);
    }
    assertThat(cache.takeRefetched()).isZero();
    for (long line = 0; line < 2048; line++) {
      cache.load(line, 0xFFFFFFFF, NORMAL, 0);
    }
    assertThat(cache.takeRefetched()).isBetween(4 * 1800, 4 * 2300);
  }
}
