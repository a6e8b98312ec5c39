package io.github.warpsim.core.internal.timing;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Lets only so many of an SM's resident warps run, and holds the others in order. No chip does
 * this; {@code sm.maxActiveWarps} asks what a launch would do with fewer threads sharing the
 * caches.
 */
final class WarpGate {
  private final Queue<WarpTimer> held = new ArrayDeque<>();
  private int room;

  /** A limit of 0 is none. */
  WarpGate(int limit) {
    room = limit == 0 ? Integer.MAX_VALUE / 2 : limit;
  }

  /** Returns whether a warp may run now. If not, a later {@link #leave} returns it. */
  boolean enter(WarpTimer warp) {
    if (room == 0) {
      held.add(warp);
      return false;
    }
    room--;
    return true;
  }

  /** Gives up a place, and returns the warp that takes it, if one was waiting. */
  @Nullable WarpTimer leave() {
    if (holdsAny()) {
      return held.poll();
    }
    room++;
    return null;
  }

  boolean holdsAny() {
    return room == 0 && !held.isEmpty();
  }
}
