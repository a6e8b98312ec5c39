package io.github.warpsim.analytic;

/** How often a workload misses a cache, given the cache's size and the threads that share it. */
@FunctionalInterface
public interface Locality {
  /**
   * Returns the fraction of accesses that miss, from 0 to 1. This is the miss rate and not the hit
   * rate because bandwidth is divided by it: a tiny one must keep its precision.
   */
  double missRate(double cacheBytes, double threads);
}
