package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.internal.space.Spaces;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.ptx.StateSpace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the buffer or variable that an address was meant for. */
final class Regions {
  private final DeviceMemory memory;
  private final Spaces.Layout layout;

  Regions(DeviceMemory memory, Spaces.Layout layout) {
    this.memory = memory;
    this.layout = layout;
  }

  /** Returns the region that holds an address, or else is nearest to it. */
  Optional<Region> nearest(StateSpace space, long address) {
    Allocation holder = space == StateSpace.GLOBAL ? memory.find(address) : null;
    if (holder != null) {
      return Optional.of(holder.region());
    }
    return candidates(space).min(Comparator.comparingDouble(region -> distance(region, address)));
  }

  static double distance(Region region, long address) {
    double offset = (double) address - region.start();
    return offset < 0 ? -offset : Math.max(0, offset - region.bytes() + 1);
  }

  private Stream<Region> candidates(StateSpace space) {
    return switch (space) {
      case GLOBAL -> memory.allocations().stream().map(Allocation::region).filter(r -> r.bytes() > 0);
      case CONST ->
          ((LoadedModule) layout.module())
              .symbols().values().stream()
                  .filter(symbol -> symbol.variable().space() == StateSpace.CONST)
                  .map(s -> new Region(s.variable().name(), s.offset(), s.variable().bytes(), false));
      default -> layout.variables().getOrDefault(space, List.of()).stream();
    };
  }
}
