package io.github.warpsim.memory.internal.check;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The signals of one address space, by the address of the write. Most addresses have none. */
final class Signals {
  private static final int PAGE_SHIFT = 8;

  /** A page holds every fourth address, so aligned words take one entry each. */
  private final Map<Long, @Nullable Signal[]> pages = new HashMap<>();

  boolean isEmpty() {
    return pages.isEmpty();
  }

  void clear() {
    pages.clear();
  }

  /** Returns what was put at an address, or null. */
  @Nullable Signal find(long address) {
    @Nullable Signal[] page = pages.isEmpty() ? null : pages.get(key(address));
    return page == null ? null : page[index(address)];
  }

  Signal get(long address) {
    return Objects.requireNonNullElse(find(address), Signal.NONE);
  }

  void put(long address, Signal signal) {
    pages.computeIfAbsent(key(address), key -> new Signal[1 << PAGE_SHIFT - 2])[index(address)] =
        signal;
  }

  private static long key(long address) {
    return address >> PAGE_SHIFT << 2 | address & 3;
  }

  private static int index(long address) {
    return ((int) address & (1 << PAGE_SHIFT) - 1) >> 2;
  }
}
