package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.StateSpace;

/**
 * One kind of access that an instruction makes.
 *
 * @param index its place in {@link CompiledKernel#sites()}
 * @param space as the instruction names it, so possibly generic
 * @param bytes of each lane
 */
public record AccessSite(int index, Site site, StateSpace space, int bytes) {}
