package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Metric;
import java.util.HashMap;
import java.util.Map;

/**
 * What a stretch of a launch took: its cycles, and all else that only the timer knows. It starts as
 * nothing.
 */
public final class Expense {
  double cycles;

  /** The sum of the warps' lifetimes. */
  double warpCycles;

  /** By unit of the hierarchy, the cycles for which it was busy. */
  final Map<String, Double> busy = new HashMap<>();

  private final Map<Cell, Double> counts = new HashMap<>();

  private record Cell(int id, Metric metric) {}

  public double cycles() {
    return cycles;
  }

  /** Adds a multiple of another, and returns this. */
  public Expense add(Expense other, double factor) {
    cycles += factor * other.cycles;
    warpCycles += factor * other.warpCycles;
    other.busy.forEach((unit, time) -> busy.merge(unit, factor * time, Double::sum));
    other.counts.forEach((cell, count) -> counts.merge(cell, factor * count, Double::sum));
    return this;
  }

  /**
   * Makes it as long as its busiest unit's work, and returns this. Warps do not wait for their
   * stores and reductions, so a stretch can end with some of its work still in a queue.
   */
  public Expense withBacklog() {
    double work = busy.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
    if (work > cycles) {
      warpCycles *= work / cycles;
      cycles = work;
    }
    return this;
  }

  void count(int id, Metric metric, long amount) {
    counts.merge(new Cell(id, metric), (double) amount, Double::sum);
  }

  void addTo(Counters counters) {
    counts.forEach((cell, count) -> counters.add(cell.id, cell.metric, Math.round(count)));
  }
}
