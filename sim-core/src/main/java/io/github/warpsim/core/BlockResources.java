package io.github.warpsim.core;

/**
 * What one block of a launch asks of an SM.
 *
 * @param threads in the block
 * @param registers per thread
 * @param staticSharedBytes what its {@code __shared__} variables take
 * @param dynamicSharedBytes what the launch adds for an {@code extern} array
 * @param barriers how many named barriers the kernel uses
 * @param cacheConfig the preferred split of L1 and shared memory
 * @param carveoutPercent the preferred share of shared memory, or -1 for no preference
 */
public record BlockResources(
    int threads,
    int registers,
    int staticSharedBytes,
    int dynamicSharedBytes,
    int barriers,
    CacheConfig cacheConfig,
    int carveoutPercent) {

  /** Returns the static and dynamic shared memory together. */
  public long sharedBytes() {
    return (long) staticSharedBytes + dynamicSharedBytes;
  }
}
