package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.internal.exec.ClusterCosts;
import io.github.warpsim.core.internal.exec.ClusterLimits;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.exec.Sm;
import io.github.warpsim.core.internal.exec.SmGeometry;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.core.spi.TimingObserver;
import io.github.warpsim.core.spi.WarpScheduler;
import io.github.warpsim.ptx.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The timing side of one launch: it makes the timed SMs, and sums them up at the end. */
public final class LaunchTimer {
  static final Metric INSTRUCTIONS = Metric.of("smsp__inst_executed.sum");

  private final SmSpec spec;
  private final TimedKernel kernel;
  private final MemoryHierarchy hierarchy;
  private final WarpScheduler.Factory policies;
  private final Supplier<RequestPlanner> planners;
  private final LaunchInfo launch;
  private final double leadNanos;
  private final SmGeometry chip;
  private final List<RequestRecorder> recorders = new ArrayList<>();
  private final List<TimedSm> sms = new ArrayList<>();
  private final TrafficRecorder traffic = new TrafficRecorder();
  private final Gauge gauge;

  /** The cycles that all schedulers have spent issuing, and that each kind of pipe was occupied. */
  private double issueBusy;

  private final double[] pipeBusy = new double[Pipe.ALL.length];

  public LaunchTimer(
      SmSpec spec,
      TimedKernel kernel,
      MemoryHierarchy hierarchy,
      WarpScheduler.Factory policies,
      Supplier<RequestPlanner> planners,
      LaunchInfo launch,
      double leadNanos,
      LaunchState state) {
    this.spec = spec;
    this.kernel = kernel;
    this.hierarchy = hierarchy;
    this.policies = policies;
    this.planners = planners;
    this.launch = launch;
    this.leadNanos = leadNanos;
    chip = state.chip;
    gauge = new Gauge(kernel, planners, recorders);
    hierarchy.beginLaunch(launch);
    if (state.usesClusters()) {
      state.clusterCosts = ClusterCosts.from(launch.parameters());
    }
    List<TimingObserver> observers = state.timingObservers;
    if (!observers.isEmpty()) {
      hierarchy.listenToShared(
          (event, sm, line, cycle) -> observers.forEach(each -> each.l2(sm, event, line, cycle)));
    }
    // Other SMs see a store only once its epoch has ended, so a fence cannot be shorter.
    state.fenceCycles = Math.max(spec.fenceCycles, hierarchy.epochCycles());
  }

  public MemoryHierarchy hierarchy() {
    return hierarchy;
  }

  public Gauge gauge() {
    return gauge;
  }

  /**
   * Returns a host thread's recorder. The {@link #gauge} can be read only if they watch the signs.
   */
  public Worker.Recorder newRecorder(Counters counters, boolean watchesSigns) {
    RequestRecorder recorder = new RequestRecorder(kernel, planners.get(), counters);
    recorder.signs = watchesSigns ? gauge.newTracker() : null;
    recorders.add(recorder);
    return recorder;
  }

  /** Returns the expense of the timed blocks up to the end of an epoch. */
  public Expense expense(long cycle) {
    return gauge.read(hierarchy, cycle, warpCycles());
  }

  private double warpCycles() {
    return sms.stream().mapToDouble(sm -> Ticks.cycles(sm.warpTicks)).sum();
  }

  public Sm newSm(SmState state, int places, @Nullable SplittableRandom shuffle) {
    SmMemory memory = hierarchy.sm(state.index);
    // Some observers, schedule seeds and caches of real bytes are all about the order of accesses.
    // And a
    // warp of one thread is no larger than its log would be.
    boolean runsAhead =
        kernel.canRunAhead
            && !state.launch.usesClusters()
            && !state.launch.observedInStep
            && shuffle == null
            && chip.warpSize() > 1
            && state.memory.dataCache == null;
    TrafficRecorder sample = sms.isEmpty() ? traffic : null;
    sms.add(new TimedSm(state, places, spec, kernel, memory, policies, sample, runsAhead, shuffle));
    return sms.get(sms.size() - 1);
  }

  /** Brings each host thread's counters up to date, once no warp is left to run. */
  public void count() {
    kernel.blocks.forEach(this::countIssues);
    recorders.forEach(RequestRecorder::finish);
    gauge.extrapolated.addTo(recorders.get(0).counters);
    sms.forEach(sm -> sm.policyCounters.forEach(recorders.get(0).counters::add));
  }

  /**
   * Ends the launch.
   *
   * @param counters the sum of every host thread's
   * @param dispatchCycles how long the chip spent starting blocks
   */
  public Profile finish(Counters counters, double dispatchCycles) {

    double lastExit = sms.stream().mapToDouble(sm -> Ticks.cycles(sm.lastTick)).max().orElse(0);
    long extra = Math.round(gauge.extrapolated.cycles);
    long cycles = Math.max(1, hierarchy.endLaunch((long) Math.ceil(lastExit), counters)) + extra;
    List<Utilisation> units = new ArrayList<>(gauge.utilisation(hierarchy, cycles));
    units.add(new Utilisation("issue", share(issueBusy, cycles)));
    for (Pipe pipe : Pipe.ALL) {
      double share = share(pipeBusy[pipe.ordinal()], cycles);
      if (share > 0 && pipe != Pipe.UNIFORM && pipe != Pipe.FETCH && pipe != Pipe.REQUEST) {
        units.add(new Utilisation(pipe.key() + "-pipe", share));
      }
    }
    double sending = smToSmCycles();
    if (sending > 0) {
      units.add(new Utilisation("sm-to-sm", Math.min(1, sending / (double) cycles)));
    }
    units.add(new Utilisation("block-dispatch", Math.min(1, dispatchCycles / (double) cycles)));
    units.sort(Comparator.comparingDouble(unit -> -unit.fraction()));
    Profile.Activity activity =
        new Profile.Activity(
            sms.stream().mapToDouble(sm -> Ticks.cycles(sm.activeTicks)).max().orElse(0)
                + (double) extra,
            sms.stream().mapToDouble(sm -> Ticks.cycles(sm.activeTicks)).sum()
                + (double) (extra * sms.size()),
            warpCycles() + gauge.extrapolated.warpCycles);
    double activeNanos = chip.nanos((double) cycles) * clockStretch(units);
    return new Profile(
        launch,
        counters,
        Samples.merge(recorders.stream().map(recorder -> recorder.samples).toList(), kernel.sites),
        leadNanos + spec.nanosPerBlock * launch.grid().count() + activeNanos,
        activeNanos,
        List.copyOf(units),
        hierarchy.outline(counters),
        traffic,
        chip,
        activity,
        Profile.Retimer.NONE);
  }

  /**
   * Ends a launch of which no block was timed, with the figures of an earlier one.
   *
   * @param scale how much more work it did than that one
   */
  public Profile finishLike(Profile model, double scale, Counters counters) {
    double activeNanos = model.activeNanos() * scale;
    Profile.Activity activity = model.activity();
    return new Profile(
        launch,
        counters,
        Samples.merge(List.of(recorders.get(0).samples), kernel.sites),
        model.nanos() - model.activeNanos() + activeNanos,
        activeNanos,
        model.utilisation(),
        model.caches(),
        model.traffic(),
        chip,
        new Profile.Activity(
            activity.mostSmCycles() * scale,
            activity.smCycles() * scale,
            activity.warpCycles() * scale),
        Profile.Retimer.NONE);
  }

  /**
   * Returns how much longer a cycle is than usual. An H100 lowers its SMs' clock while their tensor
   * cores multiply anything but doubles. DRAM keeps its own clock, so its share of the time stays.
   */
  private double clockStretch(List<Utilisation> units) {
    if (fraction(units, Pipe.TENSOR.key() + "-pipe") == 0
        || launch.instructions().stream()
            .noneMatch(i -> i.unit() == Unit.TENSOR && !i.has("f64"))) {
      return 1;
    }
    return 1 + spec.tensorSlowdown * (1 - fraction(units, "dram"));
  }

  /** Returns the busy cycles of the average SM's port or GPC's network, whichever are more. */
  private double smToSmCycles() {
    double ports = sms.stream().mapToDouble(sm -> sm.state.port.busy()).sum();
    if (ports == 0) {
      return 0;
    }
    long gpcs =
        ClusterLimits.from(launch.parameters()).gpcs().stream()
            .filter(size -> size >= launch.cluster().count())
            .count();
    double networks = sms.stream().mapToDouble(sm -> sm.state.port.networkBusy()).sum();
    return Math.max(ports / chip.smCount(), networks / (double) gpcs);
  }

  private static double fraction(List<Utilisation> units, String name) {
    return units.stream()
        .filter(unit -> unit.unit().equals(name))
        .mapToDouble(Utilisation::fraction)
        .sum();
  }

  /** Counts what is the same in every run of a block: its instructions, pipes and fixed stalls. */
  private void countIssues(TimedBlock block) {
    Counters counters = recorders.get(0).counters;
    long runs = recorders.stream().mapToLong(recorder -> recorder.blockRuns[block.id()]).sum();
    if (runs == 0) {
      return;
    }
    for (MachineOp op : block.ops()) {
      counters.add(
          block.firstId() + op.instruction(), INSTRUCTIONS, op.kind().isInstruction() ? runs : 0);
    }
    for (int id = block.firstBundle(); id <= block.lastBundle(); id++) {
      Bundle bundle = kernel.bundles[id];
      long waited = Math.round((double) runs * Ticks.cycles(bundle.ticks() - bundle.issueTicks()));
      recorders.get(0).stalls.add(bundle.firstId(), Stall.WAIT, waited);
      issueBusy += (double) runs * Ticks.cycles(bundle.issueTicks());
      for (Bundle.PipeUse use = bundle.pipes(); use != null; use = use.next()) {
        pipeBusy[use.pipe()] += (double) runs * Ticks.cycles(use.ticks());
      }
    }
  }

  /** Returns the share of all the chip's scheduler cycles that something took. */
  private double share(double busy, long cycles) {
    return Math.min(1, busy / ((double) cycles * spec.schedulers * chip.smCount()));
  }
}
