package io.github.warpsim.core.spi;

/** One SM's cache that holds real bytes, in every mode, and so can return stale ones. */
public interface DataCache {
  /** Sets the data of a global load, and returns the lanes that had to go to memory. */
  int load(Access access, GlobalView memory);

  /** Called once {@code memory} shows the outcome of one of this SM's stores or atomics. */
  void written(Access access, GlobalView memory);
}
