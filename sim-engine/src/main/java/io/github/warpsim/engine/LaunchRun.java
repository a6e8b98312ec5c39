package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.ClusterLimits;
import io.github.warpsim.core.internal.exec.DeviceRuntime;
import io.github.warpsim.core.internal.exec.FindingLog;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.exec.Sm;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.sampling.Signs;
import io.github.warpsim.core.internal.space.Fault;
import io.github.warpsim.core.internal.timing.Expense;
import io.github.warpsim.core.internal.timing.LaunchTimer;
import io.github.warpsim.core.internal.timing.Profile;
import io.github.warpsim.core.spi.AccessWindow;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.DataCache;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A launch that the chip has accepted. It runs when it is advanced, and stops early when its
 * threads wait for something outside it, so that other launches and the host can act in the
 * meantime.
 */
public final class LaunchRun {
  private final Engine engine;

  private final Launch.Listener listener;
  private final FindingLog findings;

  private LaunchDescription info;
  private List<Check> checks;
  private @Nullable Sampler sampler;

  /** The time of a launch that is left untimed because it is known. */
  private @Nullable Passage known;

  private @Nullable Running running;
  private @Nullable LaunchResult result;
  private AccessWindow window = AccessWindow.NONE;
  private @Nullable DeviceRuntime deviceRuntime;
  private boolean rehearsal;
  private long cyclesAtLastWait;
  private long firstDependencyWait = Long.MAX_VALUE;
  private long lastTrigger = -1;

  /** Where {@link #advance} has left a launch. */
  public enum State {
    /** Every block has ended, or a fault or the user has stopped it. */
    ENDED,
    /**
     * It waits, but has got further in this call or may yet go on by itself, as after a time-out.
     */
    POLLING,
    /** No thread has gone on in this call, and none can unless something else changes memory. */
    STUCK
  }

  /** The parts that exist from the first epoch on. The timer is null in functional mode. */
  private record Running(
      LaunchState state,
      Watch watch,
      @Nullable LaunchTimer timer,
      Workers workers,
      Dispatcher dispatcher,
      EpochLoop loop) {}

  LaunchRun(
      Engine engine,
      LaunchDescription info,
      List<Check> checks,
      Launch.Listener listener,
      FindingLog findings) {
    this.checks = checks;
    this.listener = listener;
    this.engine = engine;
    this.info = info;
    this.findings = findings;
  }

  /** Returns how many times the grid fills the chip's places for blocks. */
  public double waves() {
    if (info.launch().clustered()) {
      long size = info.cluster().count();
      long resident =
          ClusterLimits.from(info.parameters()).resident(size, info.occupancy().blocks());
      return (double) info.grid().count() / (double) (size * resident);
    }
    return (double) info.grid().count() / info.occupancy().blocks() / engine.chip.smCount();
  }

  /** Sets, before it starts, how many ranges of device memory each SM adds to the footprint. */
  public void recordUpTo(long rangesPerSm) {
    info.spaces().recordUpTo(rangesPerSm);
  }

  /** Returns the footprint of a launch that has ended, once. */
  public List<Touch> takeTouches() {
    return info.spaces().takeTouches();
  }

  /** Sets, before it starts, what answers a kernel that {@link KernelInfo#callsDeviceRuntime}. */
  public void setDeviceRuntime(DeviceRuntime runtime) {
    deviceRuntime = runtime;
  }

  /** Sets, before it starts, its access policy window. */
  public void setWindow(AccessWindow value) {
    window = value;
  }

  /** Says, before it starts, that its findings will not be read. */
  public void setRehearsal() {
    rehearsal = true;
  }

  /** Lets a launch that is about to start take short cuts, if it may, and returns its sampler. */
  public Optional<Sampler> sample() {
    // Persisting lines outlast any number of launches, so no context describes the caches.
    engine.samples &= window.bytes() == 0;
    boolean allowed = engine.samples && deviceRuntime == null;
    for (Check check : checks) {
      allowed &= check.allowsSampling();
    }
    sampler = allowed ? new Sampler(engine, info) : null;
    if (sampler == null && engine.samples && info.mode().isTimed()) {
      engine.caches.launched(new Object(), info.kernel().name().hashCode(), null);
    }
    return Optional.ofNullable(sampler);
  }

  /** Tells whether the default checks would watch it, even if its time is known. */
  public boolean wouldBeChecked() {
    return !checks.isEmpty() && engine.budget(info).isFull();
  }

  /**
   * Has it executed with no timer, because its accesses and its time are known. The default checks
   * spend only a surplus on such a launch.
   */
  public void leaveUntimed(Passage passage) {
    known = passage;
    info = info.untimed();
    if (!engine.options.liftsCheckBudget() && !engine.budget(info).isFull()) {
      checks = checks.stream().filter(check -> check.always() || !check.withinBudget()).toList();
    }
  }

  /** Ends it without executing it, because its results are known, and its time if it has one. */
  public void skip(@Nullable Passage passage, long instructions) {
    known = passage;
    engine.started();
    engine.budget(info).settle(0, instructions, 0);
    endUntimed(0);
  }

  /** Runs epochs until the launch ends or waits. */
  public State advance() {
    if (running == null) {
      engine.started();
      if (sampler != null && known == null && endsLikeModel(sampler)) {
        return State.ENDED;
      }
      running = start();
    }
    State state = running.loop.run();
    if (state == State.ENDED) {
      end(running);
    } else {
      cyclesAtLastWait = running.loop.cycle();
    }
    return state;
  }

  /**
   * Ends a launch that waits in vain, as a hang.
   *
   * @param others what else waits, to be added to the finding; or empty
   */
  public void abandon(String others) {
    Running parts = Objects.requireNonNull(running);
    parts.loop.abandon(others);
    end(parts);
  }

  /** Ends a launch that waits, with no finding, because another has faulted. */
  public void kill() {
    Running parts = Objects.requireNonNull(running);
    parts.loop.kill();
    end(parts);
  }

  /** Returns the outcome of a launch that has ended. */
  public LaunchResult result() {
    return Objects.requireNonNull(result);
  }

  /** Returns how long it had run when it last waited, or 0 if it never did. */
  public double nanosAtLastWait() {
    return engine.chip.nanos((double) cyclesAtLastWait);
  }

  /**
   * Returns how long it ran before it first waited for the launch before it; very long if it never
   * did.
   */
  public double nanosAtDependencyWait() {
    return engine.chip.nanos((double) firstDependencyWait);
  }

  /**
   * Returns how long it ran before it let dependent launches start; infinity if it did so only by
   * ending.
   */
  public double nanosAtTrigger() {
    return lastTrigger < 0 ? Double.POSITIVE_INFINITY : engine.chip.nanos((double) lastTrigger);
  }

  private Running start() {
    LaunchState state = engine.newState(info);
    state.deviceRuntime = deviceRuntime;
    Watch watch = watch(state, findings);
    LaunchTimer timer = info.mode().isTimed() ? engine.startTimer(info, state, true) : null;
    if (timer != null && window.bytes() > 0) {
      timer.hierarchy().useWindow(window, engine.limits.persistingBytes);
    }
    Workers workers = new Workers(engine.team, state, () -> newWorker(timer));
    Dispatcher dispatcher = newDispatcher(index -> newSm(index, state, timer));
    EpochLoop loop =
        new EpochLoop(
            state,
            watch,
            engine.options,
            listener,
            dispatcher,
            workers,
            timer == null ? null : timer.hierarchy(),
            findings);
    if (sampler != null && timer != null) {
      loop.sampler = new WaveSampler(engine, info, state, timer, dispatcher, workers, listener);
    }
    return new Running(state, watch, timer, workers, dispatcher, loop);
  }

  private Watch watch(LaunchState state, FindingLog log) {
    return new Watch(
        state, info, checks, engine.budget(info), engine.options.liftsCheckBudget(), log);
  }

  /** Makes a trial of the whole launch, if it has a model, and returns whether that stands. */
  private boolean endsLikeModel(Sampler own) {
    Series.Model model = own.model();
    if (model == null) {
      return false;
    }
    LaunchState state = engine.newState(info);
    FindingLog found = new FindingLog();
    Watch watch = watch(state, found);
    LaunchTimer timer = engine.startTimer(info, state, false);
    Worker total = newWorker(timer);
    Trial trial = new Trial(engine, info, state, watch, timer.gauge());
    long most =
        Math.min(
            engine.options.instructionLimit(), model.instructions() + model.instructions() / 8);
    Optional<Signs> signs = trial.run(0, info.grid().count(), most, model::fits, total, listener);
    long checked = watch.end(trial.instructions());
    found.all().forEach(findings);
    own.tried(signs.isPresent());
    if (signs.isEmpty()) {
      // The checks would only find the same again.
      checks = found.all().isEmpty() ? checks : List.of();
      engine.ended(timer, 0);
      return false;
    }
    info.spaces().warnings().forEach(findings);
    own.ran(List.of(total));
    double scale = (double) signs.get().work() / (double) model.signs().work();
    timer.gauge().extrapolated.add(model.expense(), scale);
    timer.count();
    Results results = new Results(info, List.of(total), findings);
    endTimed(
        timer,
        List.of(total),
        results,
        timer.finishLike(model.profile(), scale, results.counters()),
        true,
        0);
    result = results.build(null, checked, 0);
    return true;
  }

  private void end(Running parts) {
    LaunchState state = parts.state;
    LaunchTimer timer = parts.timer;
    Fault fault = parts.loop.fault();
    state.printed.flush(info.instructions(), listener::printed, findings);
    long checked = parts.watch.end(parts.loop.instructions());
    for (Sm sm : parts.dispatcher.used()) {
      sm.state.findings.all().forEach(findings);
      firstDependencyWait = Math.min(firstDependencyWait, sm.state.firstDependencyWait);
      lastTrigger = Math.max(lastTrigger, sm.state.lastTrigger);
    }
    info.spaces().warnings().forEach(findings);
    if (deviceRuntime != null) {
      deviceRuntime.launchEnded(findings);
    }
    if (sampler != null) {
      sampler.ran(parts.workers.all());
    }
    if (timer == null) {
      endUntimed(parts.loop.cycle());
      result =
          known != null && fault == null
              ? LaunchResult.ofFindings(checked, info.occupancy(), List.copyOf(findings.all()))
              : new Results(info, parts.workers.all(), findings).build(fault, checked, 0);
    } else {
      result = timedResult(parts, timer, checked);
    }
    running = null;
  }

  private LaunchResult timedResult(Running parts, LaunchTimer timer, long checked) {
    Fault fault = parts.loop.fault();
    long instructions = parts.loop.instructions();
    WaveSampler waves = parts.loop.sampler;
    double timedShare = waves == null ? 1 : waves.end(instructions);
    Sampler own = sampler;
    boolean isModel = own != null && fault == null && own.wantsModel(instructions);
    Signs signs = own == null ? null : timer.gauge().endLaunch();
    Expense expense =
        isModel ? timer.expense(parts.loop.cycle()).add(timer.gauge().extrapolated, 1) : null;
    timer.count();
    Results results = new Results(info, parts.workers.all(), findings);
    Profile profile =
        timer.finish(results.counters(), pace().blockCycles() * (double) info.grid().count());
    if (own != null && signs != null && expense != null) {
      own.measured(new Series.Model(profile, signs, expense, instructions));
    }
    endTimed(timer, parts.workers.all(), results, profile, fault == null, timedShare);
    return results.build(fault, checked, timedShare);
  }

  private void endTimed(
      LaunchTimer timer,
      List<Worker> workers,
      Results results,
      Profile profile,
      boolean advises,
      double timedShare) {
    // While it waited, others may have changed what it read.
    boolean repeatable = engine.options.retimes() && cyclesAtLastWait == 0 && deviceRuntime == null;
    results.addTiming(
        profile,
        engine.architecture.metrics(),
        advises && !rehearsal ? engine.advisors : List.of(),
        repeatable
            ? new Retiming(engine, info, profile, results.warpInstructions(), workers)
            : Profile.Retimer.NONE);
    engine.retimings.earn(results.warpInstructions());
    long cycles = (long) engine.chip.cycles(profile.nanos());
    engine.ended(timer, cycles);
    if (sampler != null) {
      sampler.ended(
          new Passage(cycles, timer.gauge().sweep(), firstDependencyWait, lastTrigger), timedShare);
    }
  }

  /**
   * Moves the device past a launch with no timer, which took so many cycles unless its time is
   * known.
   */
  private void endUntimed(long cycles) {
    engine.ended(null, known == null ? cycles : known.cycles());
    if (known != null && sampler != null) {
      firstDependencyWait = known.firstDependencyWait();
      lastTrigger = known.lastTrigger();
      sampler.ended(known, 0);
    }
  }

  private Dispatcher newDispatcher(IntFunction<Sm> factory) {
    if (!info.launch().clustered()) {
      // Unless they are shuffled, a few blocks go to the first SMs.
      long sms =
          Math.min(
              engine.chip.smCount(),
              engine.options.scheduleSeed() == 0 ? info.grid().count() : Long.MAX_VALUE);
      BlockDispatcher blocks =
          new BlockDispatcher(info.grid().count(), (int) sms, pace(), factory, shuffle(-1));
      return sampler == null || info.mode().isTimed()
          ? blocks
          : blocks.keepingNeighbours(info.occupancy());
    }
    double clusterCycles =
        info.mode().isTimed() ? info.parameters().cycles("cluster.launchCycles") : 0;
    return new ClusterDispatcher(
        info.grid(),
        info.cluster(),
        ClusterLimits.from(info.parameters()).gpcs(),
        places(),
        pace(),
        clusterCycles,
        factory,
        shuffle(-1));
  }

  /** Returns how many blocks an SM holds. */
  private int places() {
    int most =
        info.launch().clustered()
            ? ClusterLimits.from(info.parameters()).blocksPerSm()
            : Integer.MAX_VALUE;
    return (int) Math.min(Math.min(most, info.occupancy().blocks()), info.grid().count());
  }

  private Dispatcher.Pace pace() {
    return info.mode().isTimed()
        ? Dispatcher.Pace.from(info.parameters())
        : Dispatcher.Pace.INSTANT;
  }

  private Worker newWorker(@Nullable LaunchTimer timer) {
    Worker worker = new Worker(info.code());
    if (timer != null) {
      worker.recorder = timer.newRecorder(worker.counters, sampler != null);
    }
    return worker;
  }

  private Sm newSm(int index, LaunchState state, @Nullable LaunchTimer timer) {
    DataCache cache = engine.architecture.newDataCache(info, index).orElse(null);
    SmState sm = new SmState(state, index, info.spaces().newSm(), cache);
    int places = places();
    return timer == null
        ? new FunctionalSm(sm, places, shuffle(index))
        : timer.newSm(sm, places, shuffle(index));
  }

  /** Returns a stream of its own for each user of the schedule's seed, or null if there is none. */
  private @Nullable SplittableRandom shuffle(int user) {
    long seed = engine.options.scheduleSeed();
    return seed == 0 ? null : new SplittableRandom(new SplittableRandom(seed).nextLong() + user);
  }
}
