package io.github.warpsim.cache.internal;

import io.github.warpsim.cache.ReplacementPolicy;
import java.util.SplittableRandom;

/** Evicts any way with equal chance. The seed is fixed, so a run can be repeated. */
public final class RandomReplacement implements ReplacementPolicy {
  private final SplittableRandom random = new SplittableRandom(1);

  @Override
  public void filled(int set, int way) {}

  @Override
  public void touched(int set, int way) {}

  @Override
  public int victim(int set, int ways) {
    return random.nextInt(ways);
  }
}
