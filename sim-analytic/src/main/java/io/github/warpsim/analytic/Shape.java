package io.github.warpsim.analytic;

/** The overall form of performance against thread count. */
public enum Shape {
  /** It peaks, falls, and climbs back to the peak's height or beyond. */
  VALLEY,
  /** It peaks, falls and climbs, but threads or bandwidth run out below the peak's height. */
  NEVER_RECOVERS,
  /** It peaks and then only falls. */
  DECLINE,
  /** It never falls. */
  NO_VALLEY
}
