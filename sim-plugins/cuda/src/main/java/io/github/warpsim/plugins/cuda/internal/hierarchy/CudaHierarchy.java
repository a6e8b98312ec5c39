package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static io.github.warpsim.cache.Uncore.share;

import io.github.warpsim.cache.CacheParameters;
import io.github.warpsim.cache.CacheSpec;
import io.github.warpsim.cache.Exchange;
import io.github.warpsim.cache.L2Spec;
import io.github.warpsim.cache.L2Traffic;
import io.github.warpsim.cache.Uncore;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.spi.AccessWindow;
import io.github.warpsim.core.spi.CacheListener;
import io.github.warpsim.core.spi.CacheOutline;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.memory.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The memory hierarchy of a CUDA device. The L2 keeps its lines between launches; L1s do not. */
public final class CudaHierarchy implements MemoryHierarchy {
  /** Longer epochs would order the SMs' stores and start new blocks too coarsely. */
  private static final int LONGEST_EPOCH = 256;

  private final Parameters chip;
  private final L2Spec l2;
  private final SmSpec smSpec;
  private final Uncore uncore;
  private final int epochCycles;
  private final int smCount;
  private final List<LoadStoreUnit> units = new ArrayList<>();
  private final Exchange exchange;
  private CacheSpec l1;
  private Routes routes;

  public CudaHierarchy(Parameters chip, List<Part<?>> parts) {
    smCount = chip.integer("sm.count", 1, Integer.MAX_VALUE);
    smSpec = new SmSpec(chip, new CacheParameters(chip, parts));
    this.chip = chip;
    uncore = new Uncore(Uncore.Spec.read(chip, parts));
    l2 = uncore.spec().l2();
    Exchange.Spec crossbar = new Exchange.Spec(uncore.spec());
    exchange = new Exchange(crossbar, uncore);
    epochCycles = Math.min(LONGEST_EPOCH, crossbar.leastLatency());
    routes = new Routes(smSpec, exchange, 0);
    l1 = smSpec.l1;
  }

  /** Refuses any bad parameter of the hierarchy, without the cost of building its caches. */
  public static void check(Parameters chip, List<Part<?>> parts) {
    new Exchange.Spec(Uncore.Spec.read(chip, parts)).leastLatency();
    new SmSpec(chip, new CacheParameters(chip, parts)).l1Beside(0);
  }

  @Override
  public int epochCycles() {
    return epochCycles;
  }

  @Override
  public void flush() {
    uncore.l2().clear();
  }

  @Override
  public void copy(Transfer transfer, long to, long from, long bytes) {
    uncore.copy(transfer, to, from, bytes);
  }

  @Override
  public void memset(long address, long bytes) {
    uncore.memset(address, bytes);
  }

  @Override
  public boolean isFlushedBy(long memsetBytes) {
    return uncore.isFlushedBy(memsetBytes);
  }

  @Override
  public void useWindow(AccessWindow window, long setAsideBytes) {
    uncore.l2().useWindow(window, setAsideBytes);
  }

  @Override
  public void releasePersisting() {
    uncore.l2().releasePersisting();
  }

  @Override
  public void read(long address, long bytes) {
    uncore.read(address, bytes);
  }

  @Override
  public void listenToShared(CacheListener listener) {
    uncore.l2().listen(listener);
  }

  @Override
  public void beginLaunch(LaunchInfo launch) {
    l1 = smSpec.l1Beside(launch.occupancy().sharedBytesPerSm());
    exchange.beginLaunch(launch.grid().count());
    routes = new Routes(smSpec, exchange, launch.instructions().size());
    units.clear();
  }

  @Override
  public synchronized SmMemory sm(int index) {
    LoadStoreUnit unit = new LoadStoreUnit(index, smSpec, l1, exchange.connect(index), routes);
    units.add(unit);
    return unit;
  }

  @Override
  public void endEpoch(HostThreads threads) {
    exchange.serve(threads, threads.counters());
  }

  @Override
  public long endLaunch(long cycle, Counters counters) {
    units.forEach(unit -> unit.flush(cycle));
    exchange.serve(null, counters);
    count(counters);
    return Math.max(cycle, exchange.lastStore());
  }

  @Override
  public void count(Counters counters) {
    exchange.count(counters);
  }

  /** A unit of the SMs is averaged over all of them; of slices and ports, the busiest counts. */
  @Override
  public List<Utilisation> utilisation(long cycles) {
    double ports = Math.max(mean(LoadStoreUnit::portBusy), exchange.busiestGroup());
    Stream<Utilisation> own =
        Stream.of(
            share("l1", mean(LoadStoreUnit::pipeBusy), cycles),
            share("texture", mean(LoadStoreUnit::textureBusy), cycles),
            share("constant", mean(LoadStoreUnit::constantBusy), cycles),
            share("crossbar", ports, cycles));
    double bulk = mean(LoadStoreUnit::bulkBusy);
    if (bulk > 0) {
      own = Stream.concat(own, Stream.of(share("tma", bulk, cycles)));
    }
    return Stream.concat(own, uncore.utilisation(cycles).stream()).toList();
  }

  /** A line whose home is in another partition also takes room in the reader's own. */
  @Override
  public Optional<CacheOutline> outline(Counters counters) {
    double copies = 2 - 1.0 / l2.partitions();
    long sectors = counters.total(L2Traffic.DRAM_READS) + counters.total(L2Traffic.DRAM_WRITES);
    return Optional.of(
        new CacheOutline(
            Request.LINE_BYTES,
            smSpec.cachesGlobalByDefault ? (long) l1.lines() * Request.LINE_BYTES : 0,
            smSpec.l1Latency,
            Math.round(l2.cache().lines() / copies) * Request.LINE_BYTES,
            l2.latency(),
            chip.positive("dram.latency"),
            chip.positive("dram.bandwidth")
                * chip.positive("dram.efficiency")
                / chip.positive("sm.clock"),
            sectors * Footprint.SECTOR_BYTES));
  }

  /** Sums whole cycles, so that the order in which the SMs started does not matter. */
  private double mean(ToDoubleFunction<LoadStoreUnit> busy) {
    return (double) units.stream().mapToLong(unit -> (long) busy.applyAsDouble(unit)).sum()
        / smCount;
  }
}
