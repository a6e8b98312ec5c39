package io.github.warpsim.plugins.valley;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.ArchitectureFactory;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.WarpsimPlugin;
import java.net.URL;
import java.util.List;
import java.util.Objects;

/** Offers the {@code valley} architecture, with which formula and simulation check each other. */
public final class ValleyPlugin implements WarpsimPlugin {
  /** For {@link java.util.ServiceLoader}. */
  public ValleyPlugin() {}

  @Override
  public List<ArchitectureFactory> architectures() {
    return List.of(new Factory());
  }

  private static final class Factory implements ArchitectureFactory {
    @Override
    public String name() {
      return "valley";
    }

    @Override
    public URL file() {
      return Objects.requireNonNull(ValleyPlugin.class.getResource("valley.json"));
    }

    @Override
    public Architecture create(Parameters parameters, List<Part<?>> parts) {
      return new ValleyArchitecture(parameters, parts);
    }
  }
}
