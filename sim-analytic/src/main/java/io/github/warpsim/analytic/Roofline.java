package io.github.warpsim.analytic;

/**
 * The roofline of Williams, Waterman and Patterson (CACM 2009): performance is at most the peak,
 * and at most the bandwidth times the operations done per off-chip byte.
 *
 * @param peakGops the flat roof
 * @param gigabytesPerSecond the slope of the slanted roof; may be infinite
 */
public record Roofline(double peakGops, double gigabytesPerSecond) {
  /** Refuses values out of range. */
  public Roofline {
    Range.POSITIVE.check("peakGops", peakGops);
    Range.POSITIVE_OR_UNLIMITED.check("gigabytesPerSecond", gigabytesPerSecond);
  }

  /** Returns the intensity, in operations per byte, at which the two roofs meet. */
  public double ridge() {
    return peakGops / gigabytesPerSecond;
  }

  /** Returns the height of the roof at an intensity. */
  public double attainableGops(double intensity) {
    return intensity < ridge() ? gigabytesPerSecond * intensity : peakGops;
  }
}
