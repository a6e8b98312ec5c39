package io.github.warpsim.device.launch;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.exec.DeviceRuntime;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.space.Fault;
import io.github.warpsim.core.spi.AccessWindow;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.module.DeviceKernel;
import io.github.warpsim.device.order.CallSite;
import io.github.warpsim.device.queue.Command;
import io.github.warpsim.device.queue.Cost;
import io.github.warpsim.device.queue.Footprint;
import io.github.warpsim.device.queue.Handover;
import io.github.warpsim.device.reuse.Repetition;
import io.github.warpsim.engine.Launch;
import io.github.warpsim.engine.LaunchResult;
import io.github.warpsim.engine.LaunchRun;
import io.github.warpsim.files.text.Names;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One launch on its way from a queue through the engine to the journal. */
public class LaunchCommand implements Command {
  private final Launcher launcher;
  private final DeviceKernel kernel;
  private final Launch launch;
  private final double waves;
  private final CallSite site;

  private Runnable onStart = () -> {};
  private Consumer<LaunchReport> onEnd = ended -> {};
  private @Nullable LaunchRun run;
  private boolean started;
  private @Nullable Repetition repetition;
  private boolean early;
  private AccessWindow window = AccessWindow.NONE;
  private Footprint footprint = Footprint.NONE;
  private Cost cost = Cost.NONE;
  private @Nullable LaunchReport report;

  LaunchCommand(Launcher launcher, DeviceKernel kernel, Launch launch, List<Check> checks) {
    this.launcher = launcher;
    this.kernel = kernel;
    this.launch = launch;
    site = launcher.order.callSite();
    run = launcher.accept(launch, checks, listener(launcher.settings.output()));
    waves = run.waves();
  }

  /** Sets, before it starts, what answers its threads' calls of the device runtime. */
  void setDeviceRuntime(DeviceRuntime runtime) {
    Objects.requireNonNull(run).setDeviceRuntime(runtime);
  }

  /** Gives it an access policy window. */
  public void setWindow(AccessWindow value) {
    window = value;
    Objects.requireNonNull(run).setWindow(value);
  }

  /** Makes it a programmatic dependent launch. */
  public void startEarly() {
    early = true;
  }

  /** Sets what is done just before its first block starts. */
  public void onStart(Runnable action) {
    onStart = action;
  }

  /** Sets who gets its report when it has ended. */
  public void onEnd(Consumer<LaunchReport> action) {
    onEnd = action;
  }

  /**
   * Returns its report, unless it has not ended, or was dropped after an earlier launch's fault.
   */
  public Optional<LaunchReport> report() {
    return Optional.ofNullable(report);
  }

  @Override
  public String name() {
    return "kernel " + Names.quote(kernel.name());
  }

  @Override
  public double waves() {
    return waves;
  }

  @Override
  public boolean startsEarly() {
    return early;
  }

  @Override
  public Footprint takeFootprint() {
    Footprint taken = footprint;
    footprint = Footprint.NONE;
    return taken;
  }

  @Override
  public Cost cost() {
    return cost;
  }

  @Override
  public Progress advance() {
    boolean first = !started;
    if (first) {
      started = true;
      onStart.run();
      Objects.requireNonNull(run).recordUpTo(launcher.order.rangesPerSm());
      if (launch.mode().isTimed()
          && launcher.settings.rehearses()
          && !kernel.info().callsDeviceRuntime()) {
        rehearse();
      }
      repetition =
          launcher
              .repeats
              .begin(
                  Objects.requireNonNull(run),
                  launch.mode().isTimed(),
                  launcher.order.rangesPerSm())
              .orElse(null);
      Optional<Repetition.Outcome> known =
          repetition == null ? Optional.empty() : repetition.skip();
      if (known.isPresent()) {
        record(known.get());
        onEnd.accept(known.get().report());
        return Progress.DONE;
      }
      launcher.settings.progress().accept(kernel.name(), 0);
    }
    return switch (Objects.requireNonNull(run).advance()) {
      case ENDED -> end(first);
      case POLLING -> Progress.POLLING;
      case STUCK -> Progress.STUCK;
    };
  }

  @Override
  public void abandon(@Nullable String others) {
    if (!started) {
      return;
    }
    if (others == null) {
      Objects.requireNonNull(run).kill();
    } else {
      Objects.requireNonNull(run).abandon(others);
    }
    end(false);
  }

  /** Runs the launch for what it leaves in the caches, and puts the buffers back as they were. */
  private void rehearse() {
    List<Runnable> undo = new ArrayList<>(List.of(launcher.memory.heap().checkpoint()));
    launcher.memory.allocations().forEach(buffer -> undo.add(buffer.checkpoint()));
    LaunchRun rehearsal = launcher.accept(launch, List.of(), listener(text -> {}));
    rehearsal.setWindow(window);
    rehearsal.setRehearsal();
    if (rehearsal.advance() != LaunchRun.State.ENDED) {
      rehearsal.kill();
    }
    undo.forEach(Runnable::run);
  }

  /** Enters the launch in the journal, and lets go of all that it ran with. */
  private void record(Repetition.Outcome outcome) {
    LaunchRun ended = Objects.requireNonNull(run);
    run = null;
    repetition = null;
    LaunchRecorder recorder = recorder();
    footprint = recorder.footprint(outcome.touches());
    recorder.record(outcome);
    launcher.settings.progress().accept(kernel.name(), 1);
    LaunchReport recorded = outcome.report();
    report = recorded;
    double nanos = recorded.nanos().orElse(0);
    double lead = Math.min(nanos, launch.leadNanos());
    cost =
        new Cost(
            Cost.Resource.SMS,
            lead,
            nanos - lead,
            Math.max(0, nanos - lead - ended.nanosAtLastWait()),
            recorded.utilisation(),
            new Handover(
                ended.nanosAtDependencyWait(), Math.max(0, nanos - lead - ended.nanosAtTrigger())));
  }

  /** Takes whether it has ended with no other work in between. */
  private Progress end(boolean undisturbed) {
    LaunchResult result = Objects.requireNonNull(run).result();
    List<Touch> touches = run.takeTouches();
    Repetition.Outcome outcome =
        Optional.ofNullable(repetition)
            .flatMap(repeat -> repeat.known(result, touches))
            .orElseGet(() -> recorder().outcome(launch, result, touches));
    if (repetition != null && undisturbed) {
      repetition.remember(outcome);
    }
    record(outcome);
    LaunchReport recorded = outcome.report();
    Fault fault = result.fault();
    if (fault != null) {
      Finding finding = fault.finding();
      launcher.health.faulted(
          errorOf(fault.kind()),
          kernel
              .module()
              .sourceNames()
              .readable(
                  kernel.name() + " failed at " + finding.source() + ": " + finding.message()));
    }
    LaunchProfile profile = result.profile();
    if (profile != null) {
      launcher.settings.profiles().accept(recorded, profile);
    }
    onEnd.accept(recorded);
    return Progress.DONE;
  }

  private LaunchRecorder recorder() {
    return new LaunchRecorder(
        kernel, launcher.journal, new FindingContext(launcher, kernel, launch.parameters(), site));
  }

  private Launch.Listener listener(Consumer<String> output) {
    return new Launch.Listener() {
      @Override
      public void printed(String text) {
        output.accept(text);
      }

      @Override
      public void progressed(double done) {
        if (done < 1) {
          launcher.settings.progress().accept(kernel.name(), done);
        }
      }
    };
  }

  private static ErrorCode errorOf(Fault.Kind kind) {
    return switch (kind) {
      case ILLEGAL_ADDRESS -> ErrorCode.ILLEGAL_ADDRESS;
      case MISALIGNED_ADDRESS -> ErrorCode.MISALIGNED_ADDRESS;
      case ILLEGAL_INSTRUCTION -> ErrorCode.ILLEGAL_INSTRUCTION;
      case ASSERTION -> ErrorCode.ASSERT;
      case TIMEOUT -> ErrorCode.LAUNCH_TIMEOUT;
      case OTHER -> ErrorCode.LAUNCH_FAILURE;
    };
  }
}
