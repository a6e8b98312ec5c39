package io.github.warpsim.cache;

/**
 * The size and replacement of a cache. It holds exactly that many lines: if they do not divide into
 * whole sets, a few sets are a way short.
 */
public record CacheSpec(int lines, int ways, ReplacementPolicy.Factory replacement) {
  /** The most lines that one cache can have. */
  public static final int MAX_LINES = 1 << 24;

  public CacheSpec {
    if (lines < 0 || lines > MAX_LINES || ways < 1) {
      throw new IllegalArgumentException("no cache has " + lines + " lines in " + ways + " ways");
    }
  }

  public CacheSpec withLines(int count) {
    return new CacheSpec(count, ways, replacement);
  }
}
