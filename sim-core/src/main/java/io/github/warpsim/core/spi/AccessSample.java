package io.github.warpsim.core.spi;

import io.github.warpsim.ptx.StateSpace;
import java.util.List;

/**
 * An instruction's worst access, and the earliest in the grid among equals.
 *
 * @param block the linear index of its block
 * @param warp its warp's index in that block
 * @param addresses by lane; only those of active lanes mean anything
 */
public record AccessSample(
    Site site, StateSpace space, int bytes, long block, int warp, int mask, List<Long> addresses) {}
