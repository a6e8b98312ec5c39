package io.github.warpsim.core.internal.space;

import io.github.warpsim.core.Finding;

/** An error in the simulated code that ends its launch, as it would on the hardware. */
public final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Finding finding;

  public Fault(Finding finding) {
    super(finding.message(), null, false, false);
    this.finding = finding;
  }

  public Finding finding() {
    return finding;
  }
}
