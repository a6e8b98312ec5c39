package io.github.warpsim.cache;

import static io.github.warpsim.memory.Footprint.SECTOR_BYTES;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.memory.timing.DramModel;
import io.github.warpsim.memory.timing.HostLink;
import java.util.Arrays;
import java.util.List;

/**
 * What a chip's SMs share: a {@link SlicedL2} with its prefetcher, a DRAM channel behind each
 * slice, and the host link. A hierarchy calls these itself, or reaches them through an {@link
 * Exchange}.
 */
public final class Uncore {
  /** Keeps the counts of different channels in different lines of the host's cache. */
  private static final int COUNT_STRIDE = 16;

  private final Spec spec;
  private final SlicedL2 l2;
  private final HostLink hostLink;
  private final CopyTraffic copies;
  private final long[] sectorsByChannel;
  private DramModel dram;
  private boolean copiedSinceLaunch;

  /**
   * An uncore's parameters, checked without the cost of building it.
   *
   * @param missCycles what an idle DRAM adds to a hit
   * @param peakCyclesPerByte for how long a byte occupies one channel at {@code dram.bandwidth}
   * @param efficiency the share of that bandwidth that can be sustained
   */
  public record Spec(
      Parameters chip,
      L2Spec l2,
      Prefetcher.Factory prefetcher,
      DramModel.Factory dram,
      double missCycles,
      double peakCyclesPerByte,
      double efficiency) {

    /** Reads {@code sm.clock} and the {@code l2.*} and {@code dram.*} parameters. */
    public static Spec read(Parameters chip, List<Part<?>> parts) {
      double hertz = chip.positive("sm.clock");
      CacheParameters caches = new CacheParameters(chip, parts);
      L2Spec l2 = L2Spec.read(chip, caches, hertz);
      double efficiency = chip.positive("dram.efficiency");
      if (efficiency > 1) {
        throw chip.invalid("dram.efficiency", "it is a share of the peak, so at most 1");
      }
      // dram.latency is a mean over the lines of near and far partitions.
      double hit =
          l2.latency() + (double) l2.farLatency() * (l2.partitions() - 1) / l2.partitions();
      double latency = chip.positive("dram.latency");
      if (latency < hit) {
        throw chip.invalid(
            "dram.latency", "it includes the way through the L2, so it must be at least " + hit);
      }
      return new Spec(
          chip,
          l2,
          caches.prefetcher("l2"),
          Part.choose(chip, "dram.model", DramModel.Factory.class, parts),
          latency - hit,
          hertz * l2.slices() / chip.positive("dram.bandwidth"),
          efficiency);
    }

    private DramModel newDram() {
      return dram.create(l2.slices(), peakCyclesPerByte / efficiency);
    }
  }

  private final class Channels implements BackingMemory {
    @Override
    public double read(int channel, long row, int sectors, double cycle) {
      sectorsByChannel[channel * COUNT_STRIDE] += sectors;
      return Math.max(cycle, dram.read(channel, row, sectors * SECTOR_BYTES, cycle))
          + spec.missCycles;
    }

    @Override
    public double write(int channel, long row, int sectors, double cycle) {
      sectorsByChannel[channel * COUNT_STRIDE] += sectors;
      return dram.write(channel, row, sectors * SECTOR_BYTES, cycle);
    }
  }

  /** Builds it, with an empty L2. This reads the {@code hostLink.*} parameters too. */
  public Uncore(Spec spec) {
    this.spec = spec;
    dram = spec.newDram();
    sectorsByChannel = new long[spec.l2.slices() * COUNT_STRIDE];
    l2 = new SlicedL2(spec.l2, new Channels());
    l2.prefetchWith(spec.prefetcher);
    hostLink = new HostLink(spec.chip, spec.chip.positive("sm.clock"));
    copies = new CopyTraffic(l2, spec.l2);
  }

  /** Returns its parameters. */
  public Spec spec() {
    return spec;
  }

  /** Returns the L2. */
  public SlicedL2 l2() {
    return l2;
  }

  /** Returns the link that carries accesses to mapped host memory. */
  public HostLink hostLink() {
    return hostLink;
  }

  /** Makes every unit idle at cycle 0. The L2 keeps its lines. */
  public void beginLaunch() {
    l2.beginLaunch();
    dram = spec.newDram();
    Arrays.fill(sectorsByChannel, 0);
    hostLink.reset();
    copiedSinceLaunch = false;
  }

  /** Says that no later access is issued before a cycle. Call it before serving each epoch. */
  public void advanceTo(long cycle) {
    dram.advanceTo(cycle);
  }

  /** Passes a copy through the L2, between launches. An address in host memory is not used. */
  public void copy(Transfer transfer, long to, long from, long bytes) {
    if (prepareCopy(bytes)) {
      switch (transfer) {
        case PAGEABLE_TO_DEVICE, PINNED_TO_DEVICE -> copies.withHost(to, bytes, true);
        case DEVICE_TO_PAGEABLE, DEVICE_TO_PINNED -> copies.withHost(from, bytes, false);
        case DEVICE_TO_DEVICE -> copies.onSms(to, from, bytes);
        case HOST_TO_HOST -> {}
      }
    }
  }

  /** Passes the SMs' reads of a range through the L2, between launches. */
  public void read(long address, long bytes) {
    if (prepareCopy(bytes)) {
      copies.readOnSms(address, bytes);
    }
  }

  /** Passes a memset of device memory through the L2, between launches. */
  public void memset(long address, long bytes) {
    if (prepareCopy(bytes)) {
      copies.onSms(address, CopyTraffic.NO_SOURCE, bytes);
    }
  }

  /** Tells whether a memset of this size displaces all that is in the L2. */
  public boolean isFlushedBy(long memsetBytes) {
    CacheSpec cache = spec.l2.cache();
    return cache.evictsOldest()
        && spec.l2.write().allocates()
        && memsetBytes >= (long) cache.lines() * Request.LINE_BYTES;
  }

  /**
   * Returns how busy the busiest slice, DRAM and the host link were in a launch of so many cycles.
   */
  public List<Utilisation> utilisation(long cycles) {
    double dramCycles =
        Arrays.stream(sectorsByChannel).sum()
            * (SECTOR_BYTES * spec.peakCyclesPerByte)
            / spec.l2.slices();
    return List.of(
        share("l2", l2.busiestSlice(), cycles),
        share("dram", dramCycles, cycles),
        share("host-link", hostLink.busy(), cycles));
  }

  /** Returns the utilisation of a unit that had so many cycles of work in a launch. */
  public static Utilisation share(String unit, double busy, long cycles) {
    return new Utilisation(unit, Math.min(1, busy / Math.max(1, cycles)));
  }

  /** Returns whether a copy can change the L2, and if so ends the last launch's use of it. */
  private boolean prepareCopy(long bytes) {
    if (bytes == 0 || spec.l2.cache().lines() == 0) {
      return false;
    }
    if (!copiedSinceLaunch) {
      beginLaunch();
      copies.restart();
      copiedSinceLaunch = true;
    }
    return true;
  }
}
