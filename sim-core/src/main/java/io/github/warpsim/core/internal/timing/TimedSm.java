package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Copies;
import io.github.warpsim.core.internal.exec.Sm;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Server;
import io.github.warpsim.core.spi.SmMemory;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs an SM in order of time. It takes each warp's legs from an {@link Execution}, and issues
 * their bundles one by one, as the hardware would order and delay them.
 */
@SuppressWarnings("NullAway.Init") // the recorder is set as each epoch starts
final class TimedSm extends Sm implements SmMemory.Completions {
  /** How much a schedule seed can delay a warp's start. */
  private static final int JITTER_CYCLES = 256;

  /**
   * Keeps time moving in a loop that ptxas has left empty, and lets others past a spinning warp.
   */
  private static final double SPIN_CYCLES = 16;

  /** The cycles in which it had a warp, their sum over its warps, and the last of them. */
  double activeCycles;

  double warpCycles;
  double lastCycle;

  private final SmSpec spec;
  private final TimedKernel kernel;
  private final SmMemory memory;
  private final Execution execution;
  private final Scheduler[] schedulers;
  private final SchedulerQueue queue;
  private final WarpGate gate;

  private final WarpTimer[] timers;
  private final int[] runningWarps;
  private final Server barrierUnit = new Server();
  private final Server warpStarter = new Server();
  private final ColdCode code;
  private final @Nullable SplittableRandom shuffle;

  private RequestRecorder recorder;
  private double now;

  private double wakeAt;
  private long epochEnd;
  private long warpsStarted;
  private int activeBlocks;
  private double activeSince;

  TimedSm(
      SmState state,
      int places,
      SmSpec spec,
      TimedKernel kernel,
      SmMemory memory,
      boolean runsAhead,
      @Nullable SplittableRandom shuffle) {
    super(state, places);
    this.spec = spec;
    this.kernel = kernel;
    this.memory = memory;
    this.shuffle = shuffle;
    int count = places * state.launch.warpsPerBlock;
    runningWarps = new int[places];
    gate = new WarpGate(spec.maxActiveWarps);
    schedulers = new Scheduler[Math.min(spec.schedulers, count)];
    Arrays.setAll(schedulers, index -> new Scheduler(index, count / schedulers.length + 1));
    timers = WarpTimer.of(count, state.launch.warpsPerBlock, schedulers, kernel.scoreboardEntries);
    queue = new SchedulerQueue(schedulers.length);
    code = new ColdCode(spec, kernel.bundles);
    execution =
        runsAhead ? new RunAhead(this, timers, this::woken) : new InStep(this, timers, this::woken);
  }

  @Override
  protected void arrive(int slot, long index, double cycle) {
    int count = state.launch.warpsPerBlock;
    runningWarps[slot] = count;
    if (lastCycle == 0 && activeBlocks == 0 && kernel.hasParameters) {
      // The first warp to read a parameter brings them all into the SM's constant cache.
      warpStarter.serve(cycle, spec.parameterMissCycles);
    }
    if (activeBlocks++ == 0) {
      activeSince = Math.max(cycle, lastCycle);
    }
    for (int warp = slot * count; warp < (slot + 1) * count; warp++) {
      double start = warpStarter.serve(cycle, spec.warpStartCycles);
      timers[warp].start(start, shuffle == null ? warpsStarted++ : shuffle.nextInt());
      admit(timers[warp], shuffle == null ? start : start + shuffle.nextInt(JITTER_CYCLES));
    }
    execution.startBlock(slot, index);
  }

  @Override
  protected void run(long endCycle) {
    recorder = (RequestRecorder) Objects.requireNonNull(state.worker.recorder);
    epochEnd = endCycle;
    memory.collect(this, recorder.counters);
    recorder.traces.readAhead(schedulers, timers, endCycle);
    while (queue.anyBefore(endCycle)) {
      takeTurn(schedulers[queue.first()]);
    }
    wakeAt = (double) endCycle;
  }

  private void takeTurn(Scheduler scheduler) {
    now = Math.max(now, scheduler.nextAt());
    WarpTimer timer = timers[WarpTimer.slotOf(scheduler.take())];
    long unselected = (long) now - (long) scheduler.readySince();
    recorder.stalls.add(Counters.LAUNCH, Stall.NOT_SELECTED, unselected);
    double ready = advance(timer);
    if (ready != Scheduler.NEVER) {
      scheduler.add(timer.rank, ready);
    }
    queue.update(scheduler);
  }

  /** Gives a warp its turn, and returns when it is ready for the next. */
  private double advance(WarpTimer timer) {
    while (timer.bundle == null) {
      double ready =
          !timer.inLeg
              ? startLeg(timer)
              : timer.passedOver >= 0 ? beginNext(timer) : finishLeg(timer);
      if (ready > now) {
        return ready;
      }
    }
    return issue(timer, timer.bundle);
  }

  private double startLeg(WarpTimer timer) {
    if (timer.exited) {
      return end(timer);
    }
    int last = timer.blockId;
    if (!execution.startLeg(timer)) {
      timer.waitingSince = now;
      if (execution.awaitsAtomic(timer)) {
        timer.waiting = WarpTimer.Waiting.FOR_ATOMIC;
      } else {
        timer.waiting = WarpTimer.Waiting.AT_BARRIER;
        admitNext();
      }
      return Scheduler.NEVER;
    }
    int id = timer.blockId;
    int header = kernel.unrolledHeader[id];
    if (header < 0 || last < 0 || kernel.unrolledHeader[last] != header) {
      timer.pass = 0;
    } else if (id == header) {
      timer.pass = timer.pass + 1 == kernel.passes[id].length ? 0 : timer.pass + 1;
    }
    timer.passedOver = last < 0 ? id : last + 1;
    timer.inLeg = true;
    return beginNext(timer);
  }

  /** Begins the leg's block, but first any guarded ones that it went round. */
  private double beginNext(WarpTimer timer) {
    while (timer.passedOver < timer.blockId && kernel.guarded[timer.passedOver]) {
      TimedBlock[] passes = kernel.passes[timer.passedOver++];
      TimedBlock block = passes[timer.pass % passes.length];
      if (!block.ops().isEmpty()) {
        return begin(timer, block, now);
      }
    }
    timer.passedOver = -1;
    return begin(timer, kernel.passes[timer.blockId][timer.pass], now);
  }

  private double begin(WarpTimer timer, TimedBlock block, double from) {
    recorder.blockRuns[block.id()]++;
    timer.block = block;
    timer.bundle = block.bundles()[0];
    return readyFrom(timer, from);
  }

  /** Runs a leg's terminator, and returns when the warp's next instruction can issue. */
  private double finishLeg(WarpTimer timer) {
    int from = timer.blockId;
    int id = kernel.lastId[from];
    long landed = timer.copies == null ? 0 : timer.copies.awaitedAt();
    if (landed > now) {
      // Pending requests are answered as the next epoch starts, so the warp looks again then.
      double until = (double) (landed == Copies.UNKNOWN ? epochEnd : landed);
      return recorder.stalls.between(id, Stall.LONG_SCOREBOARD, now, until);
    }
    boolean atBarrier = kernel.endsAtBarrier[from];
    wakeAt = atBarrier ? arriveAtBarrier() : now;
    timer.inLeg = false;
    int outcome = execution.finishLeg(timer, (long) now);
    timer.exited = (outcome & Outcome.EXITED) != 0;
    int next = Outcome.nextBlock(outcome);
    TimedBlock issued = Objects.requireNonNull(timer.block);
    double ready = now;
    if (next != Outcome.NO_BLOCK && atBarrier) {
      ready = recorder.stalls.between(id, Stall.BARRIER, ready, wakeAt);
    } else if (next != Outcome.NO_BLOCK && issued.branches()) {
      double cost =
          next == kernel.fallThrough[from] ? spec.untakenBranchCycles : spec.takenBranchCycles;
      if ((outcome & Outcome.DIVERGED) != 0) {
        // Each path issues the instruction that rejoins them.
        cost += spec.divergenceCycles;
        recorder.counters.add(id, LaunchTimer.INSTRUCTIONS, 1);
      }
      ready = recorder.stalls.between(id, Stall.BRANCH_RESOLVING, ready, ready + cost);
    }
    if ((outcome & Outcome.SPUN) != 0) {
      ready += SPIN_CYCLES;
      if (gate.holdsAny()) {
        admitNext(); // It may be waiting for a warp that is held.
      }
    }
    if (issued.onLeaving() != null && next != kernel.unrolledHeader[from]) {
      return begin(timer, issued.onLeaving(), ready);
    }
    return readyFrom(timer, ready);
  }

  /** Returns when a barrier would release its warps if this one were the last. */
  private double arriveAtBarrier() {
    double counted = barrierUnit.serve(now, spec.barrierArrivalCycles);
    return Math.max(counted, (double) memory.storesDrainAt()) + spec.barrierLatency;
  }

  private double issue(WarpTimer timer, Bundle bundle) {
    Stalls stalls = recorder.stalls;
    int id = bundle.firstId();
    double ready = timer.scheduler.issue(bundle, now);
    ready = stalls.between(id, Stall.MATH_PIPE_THROTTLE, now + bundle.cycles(), ready);
    ready = stalls.between(id, Stall.NO_INSTRUCTION, ready, code.fetchedAt(bundle, now));
    if (timer.passedOver >= 0) {
      answerEmptyRequests(timer, bundle);
    } else if (bundle.transactions().length > 0 && timer.inLeg) {
      ready = RequestSender.send(timer, bundle, memory, (long) now, ready, recorder);
    }
    Bundle[] bundles = Objects.requireNonNull(timer.block).bundles();
    int next = bundle.id() - bundles[0].id() + 1;
    timer.bundle = next < bundles.length ? bundles[next] : null;
    if (timer.sleepCycles != 0 && timer.bundle == null) {
      ready = stalls.between(id, Stall.SLEEPING, ready, ready + timer.sleepCycles);
      timer.sleepCycles = 0;
    }
    return readyFrom(timer, ready);
  }

  /** A load for no lane asks nothing of memory, but its result still takes a trip down the pipe. */
  private void answerEmptyRequests(WarpTimer timer, Bundle bundle) {
    for (Bundle.Transaction transaction : bundle.transactions()) {
      if (transaction.entry() >= 0) {
        timer.expect(transaction, (long) (now + spec.latency(Pipe.FETCH)), false);
      }
    }
  }

  /** Returns when the loads that a warp needs next are ready, or parks it if that is not known. */
  private double readyFrom(WarpTimer timer, double from) {
    int awaited = timer.awaited();
    if (awaited == 0) {
      return from;
    }
    if (timer.anyPending(awaited)) {
      timer.waiting = WarpTimer.Waiting.FOR_MEMORY;
      timer.waitingSince = from;
      return Scheduler.NEVER;
    }
    return timer.await(awaited, from, recorder.stalls);
  }

  @Override
  public void complete(int ticket, long cycle) {
    WarpTimer timer = timers[RequestSender.slotOf(ticket)];
    RequestSender.complete(timer, ticket, cycle);
    if (timer.waiting == WarpTimer.Waiting.FOR_MEMORY && !timer.anyPending(timer.awaited())) {
      wake(timer, readyFrom(timer, timer.waitingSince));
    }
  }

  /** A barrier has released the warp, or its atomic has been applied. */
  private void woken(WarpTimer timer) {
    boolean atBarrier = timer.waiting == WarpTimer.Waiting.AT_BARRIER;
    if (atBarrier || timer.waiting == WarpTimer.Waiting.FOR_ATOMIC) {
      Stall reason = atBarrier ? Stall.BARRIER : Stall.LONG_SCOREBOARD;
      double ready =
          recorder.stalls.between(kernel.lastId[timer.blockId], reason, timer.waitingSince, wakeAt);
      if (atBarrier) {
        admit(timer, ready);
      } else {
        wake(timer, ready);
      }
    }
  }

  /** Wakes a warp that starts or leaves a barrier, unless too many are running. */
  private void admit(WarpTimer timer, double cycle) {
    if (gate.enter(timer)) {
      wake(timer, cycle);
    } else {
      timer.waiting = WarpTimer.Waiting.NO;
      timer.waitingSince = cycle;
    }
  }

  private void admitNext() {
    WarpTimer next = gate.leave();
    if (next != null) {
      wake(next, Math.max(now, next.waitingSince));
    }
  }

  private void wake(WarpTimer timer, double cycle) {
    timer.waiting = WarpTimer.Waiting.NO;
    timer.scheduler.add(timer.rank, cycle);
    queue.update(timer.scheduler);
  }

  private double end(WarpTimer timer) {
    warpCycles += now - timer.startedAt;
    lastCycle = now;
    admitNext();
    if (--runningWarps[timer.blockSlot] == 0) {
      retire(timer.blockSlot, now);
      activeCycles += --activeBlocks == 0 ? now - activeSince : 0;
    }
    return Scheduler.NEVER;
  }
}
