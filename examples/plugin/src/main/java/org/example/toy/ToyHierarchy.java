package org.example.toy;

import io.github.warpsim.cache.CacheSpec;
import io.github.warpsim.cache.Retention;
import io.github.warpsim.cache.SectoredCache;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Server;
import io.github.warpsim.core.spi.SmMemory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The SMs share nothing, so every request is answered at once and an epoch's end has no work. */
final class ToyHierarchy implements MemoryHierarchy {
  static final Metric HITS = Metric.of("warpsim__toy_line_hits");

  record Spec(CacheSpec cache, int hitCycles, int missCycles, double cyclesPerLine) {}

  private final Spec spec;
  private final Map<Integer, Sm> sms = new ConcurrentSkipListMap<>();

  ToyHierarchy(Spec spec) {
    this.spec = spec;
  }

  @Override
  public int epochCycles() {
    return spec.missCycles();
  }

  @Override
  public void flush() {
    sms.clear();
  }

  @Override
  public void beginLaunch(LaunchInfo launch) {
    flush();
  }

  @Override
  public SmMemory sm(int index) {
    return sms.computeIfAbsent(index, unused -> new Sm());
  }

  @Override
  public void endEpoch(HostThreads threads) {}

  @Override
  public long endLaunch(long cycle, Counters counters) {
    return Math.max(
        cycle, (long) sms.values().stream().mapToDouble(sm -> sm.channel.freeAt()).max().orElse(0));
  }

  /** The common advice knows the units by these names. */
  @Override
  public List<Utilisation> utilisation(long cycles) {
    double pipes = sms.values().stream().mapToDouble(sm -> sm.pipe.busy()).average().orElse(0);
    double channels =
        sms.values().stream().mapToDouble(sm -> sm.channel.busy()).average().orElse(0);
    return List.of(
        new Utilisation("l1", Math.min(1, pipes / cycles)),
        new Utilisation("crossbar", Math.min(1, channels / cycles)));
  }

  private final class Sm implements SmMemory {
    final Server pipe = new Server();
    final Server channel = new Server();
    private final SectoredCache cache = new SectoredCache(spec.cache());

    @Override
    public long issue(Request request, long cycle, int ticket, Counters counters) {
      double start = pipe.serve(cycle, Math.max(request.passes(), request.lineCount()));
      double ready = pipe.freeAt() + spec.hitCycles();
      for (int i = 0; i < request.lineCount(); i++) {
        long line = request.line(i) / Request.LINE_BYTES;
        if (cache.find(line) == SectoredCache.ABSENT) {
          ready = Math.max(ready, channel.serve(start, spec.cyclesPerLine()) + spec.missCycles());
        } else {
          counters.add(request.site().id(), HITS, 1);
        }
        cache.use(line, Retention.NORMAL);
      }
      return (long) ready;
    }

    @Override
    public long issueShared(int passes, long cycle) {
      pipe.serve(cycle, passes);
      return (long) pipe.freeAt() + spec.hitCycles();
    }

    @Override
    public long acceptsAt() {
      return (long) pipe.freeAt();
    }

    @Override
    public void collect(Completions completions, Counters counters) {}
  }
}
