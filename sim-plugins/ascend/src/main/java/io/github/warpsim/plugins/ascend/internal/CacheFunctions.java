package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.cache.IncoherentCache;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Intrinsic;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.ptx.StateSpace;
import java.util.Map;

/** {@code asc_dcci_single}, {@code asc_dcci_entire} and {@code asc_nop}. */
final class CacheFunctions {
  private final Cores cores;
  private final int nopCycles;
  private final int dcciCycles;
  private final double cyclesPerLine;

  CacheFunctions(Parameters chip, Cores cores) {
    this.cores = cores;
    nopCycles = chip.integer("nop.cycles", 0, Timing.LONGEST);
    dcciCycles = chip.integer("dcci.cycles", 0, Timing.LONGEST);
    cyclesPerLine = chip.cycles("dcci.cyclesPerLine");
  }

  Map<String, Intrinsic> byName() {
    return Map.of(
        "__asc_dcci_single", this::dropLines,
        "__asc_dcci_entire", this::dropAll,
        "__asc_nop", call -> call.stall(nopCycles));
  }

  /** Returns what dropping every line takes beyond dropping one. */
  int sweepCycles(int capacity) {
    return (int) Math.min(Timing.LONGEST, cyclesPerLine * capacity);
  }

  private void dropLines(Intrinsic.Call call) {
    IncoherentCache cache = cores.cacheOf(call.warp());
    int before = cache.size();
    for (int todo = validLanes(call); todo != 0; todo &= todo - 1) {
      cache.drop(call.argument(Integer.numberOfTrailingZeros(todo), 0));
    }
    call.count(AscendMetrics.DCCI_SINGLE, 1);
    call.count(AscendMetrics.LINES_DROPPED, before - cache.size());
    call.stall(dcciCycles);
  }

  private void dropAll(Intrinsic.Call call) {
    if (validLanes(call) == 0) {
      return;
    }
    IncoherentCache cache = cores.cacheOf(call.warp());
    call.count(AscendMetrics.DCCI_ENTIRE, 1);
    call.count(AscendMetrics.LINES_DROPPED, cache.size());
    call.count(AscendMetrics.OUTDATED_DROPPED, cache.outdatedLines());
    cache.dropAll();
    call.stall(dcciCycles + sweepCycles(cache.capacity()));
  }

  /** Returns the lanes that give a global address. For any other, no effect is promised. */
  private int validLanes(Intrinsic.Call call) {
    int valid = 0;
    Region buffer = null;
    for (int todo = call.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      long address = call.argument(lane, 0);
      if (buffer == null || !buffer.contains(address)) {
        buffer = cores.launch().region(StateSpace.GLOBAL, address).orElse(null);
      }
      valid |= buffer != null && buffer.contains(address) ? 1 << lane : 0;
    }
    if (valid != call.mask()) {
      int lane = Integer.numberOfTrailingZeros(call.mask() & ~valid);
      call.report(
          Finding.warning(
              "bad-dcci-address",
              call.instruction().source(),
              "%s gives DCCI the address 0x%x, which is in no global buffer, so nothing is dropped"
                  .formatted(call.warp().describe(lane), call.argument(lane, 0)),
              "pass a pointer into global memory, even to asc_dcci_entire"));
    }
    return valid;
  }
}
