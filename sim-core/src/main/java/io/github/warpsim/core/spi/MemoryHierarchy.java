package io.github.warpsim.core.spi;

import io.github.warpsim.core.Utilisation;
import java.util.List;
import java.util.Optional;

/**
 * The caches and memory of a device, as servers with a latency and a rate. It outlives launches,
 * and each launch counts its cycles from 0.
 */
public interface MemoryHierarchy {
  /** Returns the length of an epoch: at most the least latency of a pending request. */
  int epochCycles();

  /** Empties every cache, for a cold start. */
  void flush();

  /**
   * Passes a copy through the shared caches, between launches. {@link Architecture#transferNanos}
   * gives its time. The address of an end in host memory means nothing.
   */
  default void copy(Transfer transfer, long to, long from, long bytes) {}

  /**
   * Passes a memset of device memory through the shared caches, between launches. {@link
   * Architecture#memsetNanos} gives its time.
   */
  default void memset(long address, long bytes) {}

  /** Tells whether the shared caches keep nothing of earlier work after a memset of this size. */
  default boolean isFlushedBy(long memsetBytes) {
    return false;
  }

  /**
   * Passes the SMs' reads of a range through the shared caches, between launches. They stand in for
   * a launch that was not timed.
   */
  default void read(long address, long bytes) {}

  /**
   * Adds what it has put off counting, between two epochs. Only a launch that is sampled asks for
   * that.
   */
  default void count(Counters counters) {}

  /** Starts again from cycle 0, with whatever the shared caches hold. */
  void beginLaunch(LaunchInfo launch);

  /**
   * Gives the launch that has just begun a window. It is not called if there is none.
   *
   * @param setAsideBytes how much of the shared cache can hold persisting lines
   */
  default void useWindow(AccessWindow window, long setAsideBytes) {}

  /** Makes every persisting line a normal one, between launches. */
  default void releasePersisting() {}

  /**
   * Asks for the events of the cache that the SMs share, until the next {@link #beginLaunch}. It is
   * not called if nothing listens. A launch with a listener runs on one host thread.
   */
  default void listenToShared(CacheListener listener) {}

  /** Returns an SM's own part, empty. Called once in a launch, for each SM that gets a block. */
  SmMemory sm(int index);

  /** Serves what the SMs left pending, in order of cycle, SM and sequence. No SM is running. */
  void endEpoch(HostThreads threads);

  /** Returns the cycle at which the last store has landed, given when the last warp exited. */
  long endLaunch(long cycle, Counters counters);

  /** Returns how busy each unit was in the launch that has just ended. */
  List<Utilisation> utilisation(long cycles);

  /**
   * Outlines the caches as the launch that has just ended saw them. A chip that does so gets valley
   * advice and a roofline.
   */
  default Optional<CacheOutline> outline(Counters counters) {
    return Optional.empty();
  }
}
