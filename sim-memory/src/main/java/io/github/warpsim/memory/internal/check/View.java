package io.github.warpsim.memory.internal.check;

import io.github.warpsim.core.spi.Site;

/**
 * What a thread knows, beyond what its own block's full barriers and its own warp's full
 * synchronisations tell it.
 *
 * @param known the accesses that happen before its next one
 * @param acquired those of them that an acquiring fence has followed, and so no cache can hide
 * @param toDevice the accesses that a flag from it would hand to any thread
 * @param toBlock the accesses that a flag from it would hand to its own block
 */
record View(Clock known, Clock acquired, Clock toDevice, Clock toBlock) {
  static final View EMPTY = new View(Clock.EMPTY, Clock.EMPTY, Clock.EMPTY, Clock.EMPTY);

  View join(View other) {
    if (other == this || other == EMPTY) {
      return this;
    }
    if (this == EMPTY) {
      return other;
    }
    return new View(
        known.join(other.known),
        acquired.join(other.acquired),
        toDevice.join(other.toDevice),
        toBlock.join(other.toBlock));
  }

  View learning(Clock clock) {
    Clock joined = known.join(clock);
    return joined == known ? this : new View(joined, acquired, toDevice, toBlock);
  }

  View acquiring() {
    return acquired == known ? this : new View(known, known, toDevice, toBlock);
  }

  /** Returns the view after a fence, given what the thread has done or knows implicitly. */
  View releasing(Clock own, Site.Scope scope) {
    Clock all = known.join(own);
    return new View(known, acquired, scope == Site.Scope.BLOCK ? toDevice : all, all);
  }

  boolean hasFenced() {
    return toBlock != Clock.EMPTY;
  }
}
