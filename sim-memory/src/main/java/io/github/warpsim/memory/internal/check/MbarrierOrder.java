package io.github.warpsim.memory.internal.check;

import org.jspecify.annotations.Nullable;

/**
 * The order that one {@code mbarrier} carries. Lanes arrive and pass one by one, but those of one
 * instruction know the same, so each group of them costs one join.
 */
final class MbarrierOrder {
  private View arriving = View.EMPTY;
  private View completed = View.EMPTY;

  /** The latest group of arrivals, which is not yet part of {@link #arriving}. */
  private @Nullable Group group;

  private int groupLanes;

  /** The view that passed last, and what it became. */
  private @Nullable View beforePassing;

  private View afterPassing = View.EMPTY;

  private record Group(WarpOrder warp, View view, int time, int warpSettled) {}

  void arrive(WarpOrder warp, int lanes) {
    View view = warp.joined(lanes);
    int time = warp.block.tick();
    if (group == null || group.warp() != warp || group.view() != view || group.time() != time) {
      closeGroup();
      group = new Group(warp, view, time, warp.settled);
    }
    groupLanes |= lanes;
  }

  private void closeGroup() {
    if (group != null) {
      Clock deeds = group.warp().deeds(groupLanes, group.time(), group.warpSettled());
      arriving = arriving.join(group.view()).learning(deeds);
    }
    group = null;
    groupLanes = 0;
  }

  void complete() {
    closeGroup();
    completed = arriving;
    beforePassing = null;
  }

  void pass(WarpOrder warp, int lanes) {
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      View view = warp.view(Integer.numberOfTrailingZeros(todo));
      if (view != beforePassing) {
        beforePassing = view;
        afterPassing = view.join(completed);
      }
      warp.set(Integer.lowestOneBit(todo), afterPassing);
    }
  }
}
