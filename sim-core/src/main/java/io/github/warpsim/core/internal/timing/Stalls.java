package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Metric;

/** One host thread's sums of the cycles that warps wait, by instruction and reason. */
final class Stalls {
  private static final Stall[] REASONS = Stall.values();
  private static final Metric ALL_REASONS = Metric.of("warpsim__stall_cycles");

  private final long[] cycles;

  Stalls(int instructions) {
    cycles = new long[(instructions + 1) * REASONS.length];
  }

  /** The id may be {@link Counters#LAUNCH}. */
  void add(int id, Stall reason, long amount) {
    cycles[(id + 1) * REASONS.length + reason.ordinal()] += amount;
  }

  /** Returns the later of two ticks, and counts the time between as a stall of an instruction. */
  long between(int id, Stall reason, long from, long until) {
    if (until <= from) {
      return from;
    }
    add(id, reason, Ticks.cycle(until) - Ticks.cycle(from));
    return until;
  }

  void addTo(Counters counters) {
    for (int at = 0; at < cycles.length; at++) {
      if (cycles[at] != 0) {
        int id = at / REASONS.length - 1;
        counters.add(id, REASONS[at % REASONS.length].metric, cycles[at]);
        counters.add(id, ALL_REASONS, cycles[at]);
      }
    }
  }
}
