package io.github.warpsim.memory.internal.plan;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.Coalescer;
import io.github.warpsim.memory.Footprint;
import io.github.warpsim.memory.Lanes;
import io.github.warpsim.memory.internal.rule.MemoryMetrics;
import io.github.warpsim.memory.internal.rule.RuleSet;
import io.github.warpsim.ptx.StateSpace;

/**
 * Local memory: each word of the element is coalesced as a global access to its interleaved place.
 */
final class LocalPlan extends PatternPlan {
  private final Coalescer rule;
  private final Footprint footprint;
  private final LocalLayout layout;
  private final MemoryMetrics.Traffic traffic;

  LocalPlan(Access first, RuleSet rules, Lanes lanes, Footprint footprint, LocalLayout layout) {
    super(first, 4, lanes);
    this.footprint = footprint;
    this.layout = layout;
    rule = rules.coalescer(first.site(), StateSpace.LOCAL);
    traffic = MemoryMetrics.traffic(operation, StateSpace.LOCAL);
  }

  @Override
  void apply(Access access, Request request, Counters counters) {
    answer(access, counters).fill(request, layout.line(access.warp(), access.base() >> 2));
  }

  @Override
  void count(Answer answer, Counters counters) {
    answer.count(id, traffic, counters);
  }

  @Override
  void work(Access access, Answer answer) {
    int mask = access.mask();
    footprint.clear();
    lanes.reset(mask, 4, operation.writes());
    for (int word = 0; 4 * word < bytes; word++) {
      for (int todo = mask; todo != 0; todo &= todo - 1) {
        int lane = Integer.numberOfTrailingZeros(todo);
        long words = (access.address(lane) >> 2) - (access.base() >> 2) + word;
        lanes.setAddress(lane, layout.offset(lane, words));
      }
      rule.coalesce(lanes, footprint);
    }
    answer.keepCoalesced(footprint, 0, rule, Integer.bitCount(mask) * bytes);
  }
}
