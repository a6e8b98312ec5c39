package io.github.warpsim.core;

/** A kernel's preferred split between L1 and shared memory, in the order of CUDA's codes. */
public enum CacheConfig {
  /** The driver chooses. */
  NONE,
  /** As much shared memory as there can be. */
  SHARED,
  /** As much L1 as there can be. */
  L1,
  /** About half each. */
  EQUAL
}
