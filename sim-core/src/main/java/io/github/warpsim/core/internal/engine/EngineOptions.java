package io.github.warpsim.core.internal.engine;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/**
 * How a device runs its launches.
 *
 * @param threads host threads; no result depends on it
 * @param scheduleSeed 0 for the hardware's order of warps and placement of blocks; any other value
 *     for a shuffled one
 * @param instructionLimit the warp instructions after which a launch counts as hung
 * @param output receives what kernels print, one character for each byte (ISO 8859-1)
 * @param progress told the share of a launch's blocks that are done, after each epoch
 * @param cancelled asked after each epoch; if true the launch stops and says where its warps are
 */
public record EngineOptions(
    int threads,
    long scheduleSeed,
    long instructionLimit,
    Consumer<String> output,
    DoubleConsumer progress,
    BooleanSupplier cancelled) {}
