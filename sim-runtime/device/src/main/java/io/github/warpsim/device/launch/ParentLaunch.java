package io.github.warpsim.device.launch;

import io.github.warpsim.core.spi.Check;
import io.github.warpsim.device.module.DeviceKernel;
import io.github.warpsim.device.nested.Family;
import io.github.warpsim.device.queue.Command;
import io.github.warpsim.device.queue.Cost;
import io.github.warpsim.device.queue.Footprint;
import io.github.warpsim.engine.Launch;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A launch from the host whose threads can launch more. It ends when all their work has. */
final class ParentLaunch extends LaunchCommand {
  private final Family family;
  private Consumer<LaunchReport> onEnd = ended -> {};

  ParentLaunch(Launcher launcher, DeviceKernel kernel, Launch launch, List<Check> checks) {
    super(launcher, kernel, launch, checks);
    family =
        launcher
            .nested()
            .newFamily(
                new OwnGrid(),
                kernel.module(),
                (child, shape, arguments, runtime) -> {
                  LaunchCommand command =
                      launcher.prepare(
                          child,
                          new LaunchShape(shape.grid(), shape.block(), shape.sharedBytes()),
                          arguments,
                          Set.of(Launcher.Option.FROM_KERNEL));
                  if (child.info().callsDeviceRuntime()) {
                    command.setDeviceRuntime(runtime);
                  }
                  return command;
                });
    setDeviceRuntime(family.runtimeOfRoot());
  }

  @Override
  public void onEnd(Consumer<LaunchReport> action) {
    onEnd = action;
  }

  @Override
  public Progress advance() {
    Progress progress = family.advance();
    if (progress == Progress.DONE) {
      report().ifPresent(onEnd);
    }
    return progress;
  }

  @Override
  public void abandon(@Nullable String others) {
    family.abandon(others);
    report().ifPresent(onEnd);
  }

  @Override
  public Cost cost() {
    return family.cost();
  }

  @Override
  public Footprint takeFootprint() {
    return family.takeFootprint();
  }

  /** The launch without its children. */
  private final class OwnGrid implements Command {
    @Override
    public String name() {
      return ParentLaunch.this.name();
    }

    @Override
    public double waves() {
      return ParentLaunch.this.waves();
    }

    @Override
    public Progress advance() {
      return ParentLaunch.super.advance();
    }

    @Override
    public void abandon(@Nullable String others) {
      ParentLaunch.super.abandon(others);
    }

    @Override
    public Cost cost() {
      return ParentLaunch.super.cost();
    }

    @Override
    public Footprint takeFootprint() {
      return ParentLaunch.super.takeFootprint();
    }
  }
}
