package io.github.warpsim.plugins.valley;

import io.github.warpsim.cache.Retention;
import io.github.warpsim.cache.SectoredCache;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.spi.CacheOutline;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Server;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.ptx.StateSpace;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One cache with a port for every processing element, and one channel to memory. As in the model,
 * any access that misses fetches a line, and nothing is written back. There is only one SM, so
 * every request is answered at once.
 */
final class SharedCache implements MemoryHierarchy, SmMemory {
  static final Metric HITS = Metric.of("warpsim__cache_hits");
  static final Metric MISSES = Metric.of("warpsim__cache_misses");

  /** Epochs only pace atomics and the start of blocks here. */
  private static final int EPOCH_CYCLES = 32;

  private final MemorySpec spec;
  private final @Nullable SectoredCache cache;
  private final Server channel = new Server();

  /** When each slot's line arrives, in cycles since the first launch began. */
  private final long[] arrivals;

  private long launchStart;

  SharedCache(MemorySpec spec) {
    this.spec = spec;
    cache = spec.cache().lines() == 0 ? null : new SectoredCache(spec.cache());
    arrivals = new long[cache == null ? 0 : cache.slots()];
  }

  @Override
  public long issue(Request request, long cycle, int ticket, Counters counters) {
    long start = cycle + spec.issueCycles();
    long ready = start + spec.hitCycles();
    if (request.space() != StateSpace.GLOBAL && request.space() != StateSpace.LOCAL) {
      // Constants are part of their instruction.
      return start;
    }
    for (int i = 0; i < request.lineCount(); i++) {
      long last = -1;
      for (int words = request.words(i); words != 0; words &= words - 1) {
        long address =
            request.line(i) + (long) Integer.BYTES * Integer.numberOfTrailingZeros(words);
        long line = address / spec.lineBytes();
        if (line != last) {
          ready = Math.max(ready, arrival(line, start, request.site().id(), counters));
        }
        last = line;
      }
    }
    return ready;
  }

  @Override
  public long issueShared(int passes, long cycle) {
    return cycle + spec.issueCycles() + spec.hitCycles();
  }

  /** Returns when a line is in the cache. A hit on one that is still on its way waits for it. */
  private long arrival(long line, long cycle, int id, Counters counters) {
    int slot = cache == null ? SectoredCache.ABSENT : cache.use(line, Retention.NORMAL);
    if (cache != null && cache.valid(slot) != 0) {
      counters.add(id, HITS, 1);
      return arrivals[slot] - launchStart;
    }
    counters.add(id, MISSES, 1);
    long arrival =
        (long) channel.serve((double) cycle, spec.lineBytes() / spec.bytesPerCycle())
            + spec.missCycles();
    if (cache != null) {
      cache.mark(slot, SectoredCache.ALL_SECTORS, 0);
      arrivals[slot] = launchStart + arrival;
    }
    return arrival;
  }

  @Override
  public long acceptsAt() {
    return 0;
  }

  @Override
  public void collect(Completions completions, Counters counters) {}

  @Override
  public int epochCycles() {
    return EPOCH_CYCLES;
  }

  @Override
  public void flush() {
    if (cache != null) {
      cache.clear();
    }
  }

  @Override
  public void beginLaunch(LaunchInfo launch) {
    launchStart += (long) channel.freeAt() + spec.missCycles();
    channel.reset();
  }

  @Override
  public SmMemory sm(int index) {
    return this;
  }

  @Override
  public void endEpoch(HostThreads threads) {}

  @Override
  public long endLaunch(long cycle, Counters counters) {
    return Math.max(cycle, (long) channel.freeAt());
  }

  @Override
  public List<Utilisation> utilisation(long cycles) {
    return List.of(new Utilisation("dram", Math.min(1, channel.busy() / (double) cycles)));
  }

  @Override
  public Optional<CacheOutline> outline(Counters counters) {
    return Optional.of(
        new CacheOutline(
            spec.lineBytes(),
            0,
            0,
            (long) spec.cache().lines() * spec.lineBytes(),
            spec.hitCycles(),
            spec.missCycles(),
            spec.bytesPerCycle(),
            counters.total(MISSES) * spec.lineBytes()));
  }
}
