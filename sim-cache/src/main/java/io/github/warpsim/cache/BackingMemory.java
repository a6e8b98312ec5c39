package io.github.warpsim.cache;

/**
 * What lies behind an L2: a channel for each slice. Different channels may be called from different
 * host threads at once.
 */
public interface BackingMemory {
  /**
   * Reads sectors, and returns the cycle at which a hit would have had to start to be as late.
   *
   * @param row the same for lines that lie together in the channel
   */
  double read(int channel, long row, int sectors, double cycle);

  /** Writes sectors, and returns the cycle at which the channel's queue has room for them. */
  double write(int channel, long row, int sectors, double cycle);
}
