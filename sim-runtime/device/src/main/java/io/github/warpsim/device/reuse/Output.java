package io.github.warpsim.device.reuse;

import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.memory.internal.space.Snapshot;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A buffer that a launch has written, and what is needed to leave it as that launch did. */
final class Output {
  private final boolean read;

  /** Its bytes before and after the launch, if they were kept. */
  private final @Nullable Snapshot before;

  private final @Nullable Snapshot after;

  /** Whether the launch would leave it as it is, if it has not changed since. */
  private final boolean idempotent;

  private Stamp stamp;

  /** Takes a buffer as the launch has just left it. */
  Output(Allocation buffer, boolean read, @Nullable Snapshot before) {
    this.read = read;
    this.before = before;
    boolean unchanged = before != null && before.matches(buffer);
    after = before == null || unchanged ? before : new Snapshot(buffer);
    idempotent = !read || unchanged;
    stamp = Stamp.of(buffer);
  }

  @Nullable Allocation buffer(DeviceMemory memory) {
    return stamp.live(memory);
  }

  boolean hasCopies() {
    return before != null;
  }

  boolean canNeverBeRedone() {
    return !idempotent && before == null;
  }

  /** Tells whether the launch would change nothing in it. */
  boolean isIntact(DeviceMemory memory) {
    return idempotent && stamp.holds(memory);
  }

  /** Tells whether it is intact, or is again as the launch found it. */
  boolean canBeRedone(DeviceMemory memory) {
    Allocation buffer = buffer(memory);
    return isIntact(memory)
        || (buffer != null && before != null && !stamp.holds(memory) && before.matches(buffer));
  }

  /** Leaves it as the launch would, which must be possible. */
  void redo(DeviceMemory memory) {
    Allocation buffer = Objects.requireNonNull(buffer(memory));
    boolean restores = !isIntact(memory) && after != before;
    if (restores) {
      Objects.requireNonNull(after).restore(buffer, Objects.requireNonNull(before));
    }
    memory.reused(buffer, read, true, restores);
    stamp = Stamp.of(buffer);
  }
}
