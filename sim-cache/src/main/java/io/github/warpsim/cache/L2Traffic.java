package io.github.warpsim.cache;

import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Metric;

/** A tally of what some accesses did in the L2 and behind it, in sectors. */
public final class L2Traffic {
  /** Sectors read from DRAM. */
  public static final Metric DRAM_READS = Metric.of("dram__sectors_read.sum");

  /** Sectors written to DRAM. */
  public static final Metric DRAM_WRITES = Metric.of("dram__sectors_write.sum");

  /** Sectors that crossed between partitions. */
  static final Metric CROSSINGS = Metric.of("lts__t_sectors_srcunit_ltcfabric.sum");

  /** An estimate of the sectors read from DRAM that the launch had read from it before. */
  public static final Metric REFETCHED = Metric.of("warpsim__dram_sectors_refetched");

  long sectors;
  long hits;
  long refetched;
  long crossings;
  long dramReads;
  long dramWrites;

  /** Returns the sectors that reached a slice: those of merged reads did not. */
  public long sectors() {
    return sectors;
  }

  /** Returns the sectors read that were in the reader's own partition, or on their way there. */
  public long hits() {
    return hits;
  }

  /** Adds this class's metrics to an instruction's counters, and starts a new tally. */
  public void moveTo(Counters counters, int id) {
    if ((dramReads | dramWrites) != 0) {
      counters.add(id, REFETCHED, refetched);
      counters.add(id, DRAM_READS, dramReads);
      counters.add(id, DRAM_WRITES, dramWrites);
    }
    if (crossings != 0) {
      counters.add(id, CROSSINGS, crossings);
    }
    sectors = 0;
    hits = 0;
    refetched = 0;
    crossings = 0;
    dramReads = 0;
    dramWrites = 0;
  }
}
