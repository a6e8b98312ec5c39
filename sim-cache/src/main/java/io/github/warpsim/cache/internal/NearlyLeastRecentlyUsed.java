package io.github.warpsim.cache.internal;

import io.github.warpsim.cache.ReplacementPolicy;
import java.util.SplittableRandom;

/**
 * Evicts the least recently used line, but one time in eight any line. NVIDIA's own rule is not
 * published; this one gives what the H100's L1 is seen to do. A loop a little too large keeps some
 * hits, so warps that thrash together do not stay in step, and the faster ones come to fit.
 */
public final class NearlyLeastRecentlyUsed implements ReplacementPolicy, Foreseeable {
  private static final int EVICTIONS_PER_LAPSE = 8;

  private final Ages ages;
  private final SplittableRandom random = new SplittableRandom(2);

  public NearlyLeastRecentlyUsed(int sets, int ways) {
    ages = Ages.of(sets, ways);
  }

  @Override
  public void filled(int set, int way) {
    ages.renew(set, way);
  }

  @Override
  public void touched(int set, int way) {
    ages.renew(set, way);
  }

  @Override
  public int victim(int set, int ways) {
    return random.nextInt(EVICTIONS_PER_LAPSE) == 0 ? random.nextInt(ways) : ages.oldest(set, ways);
  }

  @Override
  public int likelyVictim(int set) {
    return ages.likelyVictim(set);
  }
}
