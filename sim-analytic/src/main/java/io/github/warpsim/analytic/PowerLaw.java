package io.github.warpsim.analytic;

/**
 * Equation (0), after Jacob et al. (IEEE Transactions on Computers, 1996): each of n threads has S
 * / n of the cache, and misses at the rate {@code (S / (n * beta) + 1) ^ (1 - alpha)}.
 *
 * @param alpha the locality exponent: larger is better
 * @param betaBytes the locality scale: smaller is better
 */
public record PowerLaw(double alpha, double betaBytes) implements Locality {
  /** Refuses values out of range. */
  public PowerLaw {
    Parameter.ALPHA.check(alpha);
    Parameter.BETA_BYTES.check(betaBytes);
  }

  @Override
  public double missRate(double cacheBytes, double threads) {
    return Math.pow(cacheBytes / (threads * betaBytes) + 1, 1 - alpha);
  }
}
