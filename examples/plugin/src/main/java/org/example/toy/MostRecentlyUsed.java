package org.example.toy;

import io.github.warpsim.cache.ReplacementPolicy;

/** Evicts the line that was used last, so a loop larger than the cache still hits on part of it. */
final class MostRecentlyUsed implements ReplacementPolicy {
  private final int[] latest;

  MostRecentlyUsed(int sets) {
    latest = new int[sets];
  }

  @Override
  public void filled(int set, int way) {
    latest[set] = way;
  }

  @Override
  public void touched(int set, int way) {
    latest[set] = way;
  }

  @Override
  public int victim(int set, int ways) {
    return latest[set];
  }
}
