package io.github.warpsim.plugins.valley;

import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.testkit.ArchitectureContract;

class ContractTest extends ArchitectureContract {
  @Override
  protected Chip chip() {
    return Plugins.of(new ValleyPlugin()).chip("valley");
  }
}
