package io.github.warpsim.cache;

/** How keen a cache should be to keep a line: PTX's eviction priorities. */
public enum Retention {
  NORMAL,
  /** Evicted before any other line of its set. */
  EVICT_FIRST,
  /** Evicted only when its set holds nothing else. */
  EVICT_LAST,
  /** Served if present, and otherwise not kept. */
  NO_ALLOCATE
}
