package io.github.warpsim.core;

/**
 * What one block of a launch asks of an SM.
 *
 * @param registers per thread
 * @param barriers how many named barriers the kernel uses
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

  public long sharedBytes() {
    return (long) staticSharedBytes + dynamicSharedBytes;
  }
}
