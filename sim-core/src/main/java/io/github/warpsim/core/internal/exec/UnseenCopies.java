package io.github.warpsim.core.internal.exec;

import java.util.ArrayDeque;
import java.util.function.Consumer;

/**
 * A warp's asynchronous copies whose stores the observer has not been shown. It sees them when they
 * are waited for, so that using the data any sooner is a finding.
 */
public final class UnseenCopies {
  private record Copy(long group, Consumer<Path> show) {}

  private final ArrayDeque<Copy> copies = new ArrayDeque<>(0);
  private long openGroup;

  void clear() {
    copies.clear();
  }

  public void add(Consumer<Path> show) {
    copies.add(new Copy(openGroup, show));
  }

  public void commit() {
    openGroup++;
  }

  /** Shows the committed groups, except for the latest so many; -1 shows the open group too. */
  public void land(Path path, long except) {
    while (!copies.isEmpty() && copies.getFirst().group() < openGroup - except) {
      copies.removeFirst().show().accept(path);
    }
  }
}
