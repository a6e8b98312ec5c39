package io.github.warpsim.core.spi;

/**
 * A unit that does one piece of work at a time, in order of arrival: a port, a pipe or a channel.
 * Times are in cycles and may be fractions, since units run on different clocks.
 */
public final class Server {
  private double freeAt;
  private double busy;

  /** Queues work that arrives at a cycle and occupies the unit for so long; returns its start. */
  public double serve(double arrival, double cycles) {
    double start = Math.max(arrival, freeAt);
    freeAt = start + cycles;
    busy += cycles;
    return start;
  }

  /** Returns the cycle at which all queued work is done. */
  public double freeAt() {
    return freeAt;
  }

  /** Returns the cycles of work queued since the last reset. */
  public double busy() {
    return busy;
  }

  /** Makes the unit idle at cycle 0. */
  public void reset() {
    freeAt = 0;
    busy = 0;
  }
}
