package io.github.warpsim.cache;

/**
 * Chooses which way of a full set gives up its line. One instance serves one cache. A plugin offers
 * another as a {@link io.github.warpsim.core.spi.Part} whose kind is {@link Factory}.
 */
public interface ReplacementPolicy {
  /** Notes that a way has taken a new line. */
  void filled(int set, int way);

  /** Notes that a way's line was used again. */
  void touched(int set, int way);

  /**
   * Returns the way to evict. The answer must depend on the calls so far and nothing else.
   *
   * @param ways how many ways this set has, which is fewer than the rest in some sets of a cache
   *     whose lines do not divide evenly
   */
  int victim(int set, int ways);

  /** Makes the policy of one cache. */
  interface Factory {
    /** Returns the policy for a cache with so many sets, each of at most so many ways. */
    ReplacementPolicy create(int sets, int ways);
  }
}
