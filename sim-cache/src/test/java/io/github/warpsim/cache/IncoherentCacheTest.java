package io.github.warpsim.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.GlobalView;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.ptx.StateSpace;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class IncoherentCacheTest {
  private static final int LINES = 32;

  private final IncoherentCache cache = new IncoherentCache(LINES);
  private final Map<Long, Integer> words = new HashMap<>();
  private final GlobalView memory = address -> words.getOrDefault(address, 0);

  @Test
  void aHitReturnsTheCopyUntilItIsDropped() {
    load(0, 4, Site.CacheOperator.DEFAULT);
    words.put(124L, 7);
    cache.noteForeignWrite(124);
    assertThat(load(124, 4, Site.CacheOperator.CA)).isZero();
    assertThat(cache.staleLanes()).isEqualTo(1);
    assertThat(load(124, 4, Site.CacheOperator.CG)).isEqualTo(7);
    assertThat(load(124, 4, Site.CacheOperator.CA)).isZero();
    cache.drop(64);
    assertThat(load(124, 4, Site.CacheOperator.CA)).isEqualTo(7);
  }

  @Test
  void aStoreMakesOnlyItsOwnBytesValid() {
    store(1, 1, 0xAB, Site.CacheOperator.WT);
    words.put(0L, 0x11223344);
    assertThat(load(1, 1, Site.CacheOperator.CA)).isEqualTo(0xAB);
    assertThat(load(0, 2, Site.CacheOperator.CA)).isEqualTo(0x3344);
  }

  @Test
  void aStoreAroundTheCachePatchesALineButTakesNone() {
    store(0, 4, 5, Site.CacheOperator.CG);
    assertThat(cache.size()).isZero();
    load(0, 4, Site.CacheOperator.CA);
    store(2, 2, 0xBEEF, Site.CacheOperator.CG);
    assertThat(load(0, 4, Site.CacheOperator.CA)).isEqualTo(0xBEEF0000);
  }

  @Test
  void keepsTheLinesThatAnOrderedMapWould() {
    Set<Long> expected = new LinkedHashSet<>();
    SplittableRandom random = new SplittableRandom(1);
    for (int step = 0; step < 5000; step++) {
      long line = 128L * random.nextInt(2 * LINES);
      assertThat(cache.filledBy(line).isPresent()).isEqualTo(expected.remove(line));
      if (step % 1000 == 999) {
        cache.dropAll();
        expected.clear();
      } else if (step % 7 == 0) {
        cache.drop(line);
      } else {
        load(line, 4, Site.CacheOperator.CA);
        expected.add(line);
      }
      if (expected.size() > LINES) {
        expected.remove(expected.iterator().next());
      }
      assertThat(cache.size()).isEqualTo(expected.size());
    }
  }

  private int load(long address, int bytes, Site.CacheOperator operator) {
    Access access = access(Site.Operation.LOAD, operator, address, bytes);
    cache.load(access, memory);
    return access.word(0, 0);
  }

  private void store(long address, int bytes, int value, Site.CacheOperator operator) {
    Access access = access(Site.Operation.STORE, operator, address, bytes);
    access.setWord(0, 0, value);
    cache.written(access, memory);
  }

  private static Access access(
      Site.Operation operation, Site.CacheOperator operator, long address, int bytes) {
    Instruction instruction =
        new Instruction(0, null, "ld", List.of(), List.of(), 1, new SourceLine("k.asc", 1));
    Site site =
        new Site(0, instruction, operation, operator, Site.Ordering.WEAK, Site.Scope.DEVICE);
    LanePattern pattern = new LanePattern();
    return new OneLane(
        site, bytes, pattern.set(1, new long[] {address}), pattern, new AtomicInteger());
  }

  private record OneLane(Site site, int bytes, long base, LanePattern pattern, AtomicInteger data)
      implements Access {
    @Override
    public WarpView warp() {
      throw new UnsupportedOperationException();
    }

    @Override
    public long texel(int lane, int tap) {
      throw new UnsupportedOperationException();
    }

    @Override
    public int taps() {
      return 0;
    }

    @Override
    public StateSpace space() {
      return StateSpace.GLOBAL;
    }

    @Override
    public int word(int lane, int index) {
      return data.get();
    }

    @Override
    public void setWord(int lane, int index, int value) {
      data.set(value);
    }

    @Override
    public boolean inHostMemory() {
      return false;
    }

    @Override
    public int missedLanes() {
      return 0;
    }
  }
}
