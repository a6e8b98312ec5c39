package io.github.warpsim.analytic;

/**
 * Performance at one thread count, computed or measured.
 *
 * @param threads the threads running or ready
 * @param gops performance, in 10^9 operations a second
 */
public record Sample(int threads, double gops) {
  /** Refuses values out of range. */
  public Sample {
    Range.COUNT.check("threads", threads);
    Range.NOT_NEGATIVE.check("gops", gops);
  }
}
