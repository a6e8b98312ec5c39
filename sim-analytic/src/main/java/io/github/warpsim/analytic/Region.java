package io.github.warpsim.analytic;

/** The part of a curve that a thread count lies in. */
public enum Region {
  /** Up to the peak: the working sets fit in the cache. */
  MANY_CORE,
  /** Past the peak and below it: too many threads for the cache, too few to hide its misses. */
  VALLEY,
  /** Back at the peak's height or above: there are enough threads to hide the misses. */
  MANY_THREAD,
  /** Past the peak of a curve that never climbs again. */
  DECLINE,
  /** Anywhere on a curve that never falls. */
  RISING
}
