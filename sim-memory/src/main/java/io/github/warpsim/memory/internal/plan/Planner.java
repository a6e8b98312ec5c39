package io.github.warpsim.memory.internal.plan;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.memory.Footprint;
import io.github.warpsim.memory.Lanes;
import io.github.warpsim.memory.internal.rule.RuleSet;
import io.github.warpsim.ptx.StateSpace;
import org.jspecify.annotations.Nullable;

/** Hands each access to the plan of its site, which is made when the site is first seen. */
public final class Planner implements RequestPlanner {
  private final RuleSet rules;
  private final LocalLayout localLayout;
  private final Lanes lanes = new Lanes();
  private final Footprint footprint = new Footprint();

  /** By instruction id, a chain of plans: one instruction can make accesses of several kinds. */
  private final @Nullable SitePlan[] plans;

  public Planner(RuleSet rules, LaunchInfo launch) {
    this.rules = rules;
    localLayout = new LocalLayout(launch.occupancy());
    plans = new SitePlan[launch.instructions().size()];
  }

  @Override
  public void plan(Access access, Request request, Counters counters) {
    planOf(access).apply(access, request, counters);
  }

  /** Accesses to the host and those with extra passes have counters that are added at once. */
  @Override
  public int period(Access access) {
    boolean moves = access.space() == StateSpace.SHARED || access.space() == StateSpace.GLOBAL;
    return moves
            && !access.inHostMemory()
            && access.leastPasses() == 0
            && planOf(access) instanceof PatternPlan plan
        ? plan.period
        : 0;
  }

  @Override
  public void repeat(Access access, long times, Counters counters) {
    if (period(access) != 0 && planOf(access) instanceof PatternPlan plan) {
      plan.answer(access, counters).uses += times - 1;
    } else {
      RequestPlanner.super.repeat(access, times, counters);
    }
  }

  private SitePlan planOf(Access access) {
    SitePlan plan = plans[access.site().id()];
    while (plan != null && !plan.serves(access)) {
      plan = plan.next;
    }
    return plan == null ? addPlan(access) : plan;
  }

  @Override
  public void finish(Counters counters) {
    for (SitePlan first : plans) {
      for (SitePlan plan = first; plan != null; plan = plan.next) {
        plan.finish(counters);
      }
    }
  }

  private SitePlan addPlan(Access access) {
    SitePlan plan =
        switch (access.space()) {
          case SHARED -> new SharedPlan(access, rules, lanes);
          case CONST, PARAM -> new ConstantPlan(access, rules, lanes, footprint);
          case LOCAL -> new LocalPlan(access, rules, lanes, footprint, localLayout);
          case GLOBAL, GENERIC ->
              access.site().operation() == Site.Operation.TEXTURE
                  ? new TexturePlan(access, lanes, footprint)
                  : new GlobalPlan(access, rules, lanes, footprint);
        };
    plan.next = plans[access.site().id()];
    plans[access.site().id()] = plan;
    return plan;
  }
}
