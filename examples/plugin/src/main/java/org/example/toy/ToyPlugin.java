package org.example.toy;

import io.github.warpsim.cache.ReplacementPolicy;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.ArchitectureFactory;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.WarpsimPlugin;
import java.net.URL;
import java.util.List;

/** A plugin with one of each: a chip, a replacement policy and a check. */
public final class ToyPlugin implements WarpsimPlugin {
  @Override
  public List<ArchitectureFactory> architectures() {
    return List.of(new Toy());
  }

  @Override
  public List<Part<?>> parts() {
    return List.of(
        new Part<>(
            ReplacementPolicy.Factory.class, "mru", (sets, ways) -> new MostRecentlyUsed(sets)));
  }

  @Override
  public List<Check> checks() {
    return List.of(new NanStoreCheck());
  }

  private static final class Toy implements ArchitectureFactory {
    @Override
    public String name() {
      return "toy";
    }

    @Override
    public URL file() {
      return ToyPlugin.class.getResource("toy.json");
    }

    @Override
    public Architecture create(Parameters parameters, List<Part<?>> parts) {
      return new ToyArchitecture(parameters, parts);
    }
  }
}
