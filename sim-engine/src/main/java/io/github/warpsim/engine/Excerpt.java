package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.FindingLog;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.exec.Sm;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.internal.timing.LaunchTimer;
import io.github.warpsim.core.internal.timing.Profile;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Relief;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The first blocks of a launch that has ended, on some of the SMs that it used. Each of those has
 * the work that it had in the launch, or at least a few waves of it.
 *
 * @param instructions about how many warp instructions the blocks execute
 */
record Excerpt(Engine engine, LaunchDescription info, int sms, long blocks, long instructions) {
  /** The size aimed for, in warp instructions. */
  private static final long WANTED_INSTRUCTIONS = 60_000;

  private static final int FEWEST_SMS = 2;
  private static final int FEWEST_WAVES = 3;

  /** The profile of one run, and the warp instructions that it executed. */
  record Run(Profile profile, long instructions) {}

  /** Chooses the excerpt of a launch of so many warp instructions. */
  static Excerpt of(Engine engine, LaunchDescription info, long instructions) {
    long grid = info.grid().count();
    int used = smsUsed(engine, info);
    double share = (double) WANTED_INSTRUCTIONS / (double) instructions;
    int sms = (int) Math.min(used, Math.max(FEWEST_SMS, Math.round(used * share)));
    double enough =
        Math.max((double) FEWEST_WAVES * sms * info.occupancy().blocks(), share * (double) grid);
    long blocks = (long) Math.ceil(Math.min(enough, (double) grid * sms / used));
    return new Excerpt(
        engine,
        info,
        sms,
        blocks,
        (long) ((double) instructions * (double) blocks / (double) grid));
  }

  private static int smsUsed(Engine engine, LaunchDescription info) {
    return (int) Math.min(engine.chip.smCount(), info.grid().count());
  }

  /** Returns the share of the launch's SMs that it has. */
  double smShare() {
    return (double) sms / smsUsed(engine, info);
  }

  boolean isWholeLaunch() {
    return blocks == info.grid().count();
  }

  /**
   * Times it on a hierarchy that is not the device's, and takes back its stores.
   *
   * @param most the warp instructions after which it is given up
   */
  Optional<Run> run(MemoryHierarchy hierarchy, Map<Integer, Relief> reliefs, long most) {
    LaunchState state = engine.newState(info);
    LaunchTimer timer = engine.newTimer(info, state, hierarchy, reliefs);
    Workers workers = new Workers(engine.team, state, () -> newWorker(timer));
    Dispatcher.Pace chip = Dispatcher.Pace.from(info.parameters());
    Dispatcher.Pace pace =
        new Dispatcher.Pace(
            chip.blockCycles() / smShare(), chip.relaunchCycles(), chip.firstCycles());
    Dispatcher dispatcher =
        new BlockDispatcher(blocks, sms, pace, index -> newSm(index, state, timer), null);
    EpochLoop loop =
        new EpochLoop(
            state,
            new Watch(state, info, List.of(), new CheckBudget(), false, new FindingLog()),
            engine.options.limitedTo(most),
            Launch.Listener.DEAF,
            dispatcher,
            workers,
            hierarchy,
            new FindingLog());
    boolean completed;
    info.spaces().beginTrial();
    try {
      completed = loop.run() == LaunchRun.State.ENDED && loop.fault() == null;
    } finally {
      info.spaces().endTrial(false);
    }
    timer.count();
    Counters counters = new Counters(info.instructions().size());
    workers.all().forEach(worker -> counters.addAll(worker.counters));
    Profile profile = timer.finish(counters, 0);
    return completed ? Optional.of(new Run(profile, loop.instructions())) : Optional.empty();
  }

  private Worker newWorker(LaunchTimer timer) {
    Worker worker = new Worker(info.code());
    worker.recorder = timer.newRecorder(worker.counters, false);
    return worker;
  }

  /** The SMs are spread over the chip, because neighbours share a port. */
  private Sm newSm(int index, LaunchState state, LaunchTimer timer) {
    int place = index * smsUsed(engine, info) / sms;
    SmState sm = new SmState(state, place, info.spaces().newRepeatingSm(), null);
    return timer.newSm(sm, (int) Math.min(info.occupancy().blocks(), blocks), null);
  }
}
