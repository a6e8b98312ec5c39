package io.github.warpsim.core.internal.machine;

/**
 * What ptxas allocated for a kernel.
 *
 * @param registers per thread
 * @param spillStoreBytes the bytes that its spill stores write, each instruction counted once; -1
 *     if unknown
 * @param spillLoadBytes likewise for its spill loads
 */
public record RegisterBudget(int registers, int spillStoreBytes, int spillLoadBytes) {}
