package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.cache.CacheParameters;
import io.github.warpsim.cache.CacheSpec;
import io.github.warpsim.cache.L2Spec;
import io.github.warpsim.cache.L2Traffic;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.spi.CacheOutline;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.memory.Footprint;
import io.github.warpsim.memory.timing.Crossbar;
import io.github.warpsim.memory.timing.Dram;
import io.github.warpsim.memory.timing.HostLink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The memory hierarchy of a CUDA device. The L2 keeps its lines between launches; L1s do not. */
public final class CudaHierarchy implements MemoryHierarchy {
  /** Longer epochs would order the SMs' stores and start new blocks too coarsely. */
  private static final int LONGEST_EPOCH = 256;

  private final Parameters chip;
  private final L2Spec l2;
  private final SmSpec smSpec;
  private final SharedPart shared;
  private final int smCount;
  private final List<LoadStoreUnit> units = new ArrayList<>();
  private final Exchange exchange;
  private CacheSpec l1;

  public CudaHierarchy(Parameters chip, List<Part<?>> parts) {
    CacheParameters caches = new CacheParameters(chip, parts);
    double hertz = chip.positive("sm.clock");
    smCount = chip.integer("sm.count", 1, Integer.MAX_VALUE);
    smSpec = new SmSpec(chip, caches);
    this.chip = chip;
    l2 = L2Spec.read(chip, caches, hertz);
    shared = new SharedPart(chip, l2, hertz);
    exchange = new Exchange(shared, smSpec, l2);
    l1 = smSpec.l1;
  }

  /** Refuses any bad parameter of the hierarchy, without the cost of building its caches. */
  public static void check(Parameters chip, List<Part<?>> parts) {
    CacheParameters caches = new CacheParameters(chip, parts);
    double hertz = chip.positive("sm.clock");
    L2Spec l2 = L2Spec.read(chip, caches, hertz);
    SharedPart.missCycles(chip, l2);
    new SmSpec(chip, caches).l1Beside(0);
    new Distances(chip, l2).least();
    new Crossbar(chip).beginLaunch(1);
    new Dram(chip, l2.slices(), hertz).reset();
    new HostLink(chip, hertz).reset();
  }

  @Override
  public int epochCycles() {
    return Math.min(LONGEST_EPOCH, shared.distances().least());
  }

  @Override
  public void flush() {
    shared.l2().clear();
  }

  @Override
  public void beginLaunch(LaunchInfo launch) {
    l1 = smSpec.l1Beside(launch.occupancy().sharedBytesPerSm());
    exchange.beginLaunch(launch.instructions().size());
    units.clear();
    shared.beginLaunch(launch.grid().count());
  }

  @Override
  public synchronized SmMemory sm(int index) {
    Uplink uplink = new Uplink(smSpec, shared, exchange.connect(index));
    LoadStoreUnit unit = new LoadStoreUnit(smSpec, l1, uplink, exchange.routes());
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

  /** Brings the counters of the L2 and DRAM up to date. */
  void count(Counters counters) {
    exchange.count(counters);
  }

  /** A unit of the SMs is averaged over all of them; of slices and ports, the busiest counts. */
  @Override
  public List<Utilisation> utilisation(long cycles) {
    double ports = Math.max(mean(LoadStoreUnit::portBusy), shared.crossbar().busiestGroup());
    return List.of(
        share("l1", mean(LoadStoreUnit::pipeBusy), cycles),
        share("texture", mean(LoadStoreUnit::textureBusy), cycles),
        share("constant", mean(LoadStoreUnit::constantBusy), cycles),
        share("crossbar", ports, cycles),
        share("l2", shared.l2().busiestSlice(), cycles),
        share("dram", shared.dram().cyclesAtPeak(), cycles),
        share("host-link", shared.hostLink().busy(), cycles));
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

  private static Utilisation share(String unit, double busy, long cycles) {
    return new Utilisation(unit, Math.min(1, busy / Math.max(1, cycles)));
  }
}
