package io.github.warpsim.cache.internal;

import io.github.warpsim.cache.ReplacementPolicy;

/** Evicts the line that came in first: using a line does not keep it longer, as in Fermi's L1. */
public final class FirstInFirstOut implements ReplacementPolicy, Foreseeable {
  private final Ages ages;

  public FirstInFirstOut(int sets, int ways) {
    ages = Ages.of(sets, ways);
  }

  @Override
  public void filled(int set, int way) {
    ages.renew(set, way);
  }

  @Override
  public void touched(int set, int way) {}

  @Override
  public int victim(int set, int ways) {
    return ages.oldest(set, ways);
  }

  @Override
  public int likelyVictim(int set) {
    return ages.likelyVictim(set);
  }
}
