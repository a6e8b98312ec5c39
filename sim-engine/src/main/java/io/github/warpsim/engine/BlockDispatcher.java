package io.github.warpsim.engine;

import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.internal.exec.Sm;
import java.util.Arrays;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Deals single blocks, in order, to one SM after another. Each SM is a group of its own. */
final class BlockDispatcher extends Dispatcher {
  private int cursor;

  /** From this block on, an SM is filled before the next gets a block. */
  private long fillsFrom = Long.MAX_VALUE;

  BlockDispatcher(
      long blocks,
      int smCount,
      Pace pace,
      IntFunction<Sm> factory,
      @Nullable SplittableRandom shuffle) {
    super(blocks, Collections.nCopies(smCount, 1), pace, factory, shuffle);
  }

  /**
   * After the first wave of an untimed grid, fills an SM before the next gets a block. Neighbouring
   * blocks then run one after another, and find their data in the host's cache.
   */
  BlockDispatcher keepingNeighbours(Occupancy occupancy) {
    fillsFrom = (long) sms.length * occupancy.blocks();
    return this;
  }

  @Override
  boolean dealNext() {
    for (int full = 0; full < sms.length; full++) {
      Sm sm = sm(cursor);
      if (sm.hasRoom()) {
        sm.accept(dealt++, Math.max(freeAt, sm.roomSince() + pace.relaunchCycles()), null);
        freeAt += pace.blockCycles();
        if (dealt <= fillsFrom) {
          cursor = (cursor + (shuffle == null ? 1 : shuffle.nextInt(sms.length))) % sms.length;
        }
        return true;
      }
      cursor = (cursor + 1) % sms.length;
    }
    return false;
  }

  @Override
  boolean hasRoom() {
    return Arrays.stream(sms).anyMatch(sm -> sm == null || sm.hasRoom());
  }
}
