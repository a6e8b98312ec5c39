package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Request;

/**
 * The speeds of a core's way to memory, in cycles.
 *
 * @param requestCycles the least for which an instruction occupies the Data Cache
 * @param lineCycles what each line that it touches takes there
 * @param wideLineCycles the same for 8 bytes a lane
 * @param inCycles what a line takes to enter the core
 * @param outCycles what one takes to leave it
 * @param queueCycles how much work can wait before the core stops issuing accesses
 * @param passCycles what each further pass through the banks adds to a read
 * @param passBusyCycles for how long a pass keeps other accesses out
 * @param storeLatency how long after a store has left a barrier can be passed
 * @param atomicCycles what a line's queue in L2 takes for each lane
 * @param reductionCycles what it takes to update all the 32-bit words of a line once, when no old
 *     value goes back
 */
record Timing(
    int cacheLatency,
    double requestCycles,
    double lineCycles,
    double wideLineCycles,
    double inCycles,
    double outCycles,
    int queueCycles,
    int bufferLatency,
    double passCycles,
    double passBusyCycles,
    int storeLatency,
    double atomicCycles,
    double reductionCycles) {

  /** The most cycles that a parameter may give. */
  static final int LONGEST = 1_000_000;

  static Timing read(Parameters chip) {
    return new Timing(
        chip.integer("dcache.latency", 1, LONGEST),
        chip.cycles("dcache.requestCycles"),
        chip.cycles("dcache.lineCycles"),
        chip.cycles("dcache.wideLineCycles"),
        chip.cycles("dcache.lineInCycles"),
        chip.cycles("dcache.lineOutCycles"),
        chip.integer("dcache.queueCycles", 0, LONGEST),
        chip.integer("ub.latency", 1, LONGEST),
        chip.cycles("ub.cyclesPerPass"),
        chip.cycles("ub.busyCyclesPerPass"),
        chip.integer("dcache.storeDrainCycles", 0, LONGEST),
        chip.cycles("atomics.laneCycles"),
        chip.cycles("atomics.reductionCycles"));
  }

  /** Returns for how long a request for lines occupies the Data Cache. */
  double lookUpCycles(Request request) {
    double each = request.bytesPerLane() >= WholeLines.WIDEST ? wideLineCycles : lineCycles;
    return WholeLines.instructions(request.bytesPerLane())
        * Math.max(requestCycles, each * request.lineCount());
  }
}
