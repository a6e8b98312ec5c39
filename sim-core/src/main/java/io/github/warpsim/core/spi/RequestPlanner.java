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
   * Called when the launch ends, to add whatever it has put off counting. A planner that wraps
   * another must pass this on. The common rules count repeats of an access all at once.
   */
  void finish(Counters counters);
}
