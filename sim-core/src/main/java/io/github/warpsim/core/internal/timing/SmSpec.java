package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.internal.machine.OpClass;
import java.util.EnumSet;

/**
 * The SM's rates and latencies, in cycles or {@link Ticks}, from the chip's parameters.
 * docs/timing.md explains each.
 */
public final class SmSpec {
  private static final double FEWEST_LANES = 0.001;

  final int schedulers;
  final int maxActiveWarps;
  final int storeQueueRequests;
  final double issueCycles;
  final double guardLatency;
  final double forwardCycles;
  final long takenBranchTicks;
  final long untakenBranchTicks;
  final double untakenBranchCycles;
  final double jumpCycles;
  final long divergenceTicks;
  final long barrierTicks;
  final long barrierArrivalTicks;
  final int fenceCycles;
  final long mbarrierSleepCycles;
  final double coldInstructionCycles;
  final double instructionMissCycles;
  final double constantMissCycles;
  final double memoryIssueCycles;
  final double thirdOperandCycles;
  final double sameBankShare;
  final double wideMultiplyIssues;
  final long matchTicks;
  final long matchLatencyTicks;
  final long slowPathTicks;
  final long retryTicks;
  final long parameterMissTicks;
  final long warpStartTicks;

  final double tensorSlowdown;

  /** What each block adds to the cost of starting, on a chip that prepares them all beforehand. */
  final double nanosPerBlock;

  private final double warpgroupWeight;
  private final double doubleWeight;
  private final double[] intervals = new double[Pipe.ALL.length];
  private final double[] latencies = new double[Pipe.ALL.length];

  private SmSpec(Parameters parameters) {
    schedulers = parameters.integer("sm.schedulers", 1, 1 << 16);
    maxActiveWarps =
        parameters.has("sm.maxActiveWarps") ? parameters.integer("sm.maxActiveWarps") : 0;
    storeQueueRequests = (int) optional(parameters, "sm.storeQueueRequests");
    parameters.positive("sm.issueCycles");
    issueCycles = parameters.cycles("sm.issueCycles");
    guardLatency = parameters.cycles("sm.guardLatency");
    forwardCycles = parameters.cycles("sm.forwardCycles");
    takenBranchTicks = Ticks.nearest(parameters.cycles("sm.takenBranchCycles"));
    untakenBranchCycles = parameters.cycles("sm.untakenBranchCycles");
    untakenBranchTicks = Ticks.nearest(untakenBranchCycles);
    jumpCycles = parameters.cycles("sm.jumpCycles");
    divergenceTicks = Ticks.nearest(parameters.cycles("sm.divergenceCycles"));
    barrierTicks = Ticks.nearest(parameters.cycles("sm.barrierLatency"));
    barrierArrivalTicks = Ticks.nearest(parameters.cycles("sm.barrierArrivalCycles"));
    mbarrierSleepCycles = (long) optional(parameters, "sm.mbarrierSleepCycles");
    fenceCycles = parameters.integer("sm.fenceCycles");
    coldInstructionCycles = parameters.cycles("sm.coldInstructionCycles");
    instructionMissCycles = optional(parameters, "sm.instructionMissCycles");
    constantMissCycles = optional(parameters, "sm.constantMissCycles");
    thirdOperandCycles = optional(parameters, "sm.thirdOperandCycles");
    sameBankShare = optional(parameters, "sm.sameBankShare");
    matchTicks = Ticks.nearest(optional(parameters, "sm.matchCycles"));
    matchLatencyTicks = Ticks.nearest(optional(parameters, "sm.matchLatency"));
    slowPathTicks = Ticks.nearest(optional(parameters, "sm.slowPathCycles"));
    retryTicks = Ticks.nearest(optional(parameters, "sm.sharedRetryCycles"));
    warpgroupWeight = ratio(parameters, "pipe.tensor.warpgroupCost");
    doubleWeight = ratio(parameters, "pipe.tensor.doubleCost");
    wideMultiplyIssues = optional(parameters, "sm.wideMultiplyIssues");
    memoryIssueCycles = optional(parameters, "sm.memoryIssueCycles");
    parameterMissTicks = Ticks.nearest(optional(parameters, "launch.parameterCycles"));
    warpStartTicks = Ticks.nearest(parameters.cycles("launch.warpCycles"));

    nanosPerBlock = optional(parameters, "launch.nanosPerBlock");
    tensorSlowdown = optional(parameters, "sm.tensorSlowdown");
    int warpSize = parameters.integer("sm.warpSize");
    intervals[Pipe.BRANCH.ordinal()] = optional(parameters, "sm.branchIssueCycles");
    intervals[Pipe.REQUEST.ordinal()] = optional(parameters, "sm.requestIssueCycles");
    for (Pipe pipe : EnumSet.complementOf(EnumSet.of(Pipe.BRANCH, Pipe.REQUEST))) {
      String key = "pipe." + pipe.key() + ".lanes";
      double lanes = parameters.positive(key);
      if (lanes < FEWEST_LANES) {
        throw parameters.invalid(key, "it must be at least " + FEWEST_LANES);
      }
      intervals[pipe.ordinal()] = warpSize / (lanes / schedulers);
      latencies[pipe.ordinal()] = parameters.cycles("pipe." + pipe.key() + ".latency");
    }
  }

  /** A chip that does not name one of these costs does not have it. */
  private static double optional(Parameters parameters, String key) {
    return parameters.has(key) ? parameters.cycles(key) : 0;
  }

  private static double ratio(Parameters parameters, String key) {
    return parameters.has(key) ? parameters.cycles(key) : 1;
  }

  public static SmSpec from(Parameters parameters) {
    return new SmSpec(parameters);
  }

  /** Returns how long one warp instruction occupies a scheduler's share of a pipe. */
  double interval(Pipe pipe) {
    return intervals[pipe.ordinal()];
  }

  /** Returns how long an operation occupies its pipe, against the pipe's usual kind. */
  double weight(OpClass kind) {
    return switch (kind) {
      case WARPGROUP_TENSOR -> warpgroupWeight;
      case DOUBLE_TENSOR -> doubleWeight;
      default -> 1;
    };
  }

  double latency(Pipe pipe) {
    return latencies[pipe.ordinal()];
  }
}
