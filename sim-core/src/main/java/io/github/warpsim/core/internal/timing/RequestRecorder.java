package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.SiteCursor;
import io.github.warpsim.core.internal.exec.Warp;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.sampling.Obstacles;
import io.github.warpsim.core.internal.sampling.ShortCut;
import io.github.warpsim.core.internal.sampling.SignTracker;
import io.github.warpsim.core.internal.space.Fault;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One host thread's share of the timing: it plans accesses, and counts what the warps issue. */
final class RequestRecorder implements Worker.Recorder {
  /** How often each timed block has been issued. */
  final long[] blockRuns;

  final Samples samples;
  final Stalls stalls;

  /** What depends on time and on the caches. */
  final Counters counters;

  /** What does not. It joins the rest when the launch ends. */
  final Counters exact;

  /** Null unless the launch's signs are watched. */
  @Nullable SignTracker signs;

  /** For blocks that are not timed: the code that they must not run. */
  @Nullable Obstacles obstacles;

  final Site[] sites;

  /** This thread's one request, which is filled for each use. */
  final Request request = new Request();

  /** Room to copy a pattern through. */
  final long[] laneOffsets = new long[WarpView.LANES];

  private final TimedKernel kernel;
  private final RequestPlanner planner;

  /** By site, or by the first site of a group. */
  private final @Nullable Repeats[] repeats;

  private final LanePattern oneLane = new LanePattern();
  private final WarpAccess spill = new WarpAccess();
  private final long[] spillOffsets = new long[WarpView.LANES];

  RequestRecorder(TimedKernel kernel, RequestPlanner planner, Counters counters) {
    this.counters = counters;
    exact = new Counters(kernel.slotOf.length);
    sites = kernel.sites;
    repeats = new Repeats[sites.length];
    stalls = new Stalls(kernel.slotOf.length);
    this.kernel = kernel;
    this.planner = planner;
    blockRuns = new long[kernel.blocks.size()];
    samples = new Samples(kernel.sites.length);
    spill.pattern = new LanePattern();
    spill.space = StateSpace.LOCAL;
    spill.bytes = Integer.BYTES;
    spill.missedLanes = -1;
  }

  @Override
  public void blockEntered(Path path) {
    path.trace.clear(kernel.code[path.block.id].traceSlots);
    if (signs != null) {
      signs.entered(path);
    }
    if (obstacles != null && obstacles.bars(path.block.id, ShortCut.EXTRAPOLATE)) {
      throw new Fault(
          Fault.Kind.OTHER,
          Finding.warning(
              "interrupted", path.block.first().source(), "this must be timed", "time it"));
    }
  }

  @Override
  public void recordShared(Path path, AccessSite[] sites, long[] distances, SiteCursor first) {
    Repeats group = repeats[sites[0].index()];
    (group == null ? addRepeats(sites, distances) : group).record(path, first.describe(path));
  }

  @Override
  public void record(Path path, AccessSite site, WarpAccess access) {
    int from = path.trace.length();
    addRequests(path, site, access);
    if (signs != null && access.space == StateSpace.GLOBAL && !access.inHostMemory) {
      signs.requested(path, site.index(), from);
    }
  }

  @Override
  public void recordCount(Path path, int instructionId, int count) {
    if (kernel.slotOf[instructionId] != TimedKernel.NO_REQUEST) {
      path.trace.setCount(kernel.slotOf[instructionId], count);
    }
  }

  @Override
  public void finishUntimed(Path path) {
    Warp warp = path.warp;
    int id = path.block.id;
    warp.pass = kernel.passAfter(warp.lastBlock, warp.pass, id);
    for (int skipped = warp.lastBlock + 1;
        skipped > 0 && skipped < id && kernel.code[skipped].guarded;
        skipped++) {
      TimedBlock[] passes = kernel.code[skipped].passes;
      TimedBlock block = passes[warp.pass % passes.length];
      blockRuns[block.id()] += block.ops().isEmpty() ? 0 : 1;
    }
    warp.lastBlock = id;
    int lanes = path.mask;
    TimedCode code = kernel.code[id];
    TimedBlock issued = code.passes[warp.pass];
    blockRuns[issued.id()]++;
    if (kernel.spills) {
      planSpills(path, lanes, issued);
    }
    for (OperandCost cost : code.operandCosts) {
      cost.count(cost.times(path.trace.words(), 0), exact);
    }
    int outcome = Outcome.finish(path);
    int next = Outcome.nextBlock(outcome);
    if ((outcome & Outcome.DIVERGED) != 0
        && next != Outcome.NO_BLOCK
        && !code.endsAtBarrier
        && issued.branches()) {
      exact.add(code.lastId, LaunchTimer.INSTRUCTIONS, 1);
    }
    if (issued.onLeaving() != null && next != code.unrolledHeader) {
      blockRuns[issued.onLeaving().id()]++;
      if (kernel.spills) {
        planSpills(path, lanes, issued.onLeaving());
      }
    }
  }

  private void planSpills(Path path, int lanes, TimedBlock block) {
    for (int bundle = block.firstBundle(); bundle <= block.lastBundle(); bundle++) {
      for (Bundle.Transaction transaction : kernel.bundles[bundle].transactions()) {
        if (transaction.kind().isSpill()) {
          planSpill(path, lanes, transaction);
        }
      }
    }
  }

  private void addRequests(Path path, AccessSite site, WarpAccess access) {
    Repeats own = repeats[site.index()];
    if (own == null) {
      own = addRepeats(new AccessSite[] {site}, new long[1]);
    }
    if (!own.aggregated) {
      own.record(path, access);
      return;
    }
    LanePattern pattern = access.pattern;
    oneLane.set(Integer.lowestOneBit(pattern.mask()), spillOffsets);
    access.pattern = oneLane;
    own.record(path, access);
    access.pattern = pattern;
  }

  /** Only some of the accesses make a request, as wide as ptxas makes it by merging the others. */
  private Repeats addRepeats(AccessSite[] group, long[] distances) {
    List<Repeats.Part> parts = new ArrayList<>();
    for (int at = 0; at < group.length; at++) {
      int id = group[at].site().id();
      MachineCode.Widened merged = kernel.widened[id];
      if (kernel.slotOf[id] != TimedKernel.NO_REQUEST) {
        long distance = distances[at] + (merged == null ? 0 : merged.offset());
        parts.add(
            new Repeats.Part(
                group[at], kernel.slotOf[id], distance, merged == null ? 0 : merged.bytes()));
      }
    }
    Repeats added = new Repeats(this, parts, kernel.aggregated[group[0].site().id()]);
    repeats[group[0].index()] = added;
    return added;
  }

  /** Fills {@link #request} for a shuffle or a spill. */
  void synthesise(WarpTimer timer, Bundle.Transaction transaction) {
    AccessSite site = Objects.requireNonNull(transaction.site());
    if (transaction.kind() == OpClass.SHUFFLE) {
      request.reset(site.site(), StateSpace.SHARED, Integer.BYTES, false);
      request.setPasses(1);
      return;
    }
    planSpill(Objects.requireNonNull(timer.path), timer.lanes, transaction);
  }

  private void planSpill(Path path, int lanes, Bundle.Transaction transaction) {
    AccessSite site = Objects.requireNonNull(transaction.site());
    if (spill.pattern.mask() != lanes) {
      spill.pattern.set(lanes, spillOffsets);
    }
    spill.site = site.site();
    spill.warp = path.warp;
    spill.base = path.localFrame + (long) path.depth() * kernel.callSpillBytes + transaction.slot();
    plan(path, site, spill);
  }

  /** Brings {@link #exact} up to date. */
  void settle() {
    Arrays.stream(repeats).filter(Objects::nonNull).forEach(Repeats::settle);
  }

  /** Brings its counters up to date, once. */
  void finish() {
    settle();
    planner.finish(exact);
    stalls.addTo(counters);
    counters.addAll(exact);
  }

  /** Adds what another has counted of blocks that were not timed. */
  void absorb(RequestRecorder other) {
    other.planner.finish(other.exact);
    exact.addAll(other.exact);
    samples.addAll(other.samples);
    Arrays.setAll(blockRuns, block -> blockRuns[block] + other.blockRuns[block]);
  }

  int period(WarpAccess access) {
    return planner.period(access);
  }

  void repeat(WarpAccess access, long times) {
    planner.repeat(access, times, exact);
  }

  Request plan(Path path, AccessSite site, WarpAccess access) {
    request.reset(access.site, access.space, access.bytes, access.inHostMemory);
    planner.plan(access, request, exact);
    samples.offer(site.index(), request.excess(), path.warp, access);
    return request;
  }
}
