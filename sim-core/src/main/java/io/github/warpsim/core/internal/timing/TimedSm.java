package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Barriers;
import io.github.warpsim.core.internal.exec.Block;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.Copies;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.RequestTrace;
import io.github.warpsim.core.internal.exec.Sm;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.exec.Warp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Server;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.ptx.StateSpace;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs an SM in order of time.
 *
 * <p>A warp executes the body of a block at once, which moves its data and records its requests.
 * The block's bundles are then issued one by one, as the hardware would order and delay them, and
 * only then does the block's terminator run. So values are computed a little early, while barriers,
 * exits and the caches see everything at its time.
 */
final class TimedSm extends Sm implements SmMemory.Completions {
  /** How much a schedule seed can delay a warp's start. */
  private static final int JITTER_CYCLES = 256;

  /**
   * Keeps time moving in a loop that ptxas has left empty, and lets others past a spinning warp.
   */
  private static final double SPIN_CYCLES = 16;

  /** A warp's tickets are its scoreboard entries, and then its groups of asynchronous copies. */
  private static final int TICKETS = Scoreboard.ENTRIES + Copies.TIMED_GROUPS;

  final Scheduler[] schedulers;

  /** The cycles in which it had a warp, their sum over its warps, and the last of them. */
  double activeCycles;

  double warpCycles;
  double lastCycle;

  private final SmSpec spec;
  private final TimedKernel kernel;
  private final SmMemory memory;
  private final SchedulerQueue queue;
  private final WarpGate gate;
  private final WarpTimer[] timers;
  private final int[] runningWarps;
  private final Server barrierUnit = new Server();
  private final Server warpStarter = new Server();
  private final ColdCode code;
  private final @Nullable SplittableRandom shuffle;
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
      @Nullable SplittableRandom shuffle) {
    super(state, places);
    this.spec = spec;
    this.kernel = kernel;
    this.memory = memory;
    this.shuffle = shuffle;
    timers = new WarpTimer[places * state.launch.warpsPerBlock];
    runningWarps = new int[places];
    gate = new WarpGate(spec.maxActiveWarps);
    schedulers = new Scheduler[Math.min(spec.schedulers, timers.length)];
    Arrays.setAll(schedulers, index -> new Scheduler(index, timers.length / schedulers.length + 1));
    queue = new SchedulerQueue(schedulers);
    code = new ColdCode(spec, kernel.bundles);
    state.onWake(this::woken);
  }

  @Override
  protected void started(Block block, double cycle) {
    runningWarps[block.slot()] = block.warps.length;
    if (lastCycle == 0 && activeBlocks == 0 && kernel.hasParameters) {
      // The first warp to read a parameter brings them all into the SM's constant cache.
      warpStarter.serve(cycle, spec.parameterMissCycles);
    }
    if (activeBlocks++ == 0) {
      activeSince = Math.max(cycle, lastCycle);
    }
    for (Warp warp : block.warps) {
      if (timers[warp.slot()] == null) {
        timers[warp.slot()] =
            schedulers[warp.slot() % schedulers.length].add(warp, kernel.scoreboardEntries);
      }
      WarpTimer timer = timers[warp.slot()];
      double start = warpStarter.serve(cycle, spec.warpStartCycles);
      timer.start(start);
      timer.scheduler.setAge(timer, shuffle == null ? warpsStarted++ : shuffle.nextLong());
      admit(timer, shuffle == null ? start : start + shuffle.nextInt(JITTER_CYCLES));
    }
  }

  @Override
  protected void run(long endCycle) {
    Counters counters = state.worker.counters;
    epochEnd = endCycle;
    memory.collect(this, counters);
    for (Scheduler scheduler = queue.first();
        scheduler.nextAt() < endCycle;
        scheduler = queue.first()) {
      double cycle = scheduler.nextAt();
      now = cycle > now ? cycle : now;
      WarpTimer timer = scheduler.chosen();
      long unselected = (long) now - (long) scheduler.chosenReadyAt();
      counters.add(Counters.LAUNCH, Stall.NOT_SELECTED.metric, unselected);

      scheduler.requeue(timer, advance(timer, counters));
      queue.update(scheduler);
    }
    wakeAt = (double) endCycle;
  }

  /** Gives a warp its turn, and returns when it is ready for the next. */
  private double advance(WarpTimer timer, Counters counters) {
    while (timer.block == null) {
      double ready =
          timer.path == null
              ? startBlock(timer)
              : timer.passedOver >= 0 ? beginNext(timer) : finishBlock(timer, timer.path, counters);
      if (ready > now) {
        return ready;
      }
    }
    return issue(timer, timer.block, counters);
  }

  private double startBlock(WarpTimer timer) {
    Warp warp = timer.warp;
    if (warp.liveLanes() == 0) {
      return end(timer);
    }
    Path path = warp.runBody();
    if (path == null) {
      timer.waiting = WarpTimer.Waiting.FOR_OTHER_WARPS;
      timer.waitingSince = now;
      if (isAtBarrier(timer)) {
        admitNext();
      }
      return Scheduler.NEVER;
    }
    TimedBlock[] passes = kernel.passes[path.block.id];
    int header = kernel.unrolledHeader[path.block.id];
    if (header < 0 || timer.lastBlockId < 0 || kernel.unrolledHeader[timer.lastBlockId] != header) {
      timer.pass = 0;
    } else if (path.block.id == header) {
      timer.pass = (timer.pass + 1) % passes.length;
    }
    timer.passedOver = timer.lastBlockId < 0 ? path.block.id : timer.lastBlockId + 1;
    timer.lastBlockId = path.block.id;
    timer.path = path;
    timer.lanes = path.mask;
    return beginNext(timer);
  }

  /** Begins the path's block, but first any guarded ones that it went round. */
  private double beginNext(WarpTimer timer) {
    while (timer.passedOver < timer.lastBlockId && kernel.guarded[timer.passedOver]) {
      TimedBlock[] passes = kernel.passes[timer.passedOver++];
      TimedBlock block = passes[timer.pass % passes.length];
      if (!block.ops().isEmpty()) {
        return begin(timer, block, now);
      }
    }
    timer.passedOver = -1;
    return begin(timer, kernel.passes[timer.lastBlockId][timer.pass], now);
  }

  private double begin(WarpTimer timer, TimedBlock block, double from) {
    recorder().blockRuns[block.id()]++;
    timer.block = block;
    timer.lastIssued = block;
    timer.bundle = 0;
    return readyFrom(timer, from);
  }

  /** Runs a block's terminator, and returns when the warp's next instruction can issue. */
  private double finishBlock(WarpTimer timer, Path path, Counters counters) {
    Warp warp = timer.warp;
    Copies copies = warp.copiesIfAny();
    long landed = copies == null ? 0 : copies.awaitedAt();
    if (landed > now) {
      // Pending requests are answered as the next epoch starts, so the warp looks again then.
      double until = (double) (landed == Copies.UNKNOWN ? epochEnd : landed);
      return stall(path.block.lastId(), Stall.LONG_SCOREBOARD, now, until, counters);
    }
    CodeBlock from = path.block;
    TimedBlock issued = Objects.requireNonNull(timer.lastIssued);
    int paths = warp.paths.count();
    boolean atBarrier = from.terminator instanceof Barriers.Arrival;
    wakeAt =
        atBarrier
            ? Math.max(
                    barrierUnit.serve(now, spec.barrierArrivalCycles),
                    (double) memory.storesDrainAt())
                + spec.barrierLatency
            : now;
    state.cycle = (long) now;
    timer.path = null;
    warp.finishBlock(path);
    Path next = warp.current();
    double ready = now;
    if (next != null && atBarrier) {
      ready = stall(from.lastId(), Stall.BARRIER, ready, wakeAt, counters);
    } else if (next != null && issued.branches()) {
      double cost =
          next.block.id == kernel.fallThrough[from.id]
              ? spec.untakenBranchCycles
              : spec.takenBranchCycles;
      if (warp.paths.count() > paths) {
        // Each path issues the instruction that rejoins them.
        cost += spec.divergenceCycles;
        counters.add(from.lastId(), LaunchTimer.INSTRUCTIONS, 1);
      }
      ready = stall(from.lastId(), Stall.BRANCH_RESOLVING, ready, ready + cost, counters);
    }
    if (path.spin.spinning() && path.block.id <= from.id) {
      ready += SPIN_CYCLES;
      if (gate.holdsAny()) {
        admitNext(); // It may be waiting for a warp that is held.
      }
    }
    if (issued.onLeaving() != null
        && (next == null || next.block.id != kernel.unrolledHeader[from.id])) {
      return begin(timer, issued.onLeaving(), ready);
    }
    return readyFrom(timer, ready);
  }

  private double issue(WarpTimer timer, TimedBlock block, Counters counters) {
    Bundle bundle = block.bundles()[timer.bundle];
    int id = bundle.firstId();
    double ready =
        stall(
            id,
            Stall.MATH_PIPE_THROTTLE,
            now + bundle.cycles(),
            timer.scheduler.issue(bundle, now),
            counters);

    ready = stall(id, Stall.NO_INSTRUCTION, ready, code.fetchedAt(bundle, now), counters);
    if (timer.passedOver >= 0) {
      answerEmptyRequests(timer, bundle);
    } else if (bundle.transactions().length > 0) {
      ready = transact(timer, bundle, ready, counters);
    }
    if (++timer.bundle == block.bundles().length) {
      timer.block = null;
      ready = stall(id, Stall.SLEEPING, ready, ready + timer.warp.stallCycles, counters);
      timer.warp.stallCycles = 0;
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

  /** Sends a bundle's requests, and returns when the queue has taken them, or {@code ready}. */
  private double transact(WarpTimer timer, Bundle bundle, double ready, Counters counters) {
    RequestRecorder recorder = recorder();
    Path path = timer.path;
    if (path == null) {
      return ready;
    }
    Request request = recorder.request();
    for (Bundle.Transaction transaction : bundle.transactions()) {
      if (transaction.kind() != OpClass.MEMORY) {
        send(timer, transaction, recorder.synthesise(path, timer.lanes, transaction), counters);
        continue;
      }
      RequestTrace trace = path.trace;
      for (int at = trace.first(transaction.slot()), end = trace.end(transaction.slot());
          at < end; ) {
        at = trace.read(at, kernel.sites, request);
        send(timer, transaction, request, counters);
      }
    }
    Stall reason = isOffChip(request) ? Stall.LG_THROTTLE : Stall.MIO_THROTTLE;
    return stall(
        bundle.transactions()[0].id(), reason, ready, (double) memory.acceptsAt(), counters);
  }

  private void send(
      WarpTimer timer, Bundle.Transaction transaction, Request request, Counters counters) {
    int entry = transaction.entry();
    if (entry < 0 && timer.warp.copiesIfAny() != null && isCopy(request)) {
      sendCopy(timer.warp, request, counters);
      return;
    }
    int ticket = entry < 0 ? -1 : timer.warp.slot() * TICKETS + entry;
    long answer = memory.issue(request, (long) now, ticket, counters);
    if (entry >= 0) {
      timer.expect(transaction, answer, isOffChip(request));
    }
  }

  private void sendCopy(Warp warp, Request request, Counters counters) {
    int group = warp.copies().sent(request.site().id());
    long answer =
        memory.issue(
            request, (long) now, warp.slot() * TICKETS + Scoreboard.ENTRIES + group, counters);
    if (answer != SmMemory.PENDING) {
      warp.copies().answered(group, answer);
    }
  }

  private static boolean isCopy(Request request) {
    return request.site().operation() == Site.Operation.LOAD
        && request.site().instruction().opcode().equals("cp");
  }

  private static boolean isOffChip(Request request) {
    return request.space() == StateSpace.GLOBAL || request.space() == StateSpace.LOCAL;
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
    return timer.await(awaited, from, state.worker.counters);
  }

  @Override
  public void complete(int ticket, long cycle) {
    WarpTimer timer = timers[ticket / TICKETS];
    int entry = ticket % TICKETS;
    if (entry >= Scoreboard.ENTRIES) {
      timer.warp.copies().answered(entry - Scoreboard.ENTRIES, cycle);
      return;
    }
    timer.complete(entry, cycle);
    if (timer.waiting == WarpTimer.Waiting.FOR_MEMORY && !timer.anyPending(timer.awaited())) {
      wake(timer, readyFrom(timer, timer.waitingSince));
    }
  }

  /** A barrier has released the warp, or its atomic has been applied. */
  private void woken(Warp warp) {
    WarpTimer timer = timers[warp.slot()];
    if (timer.waiting == WarpTimer.Waiting.FOR_OTHER_WARPS) {
      CodeBlock last = state.launch.kernel.blocks().get(timer.lastBlockId);
      boolean atBarrier = isAtBarrier(timer);
      Stall reason = atBarrier ? Stall.BARRIER : Stall.LONG_SCOREBOARD;
      double ready =
          stall(last.lastId(), reason, timer.waitingSince, wakeAt, state.worker.counters);
      if (atBarrier) {
        admit(timer, ready);
      } else {
        wake(timer, ready);
      }
    }
  }

  private boolean isAtBarrier(WarpTimer timer) {
    return state.launch.kernel.blocks().get(timer.lastBlockId).terminator
        instanceof Barriers.Arrival;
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
    timer.scheduler.wake(timer, cycle);
    queue.update(timer.scheduler);
  }

  private double end(WarpTimer timer) {
    Block block = timer.warp.block;
    warpCycles += now - timer.startedAt;
    lastCycle = now;
    admitNext();
    if (--runningWarps[block.slot()] == 0) {
      retire(block, now);
      activeCycles += --activeBlocks == 0 ? now - activeSince : 0;
    }
    return Scheduler.NEVER;
  }

  /** Returns the later of two cycles, and counts the time between as a stall of an instruction. */
  private static double stall(int id, Stall reason, double from, double until, Counters counters) {
    if (until <= from) {
      return from;
    }
    counters.add(id, reason.metric, (long) until - (long) from);
    return until;
  }

  private RequestRecorder recorder() {
    return (RequestRecorder) Objects.requireNonNull(state.worker.recorder);
  }
}
