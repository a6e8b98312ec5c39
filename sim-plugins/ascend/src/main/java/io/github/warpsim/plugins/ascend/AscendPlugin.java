package io.github.warpsim.plugins.ascend;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.ArchitectureFactory;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.SourceDialect;
import io.github.warpsim.core.spi.WarpsimPlugin;
import io.github.warpsim.memory.BankModel;
import io.github.warpsim.memory.Coalescer;
import io.github.warpsim.plugins.ascend.internal.Ascend;
import io.github.warpsim.plugins.ascend.internal.AscendC;
import io.github.warpsim.plugins.ascend.internal.UnifiedBufferBanks;
import io.github.warpsim.plugins.ascend.internal.WholeLines;
import java.net.URL;
import java.util.List;
import java.util.Objects;

/** Offers the {@code ascend} architecture and the {@code .asc} source dialect. */
public final class AscendPlugin implements WarpsimPlugin {
  /** For {@link java.util.ServiceLoader}. */
  public AscendPlugin() {}

  @Override
  public List<ArchitectureFactory> architectures() {
    return List.of(new Factory());
  }

  @Override
  public List<Part<?>> parts() {
    return List.of(
        new Part<>(Coalescer.class, "ascend-lines", new WholeLines()),
        new Part<>(BankModel.class, "unified-buffer", new UnifiedBufferBanks()));
  }

  @Override
  public List<SourceDialect> dialects() {
    return List.of(new AscendC());
  }

  private static final class Factory implements ArchitectureFactory {
    @Override
    public String name() {
      return "ascend";
    }

    @Override
    public URL file() {
      return Objects.requireNonNull(AscendPlugin.class.getResource("ascend.json"));
    }

    @Override
    public Architecture create(Parameters parameters, List<Part<?>> parts) {
      return new Ascend(parameters, parts);
    }
  }
}
