package io.github.warpsim.cache;

/**
 * What a store does to a cache. A plugin offers another as a {@link
 * io.github.warpsim.core.spi.Part} of this kind.
 *
 * @param allocates whether a store that misses takes a line
 * @param keepsLine whether a store that hits updates the line; if not, it evicts it
 * @param writesThrough whether the store goes on at once to the next level; if not, it goes when
 *     its line is evicted. A store that the cache does not keep always goes on.
 */
public record WritePolicy(boolean allocates, boolean keepsLine, boolean writesThrough) {
  /** Holds stores until their line is evicted. */
  public static final WritePolicy BACK = new WritePolicy(true, true, false);

  /** Keeps a copy of every store and passes it on. */
  public static final WritePolicy THROUGH = new WritePolicy(true, true, true);

  /** Updates a line that is present, and takes no new one. */
  public static final WritePolicy AROUND = new WritePolicy(false, true, true);

  /** Drops a line that is present. */
  public static final WritePolicy EVICT = new WritePolicy(false, false, true);
}
