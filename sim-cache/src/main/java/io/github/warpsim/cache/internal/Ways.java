package io.github.warpsim.cache.internal;

import io.github.warpsim.cache.ReplacementPolicy;

/**
 * For each set of a cache: the {@link Fingerprints} of its ways, and which of them goes first. A
 * search that finds nothing returns a number beyond the last way.
 */
public abstract class Ways {
  Ways() {}

  /** Returns the quickest form that a policy allows, for sets of at most so many ways. */
  public static Ways of(int sets, int ways, ReplacementPolicy.Factory replacement) {
    return replacement instanceof Recency recency && ways <= StackedWays.MOST
        ? new StackedWays(sets, ways, recency)
        : new PolicyWays(sets, ways, replacement.create(sets, ways));
  }

  /** Returns the first way with a fingerprint. */
  public abstract int first(int set, int print);

  /** Returns the first way with a fingerprint from the given one on. */
  public abstract int next(int set, int print, int from);

  public abstract boolean isOccupied(int set, int way);

  public abstract boolean isEmpty(int set);

  /** Returns whether a set that has so many ways has no empty one. */
  public abstract boolean isFull(int set, int count);

  /** Fills an empty way of a set that has so many, or else its {@link #victim}; returns which. */
  public abstract int take(int set, int count, int print);

  /** Empties the {@link #victim} of a set that has so many ways, and returns which that was. */
  public abstract int drop(int set, int count);

  /** Chooses one of the occupied ways of a set that has so many in all. There must be one. */
  public abstract int victim(int set, int count);

  /** Returns, quickly and with no effect, the way that a full set would probably give up. */
  public abstract int likelyVictim(int set);

  /** Notes that a way's line was used again. */
  public abstract void touch(int set, int way);

  /** Treats an occupied way as if its line were new. */
  public abstract void spare(int set, int way);

  /** Empties an occupied way. */
  public abstract void vacate(int set, int way);

  public abstract void clear();

  /** Returns what every look-up reads some of, for a {@link ReadAhead}. */
  public abstract long[] words();
}
