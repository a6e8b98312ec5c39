package io.github.warpsim.device.wiring;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import io.github.warpsim.compiler.BytecodeCompiler;
import io.github.warpsim.core.Mode;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.internal.machine.PtxCompiler;
import io.github.warpsim.core.internal.space.Spaces;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.WarpScheduler;
import io.github.warpsim.device.setup.Checking;
import io.github.warpsim.device.setup.ChipSpec;
import io.github.warpsim.device.setup.Settings;
import io.github.warpsim.engine.Engine;
import io.github.warpsim.engine.EngineOptions;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.memory.internal.space.DeviceSpaces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;

/** Binds the engine, with the compiler and the memory that it runs kernels on. */
public final class EngineModule extends AbstractModule {
  @Override
  protected void configure() {

    bind(DeviceMemory.class).in(Singleton.class);
  }

  @Provides
  Spaces spaces(DeviceMemory memory) {
    return new DeviceSpaces(memory);
  }

  @Provides
  @Singleton
  Engine engine(
      Parameters parameters,
      Architecture architecture,
      Spaces spaces,
      PtxCompiler compiler,
      WarpScheduler.Factory scheduler,
      List<Advisor> advisors,
      ChipSpec chip,
      Set<Check> checks,
      Settings settings) {
    boolean repeatable = architecture.allowsSampling() && chip.partsAllowSampling();
    boolean samples =
        settings.shortCuts()
            && settings.mode() != Mode.DETAILED
            && settings.scheduleSeed() == 0
            && !settings.rehearses()
            && !settings.debugging().observes()
            && repeatable
            && checks.stream().allMatch(Check::allowsSampling);
    EngineOptions options =
        new EngineOptions(
            settings.threads(),
            settings.scheduleSeed(),
            settings.instructionLimit(),
            settings.checking() == Checking.WHOLE,
            samples,
            repeatable,
            settings.cancelled());
    return new Engine(parameters, architecture, spaces, compiler, scheduler, advisors, options);
  }

  @Provides
  PtxCompiler compiler(Settings settings) {
    return new BytecodeCompiler(settings.debugging().stopsAtNan());
  }
}
