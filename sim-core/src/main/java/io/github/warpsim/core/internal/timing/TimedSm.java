package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Copies;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Sm;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.core.spi.WarpScheduler;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs an SM in order of time, which is in {@link Ticks}. It takes each warp's block runs from an
 * {@link Execution}, and issues their bundles one by one, as the hardware would order and delay
 * them.
 */
@SuppressWarnings("NullAway.Init") // the recorder is set as each epoch starts
final class TimedSm extends Sm {
  /** How much a schedule seed can delay a warp's start. */
  private static final int JITTER_CYCLES = 256;

  /**
   * Added to each lap of a spin loop, so that time passes even if ptxas has left the loop empty,
   * and other warps can issue.
   */
  private static final long SPIN_TICKS = Ticks.of(16);

  private static final int[] NO_LEEWAY = new int[Scoreboard.ENTRIES];

  /** How long the SM has had a resident warp. */
  long activeTicks;

  /** The sum of its warps' lifetimes. */
  long warpTicks;

  /** When its latest warp ended. */
  long lastTick;

  /** The metrics that its policy has counted. */
  final Counters policyCounters = new Counters(0);

  private final SmSpec spec;
  private final TimedKernel kernel;
  private final SmMemory memory;
  private final RequestSender sender;
  private final Execution execution;
  private final WarpScheduler policy;
  private final WarpArbiter arbiter;
  private final @Nullable SmEvents events;
  private final WarpTimer[] timers;
  private final int[] runningWarps;
  private final ColdCode coldCode;
  private final Surcharges surcharges;
  private final @Nullable SplittableRandom shuffle;
  private final Consumer<WarpTimer> answered = this::answered;
  private final Consumer<WarpTimer> copied = this::copied;
  private RequestRecorder recorder;
  private long now;
  private long wakeAt;
  private long epochEnd;
  private long barrierUnitFreeAt;
  private long starterFreeAt;
  private long unselectedCycles;
  private long warpsStarted;
  private int activeBlocks;
  private long activeSince;

  TimedSm(
      SmState state,
      int places,
      SmSpec spec,
      TimedKernel kernel,
      SmMemory memory,
      WarpScheduler.Factory policies,
      @Nullable TrafficRecorder traffic,
      boolean runsAhead,
      @Nullable SplittableRandom shuffle) {
    super(state, places);
    this.spec = spec;
    this.kernel = kernel;
    this.memory = memory;
    this.shuffle = shuffle;
    int count = places * state.launch.warpsPerBlock;
    runningWarps = new int[places];
    int schedulers = Math.min(spec.schedulers, count);
    timers = WarpTimer.of(count, state.launch.warpsPerBlock, schedulers, kernel.scoreboardEntries);
    policy =
        policies.create(
            new SmContext(
                state.index, state.launch.info, schedulers, List.of(timers), policyCounters));
    arbiter = new WarpArbiter(timers, schedulers, spec.maxActiveWarps, policy);
    events = SmEvents.of(state.index, memory, policy, state.launch.timingObservers);
    coldCode = new ColdCode(spec, kernel.bundles.length);
    surcharges = new Surcharges(spec, arbiter);
    sender = new RequestSender(state, spec, memory, kernel, timers, traffic, events);
    execution =
        runsAhead ? new RunAhead(this, timers, this::woken) : new InStep(this, timers, this::woken);
  }

  @Override
  protected void arrive(int slot, long index, double cycle) {
    int count = state.launch.warpsPerBlock;
    long tick = Ticks.nearest(cycle);
    runningWarps[slot] = count;
    starterFreeAt = Math.max(starterFreeAt, tick);
    if (lastTick == 0 && activeBlocks == 0 && kernel.hasParameters) {
      // The first warp to read a parameter brings them all into the SM's constant cache.
      starterFreeAt += spec.parameterMissTicks;
    }
    if (activeBlocks++ == 0) {
      activeSince = Math.max(tick, lastTick);
    }
    for (int warp = slot * count; warp != (slot + 1) * count; warp++) {
      timers[warp].start(
          index, shuffle == null ? warpsStarted++ : shuffle.nextInt(), starterFreeAt);
      policy.started(timers[warp], Ticks.cycle(starterFreeAt));
      long jitter = shuffle == null ? 0 : Ticks.of(shuffle.nextInt(JITTER_CYCLES));
      arbiter.enter(timers[warp], starterFreeAt + jitter);
      starterFreeAt += spec.warpStartTicks;
    }
    execution.startBlock(slot, index);
  }

  @Override
  public void beginEpoch(Worker worker) {
    recorder = (RequestRecorder) Objects.requireNonNull(worker.recorder);
    super.beginEpoch(worker);
  }

  @Override
  public void run(long endCycle) {
    long epochStart = epochEnd;
    epochEnd = Ticks.of(endCycle);
    sender.collect(recorder.counters, answered);
    arbiter.reconsider(epochStart);
    endLongSleeps(Ticks.cycle(epochStart), spec.mbarrierSleepCycles);
    BulkSender bulk = sender.bulk;
    while (Math.min(arbiter.nextAt(), bulk.nextAt()) < epochEnd) {
      if (arbiter.nextAt() < bulk.nextAt()) {
        takeTurn();
      } else {
        now = Math.max(now, Math.max(epochStart, bulk.nextAt()));
        bulk.step(Ticks.cycle(now), recorder, copied);
      }
    }
    state.progressed |= bulk.isBusy();
    recorder.stalls.add(Counters.LAUNCH, Stall.NOT_SELECTED, unselectedCycles);
    unselectedCycles = 0;
    wakeAt = epochEnd;
  }

  private void takeTurn() {
    now = Math.max(now, arbiter.nextAt());
    WarpTimer timer = arbiter.take();
    unselectedCycles += Ticks.cycle(now) - Ticks.cycle(timer.readyAt);
    arbiter.schedule(timer, arbiter.holds(timer, now) ? Ticks.NEVER : advance(timer));
  }

  /** Gives a warp its turn, and returns when it is ready for the next. */
  private long advance(WarpTimer timer) {
    while (timer.bundle == WarpTimer.NO_BUNDLE) {
      long ready =
          !timer.inBlockRun
              ? startBlockRun(timer)
              : timer.passedOver >= 0 ? beginNext(timer) : finishBlockRun(timer);
      if (ready > now) {
        return ready;
      }
    }
    return issue(timer, kernel.bundles[timer.bundle]);
  }

  private long startBlockRun(WarpTimer timer) {
    long landed = awaitCopies(timer);
    if (landed > now) {
      return landed;
    }
    if (timer.exited) {
      return timer.drainsAt > now
          ? recorder.stalls.between(timer.drainingId, Stall.LG_THROTTLE, now, timer.drainsAt)
          : end(timer);
    }
    if (timer.resumesAt > now) {
      return stalled(timer, Stall.BARRIER, now, timer.resumesAt);
    }
    int last = timer.blockId;
    state.cycle = Ticks.cycle(now);
    if (!execution.startBlockRun(timer)) {
      timer.readyAt = now;
      if (execution.awaitsAtomic(timer)) {
        timer.awaitsAtomic = true;
      } else {
        timer.awaitsBarrier = true;
        arbiter.leave(timer, now);
      }
      return Ticks.NEVER;
    }
    int id = timer.blockId;
    TimedCode code = kernel.code[id];
    timer.pass = kernel.passAfter(last, timer.pass, id);
    timer.inBlockRun = true;
    if (last >= 0 && last + 1 < id) {
      timer.passedOver = last + 1;
      return beginNext(timer);
    }
    return begin(timer, code.passes[timer.pass], now);
  }

  /**
   * Begins the next code block. Predicated blocks that every lane skipped still issue, and come
   * first.
   */
  private long beginNext(WarpTimer timer) {
    while (timer.passedOver < timer.blockId && kernel.code[timer.passedOver].guarded) {
      TimedBlock[] passes = kernel.code[timer.passedOver++].passes;
      TimedBlock block = passes[timer.pass % passes.length];
      if (!block.ops().isEmpty()) {
        return begin(timer, block, now);
      }
    }
    timer.passedOver = -1;
    return begin(timer, kernel.code[timer.blockId].passes[timer.pass], now);
  }

  private long begin(WarpTimer timer, TimedBlock block, long from) {
    recorder.blockRuns[block.id()]++;
    if (timer.passedOver < 0) {
      for (TimedBlock.Hold hold : block.holds()) {
        timer.held.hold(hold, timer.trace, timer.traceStart);
      }
    }
    timer.bundle = block.firstBundle();
    timer.lastBundle = block.lastBundle();
    return awaitBundle(timer, from);
  }

  /** Runs a block run's terminator, and returns when the warp's next instruction can issue. */
  private long finishBlockRun(WarpTimer timer) {
    TimedCode code = kernel.code[timer.blockId];
    long landed = awaitCopies(timer);
    if (landed > now) {
      return landed;
    }
    wakeAt = code.endsAtBarrier ? arriveAtBarrier() : now;
    timer.inBlockRun = false;
    int outcome = execution.finishBlockRun(timer, Ticks.cycle(now));
    timer.exited = (outcome & Outcome.EXITED) != 0;
    TimedBlock issued = code.passes[timer.pass];
    long ready = leave(code, issued, outcome);
    if (issued.onLeaving() != null && Outcome.nextBlock(outcome) != code.unrolledHeader) {
      return begin(timer, issued.onLeaving(), ready);
    }
    return timer.exited ? awaitAll(timer, ready) : ready;
  }

  /** Returns when the copies that a warp waits for have landed, or when it is to look again. */
  private long awaitCopies(WarpTimer timer) {
    if (timer.bulk != null) {
      sender.bulk.start(timer.bulk, Integer.MAX_VALUE, Ticks.cycle(now));
      if (timer.bulk.isWaiting()) {
        timer.awaitsBulk = true;
        timer.readyAt = now;
        return Ticks.NEVER;
      }
    }
    long landed = timer.copies == null ? 0 : timer.copies.awaitedAt();
    if (landed <= Ticks.cycle(now)) {
      return now;
    }
    // Pending requests are answered as the next epoch starts, so the warp looks again then.
    long until = landed == Copies.UNKNOWN ? epochEnd : Ticks.of(landed);
    return stalled(timer, Stall.LONG_SCOREBOARD, now, until);
  }

  /** Counts a stall at the end of the warp's latest block, and returns when it ends. */
  private long stalled(WarpTimer timer, Stall reason, long from, long until) {
    return recorder.stalls.between(
        kernel.code[Math.max(0, timer.blockId)].lastId, reason, from, until);
  }

  /** One of the warp's bulk copies is complete. */
  private void copied(WarpTimer timer) {
    if (timer.awaitsBulk && !Objects.requireNonNull(timer.bulk).isWaiting()) {
      timer.awaitsBulk = false;
      arbiter.schedule(timer, stalled(timer, Stall.LONG_SCOREBOARD, timer.readyAt, now));
    }
  }

  /** Returns when a warp has got past a block's barrier or branch. */
  private long leave(TimedCode code, TimedBlock issued, int outcome) {
    int next = Outcome.nextBlock(outcome);
    long ready = now;
    if (next != Outcome.NO_BLOCK && code.endsAtBarrier) {
      ready = recorder.stalls.between(code.lastId, Stall.BARRIER, now, wakeAt);
    } else if (next != Outcome.NO_BLOCK && issued.branches()) {
      long cost = next == code.fallThrough ? spec.untakenBranchTicks : spec.takenBranchTicks;
      if ((outcome & Outcome.DIVERGED) != 0) {
        // Each path issues the instruction that rejoins them.
        cost += spec.divergenceTicks;
        recorder.exact.add(code.lastId, LaunchTimer.INSTRUCTIONS, 1);
      }
      ready = recorder.stalls.between(code.lastId, Stall.BRANCH_RESOLVING, now, now + cost);
    }
    if ((outcome & Outcome.SPUN) != 0) {
      ready += SPIN_TICKS;
      arbiter.spun(now);
    } else if (code.polls) {
      arbiter.polled(now);
    }
    return ready;
  }

  /** Returns when a barrier would release its warps if this one were the last. */
  private long arriveAtBarrier() {
    long counted = Math.max(now, barrierUnitFreeAt);
    barrierUnitFreeAt = counted + spec.barrierArrivalTicks;
    return Math.max(counted, Ticks.of(memory.storesDrainAt())) + spec.barrierTicks;
  }

  private long issue(WarpTimer timer, Bundle bundle) {
    Stalls stalls = recorder.stalls;
    int id = bundle.firstId();
    long ready = arbiter.issue(timer, bundle, now);
    if (events != null) {
      events.issued(timer, bundle, Ticks.cycle(now));
    }
    if (ready > now + bundle.ticks()) {
      Stall reason =
          arbiter.waitedForRequests(timer) ? sender.throttle(bundle) : Stall.MATH_PIPE_THROTTLE;
      stalls.between(id, reason, now + bundle.ticks(), ready);
    }
    ready = stalls.between(id, Stall.NO_INSTRUCTION, ready, coldCode.fetchedAt(bundle, now));
    if (bundle.transactions().length > 0) {
      ready = sender.send(timer, bundle, now, ready, recorder);
    }
    if (timer.bundle++ != timer.lastBundle) {
      return awaitBundle(timer, ready);
    }
    timer.bundle = WarpTimer.NO_BUNDLE;
    OperandCost[] costs = kernel.code[timer.blockId].operandCosts;
    if (costs.length > 0 && timer.hasRequests()) {
      ready = surcharges.charge(costs, timer, now, ready, recorder);
    }
    if (timer.sleepCycles != 0) {
      ready = stalls.between(id, Stall.SLEEPING, ready, ready + Ticks.of(timer.sleepCycles));
      timer.sleepCycles = 0;
    }
    return timer.exited ? awaitAll(timer, ready) : ready;
  }

  private long awaitBundle(WarpTimer timer, long from) {
    Bundle next = kernel.bundles[timer.bundle];
    return next.awaits() == 0 ? from : await(timer, next.awaits(), next.leeway(), from);
  }

  /** A warp that has exited keeps its place until all its loads are back. */
  private long awaitAll(WarpTimer timer, long from) {
    return await(timer, timer.allEntries(), NO_LEEWAY, from);
  }

  /**
   * Returns when the given scoreboard entries are ready, or parks the warp if one is still pending.
   */
  private long await(WarpTimer timer, int entries, int[] leeway, long from) {
    if ((entries & timer.pendingEntries) != 0) {
      timer.awaitsMemory = true;
      timer.readyAt = from;
      return Ticks.NEVER;
    }
    return timer.await(entries, leeway, from, kernel, recorder.stalls);
  }

  /** The warp's pending requests have been answered. */
  private void answered(WarpTimer timer) {
    if (timer.awaitsMemory) {
      timer.awaitsMemory = false;
      boolean ends = timer.bundle == WarpTimer.NO_BUNDLE;
      arbiter.schedule(
          timer, ends ? awaitAll(timer, timer.readyAt) : awaitBundle(timer, timer.readyAt));
    }
  }

  /** A barrier has released the warp, its mbarrier's phase has ended, or its atomic is applied. */
  private void woken(WarpTimer timer) {
    if (timer.awaitsBarrier) {
      timer.awaitsBarrier = false;
      Path path = timer.path;
      if (path != null && path.warp.leavesMbarrier) {
        long resumes = Ticks.of(path.warp.resumesAt);
        arbiter.enter(timer, stalled(timer, Stall.LONG_SCOREBOARD, timer.readyAt, resumes));
      } else {
        long resumes = timer.resumesAt > timer.readyAt ? timer.resumesAt : wakeAt;
        arbiter.enter(timer, stalled(timer, Stall.BARRIER, timer.readyAt, resumes));
      }
    } else if (timer.awaitsAtomic) {
      timer.awaitsAtomic = false;
      arbiter.schedule(timer, stalled(timer, Stall.LONG_SCOREBOARD, timer.readyAt, wakeAt));
    }
  }

  private long end(WarpTimer timer) {
    warpTicks += now - timer.startedAt;
    lastTick = now;
    policy.ended(timer, Ticks.cycle(now));
    arbiter.leave(timer, now);
    if (--runningWarps[timer.blockSlot] == 0) {
      retire(timer.blockSlot, Ticks.cycles(now));
      activeTicks += --activeBlocks == 0 ? now - activeSince : 0;
    }
    return Ticks.NEVER;
  }
}
