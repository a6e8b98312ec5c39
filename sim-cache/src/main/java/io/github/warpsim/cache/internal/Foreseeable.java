package io.github.warpsim.cache.internal;

/** A replacement policy that can name its next victim quickly, and without changing its mind. */
public interface Foreseeable {
  /** Returns the way that a full set would probably give up. */
  int likelyVictim(int set);
}
