package io.github.warpsim.core;

/** A kernel's preferred split between L1 and shared memory, in the order of CUDA's codes. */
public enum CacheConfig {
  NONE,
  SHARED,
  L1,
  EQUAL
}
