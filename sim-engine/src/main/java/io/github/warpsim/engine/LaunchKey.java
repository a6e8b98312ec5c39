package io.github.warpsim.engine;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that a launch depends on, memory and caches apart. Some of its arguments may be blanked. */
public final class LaunchKey {
  private final Launch launch;
  private final long stackBytes;
  private final int hash;

  LaunchKey(Launch launch, long stackBytes) {
    this.launch = launch;
    this.stackBytes = stackBytes;
    // A kernel's own hash would go through all its instructions.
    hash = Objects.hash(launch.kernel().name(), launch.grid(), launch.block(), launch.parameters());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LaunchKey key
        && stackBytes == key.stackBytes
        && launch.equals(key.launch);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
