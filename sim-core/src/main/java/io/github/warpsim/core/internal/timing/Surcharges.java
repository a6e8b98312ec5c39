package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.machine.Surcharge;

/** Charges an SM's block runs for their {@link OperandCost}s. Times are in {@link Ticks}. */
final class Surcharges {
  private final WarpArbiter arbiter;
  private final long issueTicks;
  private long matchUnitFreeAt;

  Surcharges(SmSpec spec, WarpArbiter arbiter) {
    this.arbiter = arbiter;
    issueTicks = Ticks.nearest(spec.issueCycles);
  }

  /** Returns when a warp that has issued its block by the given tick is done with it. */
  long charge(
      OperandCost[] costs, WarpTimer timer, long now, long issued, RequestRecorder recorder) {
    long ready = issued;
    for (OperandCost cost : costs) {
      int times = cost.times(timer.trace, timer.traceStart);
      if (times == 0) {
        continue;
      }
      cost.count(times, recorder.exact);
      arbiter.occupy(timer, now, issueTicks * times * cost.instructions());
      long done = ready + times * cost.ticks();
      if (cost.matchTicks() > 0) {
        matchUnitFreeAt = Math.max(matchUnitFreeAt, now) + times * cost.matchTicks();
        // The instruction's own latency covers its first value.
        done = Math.max(done - cost.ticks(), matchUnitFreeAt);
      }
      Stall reason = cost.kind() == Surcharge.SLOW_PATH ? Stall.WAIT : Stall.SHORT_SCOREBOARD;
      ready = recorder.stalls.between(cost.id(), reason, ready, done);
    }
    return ready;
  }
}
