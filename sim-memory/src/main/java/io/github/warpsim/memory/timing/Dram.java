package io.github.warpsim.memory.timing;

import static io.github.warpsim.memory.Footprint.SECTOR_BYTES;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Server;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Device memory: equal channels that share its bandwidth. It answers with the cycle at which an
 * access starts; the latency of an idle channel is the caller's to add. Different host threads may
 * use different channels at once.
 *
 * <p>Banks are not simulated one by one. Waiting for a busy bank or a refresh is a queue whose mean
 * wait is {@code dram.conflictCycles} times u / (1 - u) at utilisation u, which is how the H100's
 * latency is seen to grow between a third and nine tenths of its bandwidth. Each row that is opened
 * draws its own wait, from a fixed seed.
 */
public final class Dram {

  /** Above this the channels' own backlog is the longer wait, and the formula has no meaning. */
  private static final double MOST_UTILISATION = 0.85;

  /** Equally likely waits of a queue, with a mean of 1. */
  private static final double[] EXPONENTIAL =
      IntStream.range(0, 64).mapToDouble(step -> -StrictMath.log((step + 0.5) / 64)).toArray();

  private final Channel[] channels;
  private final double peakSectorCycles;
  private final double sectorCycles;
  private final double activateCycles;
  private final double turnaroundCycles;
  private final double conflictCycles;
  private final double queueCycles;
  private final double latency;
  private double utilisation;
  private double conflictWait;
  private double lastBusy;
  private long lastCycle;

  private static final class Channel {
    final Server bus = new Server();
    final SplittableRandom random;
    long openRow;

    /** How long the open row's bank keeps its accesses waiting, as a multiple of the mean. */
    double luck = 1;

    long sectors;
    boolean writing;

    Channel(int index) {
      random = new SplittableRandom(index);
    }
  }

  /** Reads the {@code dram.*} parameters of a chip whose SMs have the given clock. */
  public Dram(Parameters chip, int channelCount, double smHertz) {
    double efficiency = chip.positive("dram.efficiency");
    if (efficiency > 1) {
      throw chip.invalid("dram.efficiency", "it is a share of the peak, so at most 1");
    }
    peakSectorCycles = SECTOR_BYTES * smHertz * channelCount / chip.positive("dram.bandwidth");
    sectorCycles = peakSectorCycles / efficiency;
    activateCycles = chip.cycles("dram.activateCycles");
    turnaroundCycles = chip.cycles("dram.turnaroundCycles");
    conflictCycles = chip.cycles("dram.conflictCycles");
    queueCycles = chip.cycles("dram.queueCycles");
    latency = chip.positive("dram.latency");
    channels = new Channel[channelCount];
    reset();
  }

  /** Makes every channel idle at cycle 0. */
  public void reset() {
    Arrays.setAll(channels, Channel::new);
    utilisation = 0;
    conflictWait = 0;
    lastBusy = 0;
    lastCycle = 0;
  }

  /** Updates the utilisation, averaged over about two latencies. No channel may be in use. */
  public void advanceTo(long cycle) {
    long elapsed = cycle - lastCycle;
    if (elapsed <= 0) {
      return;
    }
    double busy = 0;
    for (Channel channel : channels) {
      busy += channel.bus.busy() - Math.max(0, channel.bus.freeAt() - cycle);
    }
    double recent = (busy - lastBusy) / channels.length / elapsed;
    utilisation += (recent - utilisation) * elapsed / (elapsed + 2 * latency);
    double load = Math.max(0, Math.min(utilisation, MOST_UTILISATION));
    conflictWait = conflictCycles * load / (1 - load);
    lastBusy = busy;
    lastCycle = cycle;
  }

  /** Reads sectors of a row, and returns when that starts. */
  public double read(int channel, long row, int sectors, double cycle) {
    return Math.max(
        serve(channels[channel], row, sectors, false, cycle),
        cycle + conflictWait * channels[channel].luck);
  }

  /** Writes sectors of a row, and returns when the channel's queue has room for them. */
  public double write(int channel, long row, int sectors, double cycle) {
    return Math.max(cycle, serve(channels[channel], row, sectors, true, cycle) - queueCycles);
  }

  /** Returns the cycles that the sectors moved since the last reset take at the peak rate. */
  public double cyclesAtPeak() {
    return Arrays.stream(channels).mapToLong(channel -> channel.sectors).sum()
        * peakSectorCycles
        / channels.length;
  }

  private double serve(Channel channel, long row, int sectors, boolean writes, double cycle) {
    double cycles = sectors * sectorCycles;
    if (row != channel.openRow) {
      cycles = Math.max(cycles, activateCycles);
      channel.luck = EXPONENTIAL[(int) channel.random.nextLong() & EXPONENTIAL.length - 1];
    }
    if (writes != channel.writing) {
      cycles += turnaroundCycles;
    }
    channel.openRow = row;
    channel.writing = writes;
    channel.sectors += sectors;
    return channel.bus.serve(cycle, cycles);
  }
}
