package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.cache.L2Traffic;
import io.github.warpsim.core.spi.Metric;
import java.util.List;

/** The counters that the hierarchy keeps, all in sectors; docs/metrics.md defines them. */
public final class CacheMetrics {
  static final Metric GLOBAL_HITS =
      Metric.of("l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum");
  static final Metric LOCAL_HITS =
      Metric.of("l1tex__t_sectors_pipe_lsu_mem_local_op_ld_lookup_hit.sum");
  static final Metric TEXTURE_HITS =
      Metric.of("l1tex__t_sectors_pipe_tex_mem_texture_lookup_hit.sum");
  static final Metric CONSTANT_MISSES = Metric.of("warpsim__constant_sectors_missed");
  static final Metric L1_REFETCHED = Metric.of("warpsim__l1_sectors_refetched");
  static final Metric L2_READS = Metric.of("lts__t_sectors_srcunit_tex_op_read.sum");
  static final Metric L2_READ_HITS = Metric.of("lts__t_sectors_srcunit_tex_op_read_lookup_hit.sum");
  static final Metric L2_WRITES = Metric.of("lts__t_sectors_srcunit_tex_op_write.sum");
  static final Metric L2_ATOMICS = Metric.of("lts__t_sectors_srcunit_tex_op_atom.sum");
  static final Metric L2_REDUCTIONS = Metric.of("lts__t_sectors_srcunit_tex_op_red.sum");
  static final Metric L2_MERGED = Metric.of("warpsim__l2_read_sectors_merged");

  private CacheMetrics() {}

  /** Returns the counters that every report has, even at zero. */
  public static List<Metric> always() {
    return List.of(
        GLOBAL_HITS,
        LOCAL_HITS,
        TEXTURE_HITS,
        L2_READS,
        L2_READ_HITS,
        L2_WRITES,
        L2Traffic.DRAM_READS,
        L2Traffic.DRAM_WRITES);
  }
}
