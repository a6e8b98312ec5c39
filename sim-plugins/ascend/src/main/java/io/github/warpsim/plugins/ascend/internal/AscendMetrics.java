package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.cache.L2Traffic;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Site;
import java.util.List;

/** Ascend's own counters, summed over the cores. docs/ascend.md defines them. */
final class AscendMetrics {
  /** The vendor profiler's three. Its Read and Write are the cache's view of the vector unit. */
  static final Metric READ_GM = Metric.of("DCache Read GM");

  static final Metric WRITE_VECTOR = Metric.of("DCache Write Vector");
  static final Metric READ_VECTOR = Metric.of("DCache Read Vector");

  /** Hits go by the names that every chip's report reads. */
  static final Metric SECTOR_HITS =
      Metric.of("l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum");

  static final Metric L2_READS = Metric.of("lts__t_sectors_srcunit_tex_op_read.sum");
  static final Metric L2_READ_HITS = Metric.of("lts__t_sectors_srcunit_tex_op_read_lookup_hit.sum");
  static final Metric L2_WRITES = Metric.of("lts__t_sectors_srcunit_tex_op_write.sum");
  static final Metric L2_ATOMICS = Metric.of("lts__t_sectors_srcunit_tex_op_atom.sum");
  static final Metric L2_REDUCTIONS = Metric.of("lts__t_sectors_srcunit_tex_op_red.sum");

  static final Metric STALE_HITS = Metric.of("warpsim__dcache_stale_hits");
  static final Metric DCCI_SINGLE = Metric.of("warpsim__dcci_single_calls");
  static final Metric DCCI_ENTIRE = Metric.of("warpsim__dcci_entire_calls");
  static final Metric LINES_DROPPED = Metric.of("warpsim__dcci_lines_dropped");
  static final Metric OUTDATED_DROPPED = Metric.of("warpsim__dcci_outdated_lines_dropped");

  static final List<Metric> ALWAYS =
      List.of(
          READ_GM,
          WRITE_VECTOR,
          READ_VECTOR,
          SECTOR_HITS,
          L2_READS,
          L2_READ_HITS,
          L2_WRITES,
          L2_ATOMICS,
          L2_REDUCTIONS,
          L2Traffic.DRAM_READS,
          L2Traffic.DRAM_WRITES,
          STALE_HITS);

  private AscendMetrics() {}

  /** Returns the counter of the sectors that an operation sends to L2. */
  static Metric l2Sectors(Site.Operation operation) {
    return switch (operation) {
      case STORE -> L2_WRITES;
      case ATOMIC -> L2_ATOMICS;
      case REDUCTION -> L2_REDUCTIONS;
      case LOAD, PREFETCH, TEXTURE -> L2_READS;
    };
  }
}
