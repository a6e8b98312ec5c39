package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.FindingLog;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.internal.sampling.Obstacles;
import io.github.warpsim.core.internal.sampling.Signs;
import io.github.warpsim.core.internal.timing.Gauge;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Executes some of a launch's blocks at functional speed, and counts their instructions and
 * requests. If they turn out unlike those that were timed, or fault, all that they did is taken
 * back, and they can be timed after all.
 */
final class Trial {
  /** The most memory for taking a trial back. */
  private static final long MOST_UNDO_BYTES = 512 << 20;

  private final Engine engine;
  private final LaunchDescription info;
  private final LaunchState state;
  private final Watch watch;
  private final Gauge gauge;
  private final Obstacles obstacles;
  private final Dispatcher dispatcher;
  private @Nullable EpochLoop loop;

  /** After a run that is taken back, an instance must not be used again. */
  Trial(Engine engine, LaunchDescription info, LaunchState state, Watch watch, Gauge gauge) {
    this.engine = engine;
    this.info = info;
    this.state = state;
    this.watch = watch;
    this.gauge = gauge;
    obstacles = engine.precedents(info).obstacles;
    int places = (int) Math.min(info.occupancy().blocks(), info.grid().count());
    dispatcher =
        new BlockDispatcher(
                0,
                engine.chip.smCount(),
                Dispatcher.Pace.INSTANT,
                index ->
                    new FunctionalSm(
                        new SmState(state, index, info.spaces().newSm(), null), places, null),
                null)
            .keepingNeighbours(info.occupancy());
  }

  /**
   * Runs a range of blocks, and returns their signs if the trial stands.
   *
   * @param most the warp instructions after which it is given up
   * @param total takes the counts of a trial that stands
   */
  Optional<Signs> run(
      long first,
      long blocks,
      long most,
      Predicate<Signs> test,
      Worker total,
      Launch.Listener listener) {
    dispatcher.assign(first, first + blocks);
    Workers workers = new Workers(engine.team, state, this::newWorker);
    EngineOptions options =
        engine.options.stoppingWhen(
            () -> instructions() > most || info.spaces().trialBytes() > MOST_UNDO_BYTES);
    EpochLoop epochs =
        new EpochLoop(state, watch, options, listener, dispatcher, workers, null, new FindingLog());
    loop = epochs;
    Optional<Signs> signs = Optional.empty();
    info.spaces().beginTrial();
    try {
      if (epochs.run() == LaunchRun.State.ENDED
          && epochs.fault() == null
          && instructions() <= most
          && dispatcher.used().stream().allMatch(sm -> sm.state.findings.all().isEmpty())) {
        signs = gauge.accept(workers.all(), test);
      }
    } finally {
      info.spaces().endTrial(signs.isPresent());
    }
    if (signs.isPresent()) {
      workers.all().forEach(total::addRuns);
    }
    return signs;
  }

  /** Returns the warp instructions of the latest run. */
  long instructions() {
    return loop == null ? 0 : loop.instructions();
  }

  private Worker newWorker() {
    Worker worker = new Worker(info.code());
    worker.recorder = gauge.newUntimedRecorder(worker.counters, obstacles);
    return worker;
  }
}
