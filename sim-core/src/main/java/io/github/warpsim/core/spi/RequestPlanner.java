package io.github.warpsim.core.spi;

/**
 * Applies a chip's coalescing, bank and constant rules to accesses, and counts the outcome. An
 * instance serves whichever SMs one host thread runs, so its answers must depend on the access
 * alone.
 */
public interface RequestPlanner {
  /**
   * Fills an empty request. Shared accesses that ptxas merges arrive as one wide access, and spills
   * as local ones.
   */
  void plan(Access access, Request request, Counters counters);

  /**
   * Counts an access as if it had been planned so many more times. The simulator keeps the requests
   * of shared loads that come back unchanged.
   */
  default void repeat(Access access, long times, Counters counters) {
    Request request = new Request();
    for (long time = 0; time < times; time++) {
      request.reset(access.site(), access.space(), access.bytes(), access.inHostMemory());
      plan(access, request, counters);
    }
  }

  /**
   * Called when the launch ends, to add whatever it has put off counting. A planner that wraps
   * another must pass this on. The common rules count repeats of an access all at once.
   */
  void finish(Counters counters);
}
