package io.github.warpsim.core.spi;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums of metrics by instruction. One host thread adds to an instance at a time. */
public final class Counters {
  /** The id for what belongs to the launch and to no instruction. */
  public static final int LAUNCH = -1;

  private static final long[] EMPTY = {};

  private final long[][] rows;

  /** Each metric's sum, if nothing has been added since: advisors ask for it at every line. */
  private long @Nullable [] totals;

  /** Makes counters for the instruction ids from 0 up to the given number. */
  public Counters(int instructions) {
    rows = new long[instructions + 1][];
    Arrays.fill(rows, EMPTY);
  }

  /** Adds to a metric of an instruction, or of the {@link #LAUNCH}. */
  public void add(int id, Metric metric, long amount) {
    long[] row = rows[id + 1];
    int index = metric.index();
    if (index >= row.length) {
      row = widen(id, index);
    }
    row[index] += amount;
    if (totals != null) {
      totals = null;
    }
  }

  private long[] widen(int id, int index) {
    rows[id + 1] = Arrays.copyOf(rows[id + 1], index + 1);
    return rows[id + 1];
  }

  /** Returns a metric of an instruction, or of the {@link #LAUNCH} alone. */
  public long get(int id, Metric metric) {
    long[] row = rows[id + 1];
    return metric.index() < row.length ? row[metric.index()] : 0;
  }

  /** Returns the sum over the whole launch. */
  public long total(Metric metric) {
    long[] sums = totals;
    if (sums == null) {
      sums = new long[Metric.all().size()];
      for (long[] row : rows) {
        for (int index = 0; index < row.length; index++) {
          sums[index] += row[index];
        }
      }
      totals = sums;
    }
    return metric.index() < sums.length ? sums[metric.index()] : 0;
  }

  /** Adds all of another instance of the same size. */
  public void addAll(Counters other) {
    other.forEach(this::add);
  }

  /** Visits every sum that is not zero, in order of id. */
  public void forEach(Visitor visitor) {
    List<Metric> metrics = Metric.all();
    for (int id = LAUNCH; id < rows.length - 1; id++) {
      long[] row = rows[id + 1];
      for (int index = 0; index < row.length; index++) {
        if (row[index] != 0) {
          visitor.visit(id, metrics.get(index), row[index]);
        }
      }
    }
  }

  /** Receives one sum. */
  public interface Visitor {
    /** Receives a sum that is not zero. */
    void visit(int id, Metric metric, long value);
  }
}
