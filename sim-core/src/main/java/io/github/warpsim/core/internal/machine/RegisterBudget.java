package io.github.warpsim.core.internal.machine;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * What ptxas allocated for a kernel.
 *
 * @param registers per thread
 * @param listing its machine code, if ptxas is installed; asking for it may run ptxas
 */
public record RegisterBudget(int registers, Supplier<Optional<Listing>> listing) {
  /** Makes a budget of which only the count is known. */
  public RegisterBudget(int registers) {
    this(registers, Optional::empty);
  }
}
