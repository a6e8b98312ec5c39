package io.github.warpsim.cache.internal;

/**
 * Divides by a fixed number with a multiplication, which is several times quicker than dividing.
 * Sets and slices do not come in powers of two. Dividends must be from 0 to 2^60.
 */
public final class Divisor {
  private final long divisor;
  private final long reciprocal;

  public Divisor(int divisor) {
    this.divisor = divisor;
    this.reciprocal = Long.MAX_VALUE / divisor;
  }

  public long quotient(long dividend) {
    // The reciprocal is rounded down, so the estimate is right or one too small.
    long estimate = Math.multiplyHigh(dividend << 1, reciprocal);
    return estimate + ((divisor - 1 - (dividend - estimate * divisor)) >>> 63);
  }

  public int remainder(long dividend) {
    return (int) (dividend - quotient(dividend) * divisor);
  }
}
