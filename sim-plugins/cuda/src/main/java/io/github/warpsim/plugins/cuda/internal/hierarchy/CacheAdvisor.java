package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static io.github.warpsim.memory.Footprint.SECTOR_BYTES;

import io.github.warpsim.cache.L2Traffic;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.SourceLine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Gives the caches' hit rates, and advice on lines whose data is evicted before it is used again.
 */
public final class CacheAdvisor implements Advisor {

  /** Refetches are estimated from a sample, which fewer sectors than this do not fill. */
  private static final long LEAST_SECTORS = 1024;

  /** The share of a line's fetches that must be repeats. */
  private static final double LEAST_SHARE = 0.25;

  /** The share of the launch's time that must be at stake. */
  private static final double LEAST_SAVING = 0.05;

  /** What one source line fetched into one level of cache. */
  private static final class Fetches {
    long sectors;
    long repeated;
    double waitShare;

    double share() {
      return Math.min(1, (double) repeated / Math.max(1, sectors));
    }

    /** The waiting that would go if the repeats were hits, which take a fraction of the time. */
    double saving(double hitOverMiss) {
      boolean thrashes = repeated >= LEAST_SECTORS && share() >= LEAST_SHARE;
      return thrashes ? waitShare * share() * (1 - hitOverMiss) : 0;
    }
  }

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    Parameters chip = profile.launch().parameters();
    double l2Latency = chip.number("l2.latency");
    double l1OverL2 = chip.number("l1.latency") / l2Latency;
    double l2OverDram = l2Latency / chip.number("dram.latency");
    Map<SourceLine, Fetches> intoL1 =
        byLine(profile, CacheMetrics.L1_REFETCHED, L2Traffic.READS, L2Traffic.MERGED);
    Map<SourceLine, Fetches> intoL2 = byLine(profile, L2Traffic.REFETCHED, L2Traffic.DRAM_READS);
    List<Finding> findings = new ArrayList<>();
    intoL1.forEach(
        (line, first) -> {
          Fetches second = intoL2.getOrDefault(line, new Fetches());
          // The outer cache is named first: its misses cost more, and it is the easier to fit.
          if (second.saving(l2OverDram) >= LEAST_SAVING) {
            findings.add(inL2(profile, line, second, second.saving(l2OverDram)));
          } else if (first.saving(l1OverL2) >= LEAST_SAVING) {
            findings.add(inL1(profile, line, first, first.saving(l1OverL2)));
          }
        });
    return findings;
  }

  @Override
  public Map<String, Double> metrics(LaunchProfile profile) {
    Counters counters = profile.counters();
    long loaded =
        counters.total(Metric.of("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"))
            + counters.total(Metric.of("l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum"));
    long hits = counters.total(CacheMetrics.GLOBAL_HITS) + counters.total(CacheMetrics.LOCAL_HITS);
    long read = counters.total(L2Traffic.READS);
    Map<String, Double> metrics = new LinkedHashMap<>();
    if (loaded > 0) {
      metrics.put("warpsim__l1_load_hit_rate.pct", 100.0 * hits / loaded);
    }
    if (read > 0) {
      metrics.put(
          "warpsim__l2_read_hit_rate.pct", 100.0 * counters.total(L2Traffic.READ_HITS) / read);
    }
    metrics.put("dram__bytes_read.sum", bytes(counters.total(L2Traffic.DRAM_READS)));
    metrics.put("dram__bytes_write.sum", bytes(counters.total(L2Traffic.DRAM_WRITES)));
    return metrics;
  }

  /** Tells whether a finding is that the L1 thrashes. */
  public static boolean isAboutL1(Finding finding) {
    return finding.kind().equals("cache-thrashing") && finding.message().startsWith("the L1");
  }

  private static Finding inL1(
      LaunchProfile profile, SourceLine line, Fetches fetches, double saving) {
    return thrashing(
        profile,
        line,
        describe("L1", "the L2", "the same SM", fetches),
        "shrink what an SM's warps use between two uses of the data: work in smaller tiles, stage"
            + " it in shared memory, run fewer warps on each SM, or load what is read only once"
            + " with __ldcs so that it is evicted first",
        saving);
  }

  private static Finding inL2(
      LaunchProfile profile, SourceLine line, Fetches fetches, double saving) {
    Parameters chip = profile.launch().parameters();
    double fits = chip.number("l2.size") / chip.number("l2.partitions");
    return thrashing(
        profile,
        line,
        describe("L2", "DRAM", "this launch", fetches),
        "finish with one part of the data before starting the next, in parts of under "
            + size(fits)
            + ", and order the blocks so that those that share data run together",
        saving);
  }

  private static Finding thrashing(
      LaunchProfile profile, SourceLine line, String message, String fix, double saving) {
    return Finding.advice("cache-thrashing", line, message, fix, saving * profile.activeNanos());
  }

  private static String describe(String cache, String behind, String reader, Fetches fetches) {
    return String.format(
        Locale.ROOT,
        "the %s evicts this data before it is used again: of the %s that this line reads from %s,"
            + " about %.0f%% had been read by %s already",
        cache,
        size(bytes(fetches.sectors)),
        behind,
        100 * fetches.share(),
        reader);
  }

  private static Map<SourceLine, Fetches> byLine(
      LaunchProfile profile, Metric repeated, Metric... fetched) {
    Map<SourceLine, Fetches> lines = new LinkedHashMap<>();
    List<Instruction> instructions = profile.launch().instructions();
    for (int id = 0; id < instructions.size(); id++) {
      long sectors = 0;
      for (Metric metric : fetched) {
        sectors += profile.counters().get(id, metric);
      }
      if (sectors > 0) {
        Fetches line = lines.computeIfAbsent(instructions.get(id).source(), key -> new Fetches());
        line.sectors += sectors;
        line.repeated += profile.counters().get(id, repeated);
        line.waitShare += profile.waitShare(id);
      }
    }
    return lines;
  }

  private static double bytes(long sectors) {
    return (double) sectors * SECTOR_BYTES;
  }

  private static String size(double bytes) {
    return bytes >= 1 << 20
        ? String.format(Locale.ROOT, "%.1f MiB", bytes / (1 << 20))
        : String.format(Locale.ROOT, "%.0f KiB", bytes / (1 << 10));
  }
}
