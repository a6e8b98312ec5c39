package io.github.warpsim.memory.internal.dram;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.Server;
import io.github.warpsim.memory.timing.DramModel;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Channels that pay for each new row and for each turn between reading and writing, and that queue
 * writes.
 *
 * <p>Banks are not simulated one by one. Waiting for a busy bank is a queue whose mean wait is
 * {@code dram.conflictCycles} times u / (1 - u) at utilisation u, which is how the H100's latency
 * is seen to grow between a third and nine tenths of its bandwidth. Each row that is opened draws
 * its own wait, from a fixed seed.
 *
 * <p>The banks take turns to refresh, and a read that meets a refresh waits for its end. A load of
 * many lines nearly always does. The bandwidth that this costs is in {@code dram.efficiency}.
 */
public final class QueuedDram implements DramModel {
  private static final String UNSTATED = "of dram.model=queued; this chip's file does not give it";

  /** The model by its name, with its parameters. */
  public static final Part<Factory> PART =
      Part.configured(Factory.class, "queued", Timing::new)
          .with("dram.activateCycles", 0, UNSTATED)
          .with("dram.turnaroundCycles", 0, UNSTATED)
          .with("dram.conflictCycles", 0, UNSTATED)
          .with("dram.refreshCycles", 0, UNSTATED)
          .with("dram.refreshInterval", 0, UNSTATED)
          .with("dram.queueCycles", 0, UNSTATED);

  /** Above this the channels' own backlog is the longer wait, and the formula has no meaning. */
  private static final double MOST_UTILISATION = 0.85;

  /** Equally likely waits of a queue, with a mean of 1. */
  private static final double[] EXPONENTIAL =
      IntStream.range(0, 64).mapToDouble(step -> -StrictMath.log((step + 0.5) / 64)).toArray();

  /** Its multiples spread the banks evenly over the interval between refreshes. */
  private static final double GOLDEN_RATIO = 0.6180339887;

  /** Rows this many apart refresh together. It is a prime, so that no pitch keeps to one bank. */
  private static final int REFRESH_PHASES = 2557;

  private final Channel[] channels;
  private final Timing timing;
  private final double cyclesPerByte;
  private double utilisation;
  private double conflictWait;
  private double lastBusy;
  private long lastCycle;

  private record Timing(
      double activateCycles,
      double turnaroundCycles,
      double conflictCycles,
      double refreshCycles,
      double refreshInterval,
      double queueCycles,
      double latency)
      implements Factory {
    Timing(Parameters chip) {
      this(
          chip.cycles("dram.activateCycles"),
          chip.cycles("dram.turnaroundCycles"),
          chip.cycles("dram.conflictCycles"),
          chip.cycles("dram.refreshCycles"),
          chip.cycles("dram.refreshInterval"),
          chip.cycles("dram.queueCycles"),
          chip.number("dram.latency"));
    }

    @Override
    public DramModel create(int channels, double cyclesPerByte) {
      return new QueuedDram(this, channels, cyclesPerByte);
    }
  }

  private static final class Channel {
    final Server bus = new Server();
    final SplittableRandom random;
    long openRow;

    /** How long the open row's bank keeps its accesses waiting, as a multiple of the mean. */
    double bankWait = 1;

    boolean writing;

    Channel(int index) {
      random = new SplittableRandom(index);
    }
  }

  private QueuedDram(Timing timing, int channelCount, double cyclesPerByte) {
    this.timing = timing;
    this.cyclesPerByte = cyclesPerByte;
    channels = IntStream.range(0, channelCount).mapToObj(Channel::new).toArray(Channel[]::new);
  }

  /** Updates the utilisation, averaged over about two latencies. */
  @Override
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
    utilisation += (recent - utilisation) * elapsed / (elapsed + 2 * timing.latency);
    double load = Math.max(0, Math.min(utilisation, MOST_UTILISATION));
    conflictWait = timing.conflictCycles * load / (1 - load);
    lastBusy = busy;
    lastCycle = cycle;
  }

  @Override
  public double read(int channel, long row, int bytes, double cycle) {
    Channel own = channels[channel];
    double start =
        Math.max(serve(own, row, bytes, false, cycle), cycle + conflictWait * own.bankWait);
    if (timing.refreshInterval == 0) {
      return start;
    }
    double turn =
        cycle / timing.refreshInterval
            + (row * channels.length + channel) % REFRESH_PHASES * GOLDEN_RATIO;
    double sinceRefresh = (turn - Math.floor(turn)) * timing.refreshInterval;
    return Math.max(start, cycle + timing.refreshCycles - sinceRefresh);
  }

  @Override
  public double write(int channel, long row, int bytes, double cycle) {
    return Math.max(cycle, serve(channels[channel], row, bytes, true, cycle) - timing.queueCycles);
  }

  private double serve(Channel channel, long row, int bytes, boolean writes, double cycle) {
    double cycles = bytes * cyclesPerByte;
    if (row != channel.openRow) {
      cycles = Math.max(cycles, timing.activateCycles);
      channel.bankWait = EXPONENTIAL[(int) channel.random.nextLong() & EXPONENTIAL.length - 1];
    }
    if (writes != channel.writing) {
      cycles += timing.turnaroundCycles;
    }
    channel.openRow = row;
    channel.writing = writes;

    return channel.bus.serve(cycle, cycles);
  }
}
