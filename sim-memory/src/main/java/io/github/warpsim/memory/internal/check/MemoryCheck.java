package io.github.warpsim.memory.internal.check;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.Consistency;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import java.util.function.Consumer;

/** Looks for races, missing fences, and stale and uninitialised reads, on any chip. */
public final class MemoryCheck implements Check {
  private final DeviceMemory memory;
  private final Consistency consistency;
  private long lastWatched;

  public MemoryCheck(DeviceMemory memory, Consistency consistency) {
    this.memory = memory;
    this.consistency = consistency;
  }

  @Override
  public Observer watch(LaunchInfo launch, Consumer<Finding> findings) {
    // A launch that was not watched may have written any part of a buffer that it wrote at all.
    for (Allocation buffer : memory.allocations()) {
      if (buffer.lastWritten() > lastWatched) {
        buffer.assumeWritten();
      }
    }
    lastWatched = memory.launches();
    return new LaunchWatcher(memory, launch, consistency, findings);
  }
}
