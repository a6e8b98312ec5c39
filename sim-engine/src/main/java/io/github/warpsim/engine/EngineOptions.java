package io.github.warpsim.engine;

import java.util.function.BooleanSupplier;

/**
 * How a device runs its launches.
 *
 * @param threads host threads; no result depends on it
 * @param scheduleSeed 0 for the hardware's order of warps and placement of blocks; any other value
 *     for a shuffled one
 * @param instructionLimit the warp instructions after which a launch counts as hung
 * @param liftsCheckBudget whether every launch is checked whole
 * @param samples whether launches may be reused, and their time extrapolated
 * @param retimes whether a launch may be timed again, to find what advice would save
 * @param cancelled asked after each epoch; if true the launch stops and says where its warps are
 */
public record EngineOptions(
    int threads,
    long scheduleSeed,
    long instructionLimit,
    boolean liftsCheckBudget,
    boolean samples,
    boolean retimes,
    BooleanSupplier cancelled) {
  /** Returns these with another limit on a launch's warp instructions. */
  EngineOptions limitedTo(long instructions) {
    return new EngineOptions(
        threads, scheduleSeed, instructions, liftsCheckBudget, samples, retimes, cancelled);
  }

  /** Returns these with one more reason to stop. */
  EngineOptions stoppingWhen(BooleanSupplier reason) {
    return new EngineOptions(
        threads,
        scheduleSeed,
        instructionLimit,
        liftsCheckBudget,
        samples,
        retimes,
        () -> reason.getAsBoolean() || cancelled.getAsBoolean());
  }
}
