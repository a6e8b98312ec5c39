package io.github.warpsim.memory.internal.plan;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.memory.Coalescer;
import io.github.warpsim.memory.Footprint;
import io.github.warpsim.memory.Lanes;
import io.github.warpsim.memory.internal.rule.MemoryMetrics;
import io.github.warpsim.memory.internal.rule.RuleSet;
import io.github.warpsim.ptx.StateSpace;

/** Global memory: the coalescer that the instruction's operation and cache operator choose. */
final class GlobalPlan extends PatternPlan {
  private final Coalescer rule;
  private final Footprint footprint;
  private final MemoryMetrics.Traffic traffic;

  /** A prefetch is not counted, and a bulk copy does not pass through the load/store unit. */
  private final boolean counted;

  GlobalPlan(Access first, RuleSet rules, Lanes lanes, Footprint footprint) {
    super(first, Coalescer.PERIOD, lanes);
    this.footprint = footprint;
    counted = operation != Site.Operation.PREFETCH && !first.site().instruction().has("bulk");
    rule = rules.coalescer(first.site(), StateSpace.GLOBAL);
    traffic = MemoryMetrics.traffic(operation, StateSpace.GLOBAL);
  }

  @Override
  void apply(Access access, Request request, Counters counters) {
    Answer answer = answer(access, counters);
    answer.fill(request, origin(access));
    if (request.inHostMemory()) {
      counters.add(id, MemoryMetrics.HOST_BYTES, answer.bytesMoved);
    }
  }

  @Override
  void count(Answer answer, Counters counters) {
    if (counted) {
      answer.count(id, traffic, counters);
    }
  }

  @Override
  void work(Access access, Answer answer) {
    readLanes(access);
    footprint.clear();
    rule.coalesce(lanes, footprint);
    answer.keepCoalesced(footprint, origin(access), rule, Integer.bitCount(lanes.mask()) * bytes);
    answer.passes = operation.isAtomic() ? mostOnOneAddress(access.pattern()) : 0;
  }

  private int mostOnOneAddress(LanePattern pattern) {
    if (pattern.stride() != LanePattern.IRREGULAR) {
      return pattern.stride() == 0 ? Integer.bitCount(pattern.mask()) : 1;
    }
    int most = 1;
    for (int todo = pattern.mask(); Integer.bitCount(todo) > most; ) {
      int same = lanes.sameAsLowest(todo);
      most = Math.max(most, Integer.bitCount(same));
      todo &= ~same;
    }
    return most;
  }
}
