package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.RequestTrace;
import io.github.warpsim.core.internal.exec.Warp;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.ptx.StateSpace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records a group of shared loads from one register, on one host thread. Each block of a tiled
 * kernel makes the same accesses again and again, so the requests are kept by the register's value,
 * and the planner is told only how often they came back.
 */
final class SharedRepeats {
  private static final int MEMO_BITS = 6;

  private final RequestRecorder recorder;
  private final Load[] loads;
  private final WarpAccess access = new WarpAccess();
  private final long[] offsets = new long[Integer.SIZE];
  private final @Nullable Memo[] memos = new Memo[1 << MEMO_BITS];

  /** The memos that are in use, as bits, and the pattern that they are for. */
  private long used;

  private @Nullable LanePattern source;
  private long generation;

  /** A load that makes a request, at a distance from the group's base. */
  record Load(AccessSite site, int slot, long distance, int bytes) {}

  private static final class Memo {
    final long[] requests;
    long base;
    long repeats;

    /** Where it was made. An earlier place in the grid would be the better sample. */
    long block;

    int warp;

    Memo(int loads) {
      requests = new long[loads];
    }
  }

  SharedRepeats(RequestRecorder recorder, List<Load> loads) {
    this.recorder = recorder;
    this.loads = loads.toArray(Load[]::new);
    access.space = StateSpace.SHARED;
    access.pattern = new LanePattern();
    access.missedLanes = -1;
  }

  @SuppressWarnings("ReferenceEquality") // a generation means something for one instance only
  void record(Path path, long base, LanePattern pattern) {
    if (pattern != source || pattern.generation() != generation) {
      adopt(pattern);
    }
    int index = (int) (base * 0x9E37_79B9_7F4A_7C15L >>> Long.SIZE - MEMO_BITS);
    Memo memo = (used >>> index & 1) == 0 ? null : memos[index];
    Warp warp = path.warp;
    long block = warp.block.index();
    if (memo == null
        || memo.base != base
        || block < memo.block
        || (block == memo.block && warp.index() < memo.warp)) {
      plan(path, base, index);
      return;
    }
    memo.repeats++;
    for (int load = 0; load < loads.length; load++) {
      path.trace.setLone(loads[load].slot, memo.requests[load]);
    }
  }

  /** Has every repeat so far counted, and forgets all requests. */
  void settle() {
    while (used != 0) {
      settle(Long.numberOfTrailingZeros(used));
    }
  }

  private void adopt(LanePattern pattern) {
    settle();
    source = pattern;
    generation = pattern.generation();
    for (int lane = 0; lane < offsets.length; lane++) {
      offsets[lane] = pattern.offset(lane);
    }
    access.pattern.set(pattern.mask(), offsets);
  }

  private void plan(Path path, long base, int index) {
    settle(index);
    Memo memo = memos[index];
    if (memo == null) {
      memo = new Memo(loads.length);
      memos[index] = memo;
    }
    access.warp = path.warp;
    boolean allLone = true;
    for (int at = 0; at < loads.length; at++) {
      Load load = loads[at];
      path.trace.add(load.slot, load.site.index(), recorder.plan(path, load.site, aim(load, base)));
      memo.requests[at] = path.trace.lone(load.slot);
      allLone &= memo.requests[at] != RequestTrace.NOT_LONE;
    }
    memo.base = base;
    memo.block = path.warp.block.index();
    memo.warp = path.warp.index();
    used |= allLone ? 1L << index : 0;
  }

  private void settle(int index) {
    Memo memo = memos[index];
    if (memo != null && memo.repeats > 0) {
      for (Load load : loads) {
        recorder.repeat(aim(load, memo.base), memo.repeats);
      }
      memo.repeats = 0;
    }
    used &= ~(1L << index);
  }

  private WarpAccess aim(Load load, long base) {
    access.site = load.site.site();
    access.bytes = load.bytes;
    access.base = base + load.distance;
    return access;
  }
}
