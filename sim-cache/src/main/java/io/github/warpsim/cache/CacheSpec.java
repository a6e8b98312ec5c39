package io.github.warpsim.cache;

/**
 * The size and replacement of a cache. It holds exactly that many lines: if they do not divide into
 * whole sets, a few sets are a way short.
 *
 * @param tags at least as many as the lines. With more, the sets are made of tags, which share the
 *     room for data; when that runs out, a set chosen at random gives up a line. That is how the
 *     H100's L1 is seen to shrink when shared memory takes part of its array.
 */
public record CacheSpec(int lines, int tags, int ways, ReplacementPolicy.Factory replacement) {
  /** The most lines that one cache can have. */
  public static final int MAX_LINES = 1 << 24;

  public CacheSpec {
    if (lines < 0 || tags < lines || tags > MAX_LINES || ways < 1) {
      throw new IllegalArgumentException(
          "no cache has " + lines + " lines and " + tags + " tags in " + ways + " ways");
    }
  }

  /** Describes a cache with a tag for each line. */
  public CacheSpec(int lines, int ways, ReplacementPolicy.Factory replacement) {
    this(lines, lines, ways, replacement);
  }

  /** Tells whether a set always gives up the line that has gone unused for longest. */
  public boolean evictsOldest() {
    return replacement == Recency.LEAST_RECENTLY_USED;
  }

  /** Returns a cache of another size, with a tag for each line. */
  public CacheSpec withLines(int count) {
    return new CacheSpec(count, ways, replacement);
  }
}
