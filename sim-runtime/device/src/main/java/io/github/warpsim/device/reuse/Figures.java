package io.github.warpsim.device.reuse;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.engine.Passage;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What timing a launch came to. */
final class Figures {
  private static final int MOST_MEASUREMENTS = 4;
  private static final long SHORT_INSTRUCTIONS = 100_000;
  private static final double TOLERANCE = 0.01;
  private static final String L2_READS = "lts__t_sectors_srcunit_tex_op_read";

  final Passage passage;

  /** The advice that was drawn from its counters. */
  final List<Finding> advice;

  /** Its footprint, and how many ranges of memory each SM could add to that. */
  final List<Touch> touches;

  final long ranges;

  private final LaunchReport report;
  private @Nullable LaunchReport reused;

  Figures(
      LaunchReport report,
      List<Finding> advice,
      Passage passage,
      List<Touch> touches,
      long ranges) {
    this.touches = touches;
    this.ranges = ranges;
    this.report = report;
    this.advice = advice;
    this.passage = passage;
  }

  /** Returns the report of a repeat, of which so many instructions were checked. */
  LaunchReport report(long checked, UnaryOperator<LaunchReport> share) {
    if (reused == null || reused.checkedInstructions().orElse(0L) != checked) {
      reused = share.apply(Repetition.repeated(report, checked));
    }
    return reused;
  }

  /**
   * Tells whether they are of a launch that takes long enough not to be timed twice for nothing.
   */
  boolean areCostly() {
    return report.warpInstructions() >= SHORT_INSTRUCTIONS;
  }

  /**
   * Tells whether these have settled. A short launch must match the one before it exactly. One that
   * never settles differs by chance, and any of its times will do.
   */
  boolean agreeWith(Figures earlier, int measurements) {
    if (measurements >= MOST_MEASUREMENTS || report.timedShare().orElseThrow() == 0) {
      return true;
    }
    return !areCostly()
        ? report.metrics().equals(earlier.report.metrics())
        : foundAllInL2()
            || Math.abs(report.nanos().orElseThrow() / earlier.report.nanos().orElseThrow() - 1)
                <= TOLERANCE;
  }

  /**
   * A repeat that has brought nothing into the L2, and evicted nothing, leaves it as it found it.
   */
  private boolean foundAllInL2() {
    return report.metric(L2_READS + ".sum") > 0
        && report.metric(L2_READS + "_lookup_hit.sum") == report.metric(L2_READS + ".sum")
        && report.metric("dram__sectors_read.sum") + report.metric("dram__sectors_write.sum") == 0;
  }
}
