package io.github.warpsim.cache;

/**
 * Chooses how much of a line a miss fetches. A plugin offers another as a {@link
 * io.github.warpsim.core.spi.Part} of this kind.
 */
public interface FillPolicy {
  /** Fetches only what is missing. */
  FillPolicy SECTOR = missing -> missing;

  /** Fetches aligned pairs of sectors: the 64 bytes of one burst from HBM. */
  FillPolicy SECTOR_PAIR = missing -> missing | (missing & 0b0101) << 1 | (missing & 0b1010) >> 1;

  /** Fetches the whole line. */
  FillPolicy LINE = missing -> SectoredCache.ALL_SECTORS;

  /**
   * Returns the sectors to bring in, as four bits. The cache adds any missing one that is left out
   * and skips those that it has.
   *
   * @param missing the wanted sectors that the cache lacks; never none
   */
  int sectors(int missing);
}
