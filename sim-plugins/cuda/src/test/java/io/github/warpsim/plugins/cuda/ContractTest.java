package io.github.warpsim.plugins.cuda;

import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.testkit.ArchitectureContract;
import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("chips")
class ContractTest extends ArchitectureContract {
  private final Chip chip;

  ContractTest(String name) {
    chip = Plugins.of(new CudaPlugin()).chip(name);
  }

  static List<String> chips() {
    return Plugins.of(new CudaPlugin()).architectures();
  }

  @Override
  protected Chip chip() {
    return chip;
  }
}
