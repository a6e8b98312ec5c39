package io.github.warpsim.plugins.valley;

import io.github.warpsim.memory.Coalescer;
import io.github.warpsim.memory.Footprint;
import io.github.warpsim.memory.Lanes;

/** With one lane there is nothing to coalesce: an access moves the cache lines that it covers. */
record OperandFetch(int granuleBytes) implements Coalescer {
  @Override
  public void coalesce(Lanes lanes, Footprint footprint) {
    footprint.gather(lanes, lanes.mask());
    int lines = Math.max(1, lanes.bytes() / granuleBytes);
    footprint.charge(lines, lines * granuleBytes);
  }
}
