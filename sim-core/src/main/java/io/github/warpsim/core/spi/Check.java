package io.github.warpsim.core.spi;

import io.github.warpsim.core.Finding;
import java.util.function.Consumer;

/** Looks for faults in the launches of one device. */
public interface Check {
  /** Returns whether it runs even without {@code --check}. */
  default boolean always() {
    return false;
  }

  /**
   * Returns what watches one launch.
   *
   * @param findings keeps the first of each kind and pair of lines, and adds up the counts
   */
  Observer watch(LaunchInfo launch, Consumer<Finding> findings);
}
