package io.github.warpsim.analytic;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Hit rates measured at some thread counts. Between them the rate is linear in log n, and beyond
 * them it keeps the end value. It need not be monotonic.
 *
 * <p>Threads share no data, so only each thread's share S / n matters: a cache of twice the size
 * behaves as the measured one does with half the threads.
 *
 * @param cacheBytes the size of the cache that was measured
 * @param rows the measurements, which are kept in order of thread count
 */
public record HitRateTable(double cacheBytes, List<Row> rows) implements Locality {
  private static final Comparator<Row> BY_THREADS = Comparator.comparingDouble(Row::threads);

  /**
   * One measurement.
   *
   * @param threads the threads that shared the cache
   * @param hitRate the fraction of their accesses that hit
   */
  public record Row(double threads, double hitRate) {
    /** Refuses values out of range. */
    public Row {
      Range.POSITIVE.check("threads", threads);
      Parameter.HIT_RATE.check(hitRate);
    }
  }

  /** Refuses an empty table, and one with two rows for a thread count. */
  public HitRateTable {
    Range.POSITIVE.check("the size of the cache that hitRates were measured on", cacheBytes);
    if (rows.isEmpty()) {
      throw new ModelException("hitRates needs at least one row");
    }
    rows = rows.stream().sorted(BY_THREADS).toList();
    for (int i = 1; i < rows.size(); i++) {
      if (rows.get(i).threads() == rows.get(i - 1).threads()) {
        throw new ModelException(
            "hitRates has two rows for " + Range.plain(rows.get(i).threads()) + " threads");
      }
    }
  }

  @Override
  public double missRate(double bytes, double threads) {
    return bytes == 0 ? 1 : 1 - hitRate(threads * (cacheBytes / bytes));
  }

  /** Returns the power law that is nearest to these rows, by least squares. */
  public PowerLawFit fit() {
    return PowerLawFitter.fit(this);
  }

  private double hitRate(double threads) {
    int found = Collections.binarySearch(rows, new Row(threads, 0), BY_THREADS);
    int next = found >= 0 ? found + 1 : -found - 1;
    if (next == 0 || next == rows.size()) {
      return rows.get(Math.max(0, next - 1)).hitRate();
    }
    Row below = rows.get(next - 1);
    Row above = rows.get(next);
    double along =
        Math.log(threads / below.threads()) / Math.log(above.threads() / below.threads());
    return below.hitRate() + along * (above.hitRate() - below.hitRate());
  }
}
