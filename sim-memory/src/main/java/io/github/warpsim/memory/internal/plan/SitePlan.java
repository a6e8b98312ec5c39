package io.github.warpsim.memory.internal.plan;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.memory.Lanes;
import io.github.warpsim.ptx.StateSpace;
import org.jspecify.annotations.Nullable;

/** Plans one site's accesses of one space and width. */
abstract class SitePlan {
  final int id;
  final int bytes;
  final Site.Operation operation;
  final Lanes lanes;

  /** Another plan of the same instruction. */
  @Nullable SitePlan next;

  private final StateSpace space;

  SitePlan(Access first, Lanes lanes) {
    id = first.site().id();
    bytes = first.bytes();
    operation = first.site().operation();
    space = first.space();
    this.lanes = lanes;
  }

  final boolean serves(Access access) {
    return access.space() == space
        && access.bytes() == bytes
        && access.site().operation() == operation;
  }

  /** Fills the request, and counts it now or by {@link #finish}. */
  abstract void apply(Access access, Request request, Counters counters);

  void finish(Counters counters) {}
}
