package io.github.warpsim.plugins.ascend;

import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.testkit.ArchitectureContract;

class ContractTest extends ArchitectureContract {
  @Override
  protected Chip chip() {
    return Plugins.of(new AscendPlugin()).chip("ascend");
  }
}
