package io.github.warpsim.device.order;

import io.github.warpsim.core.Severity;
import io.github.warpsim.core.internal.footprint.ByteRange;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.footprint.Touch.Kind;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Checks the CPU's own accesses against the work that is done, but that it has not waited for. */
public final class HostAccesses {
  private static final Comparator<ByteRange> BY_START = Comparator.comparingLong(ByteRange::start);

  private final Shadow shadow;
  private final HappensBefore order;
  private final OrderFindings findings;
  private final DeviceMemory memory;

  /** The buffers that may have such work on them, and whether the last look found any. */
  private final Map<Allocation, Boolean> inUse = new LinkedHashMap<>();

  private Watcher watcher = Watcher.NONE;
  private boolean learnt;

  /** Catches the CPU's accesses to bytes that are in use. */
  public interface Watcher {
    /** For a host that announces its accesses. */
    Watcher NONE = (start, end, written) -> {};

    /** Takes a range of which the device has read some bytes, or has written some. */
    void watch(long start, long end, boolean written);

    /** Forgets all ranges. */
    default void clear() {}
  }

  HostAccesses(Shadow shadow, HappensBefore order, OrderFindings findings, DeviceMemory memory) {
    this.shadow = shadow;
    this.order = order;
    this.findings = findings;
    this.memory = memory;
  }

  public void setWatcher(Watcher value) {
    watcher = value;
  }

  /** Takes the ranges that the host has waited for away from the watcher. */
  public void updateWatcher() {
    if (!learnt || inUse.isEmpty()) {
      return;
    }
    learnt = false;
    watcher.clear();
    inUse.replaceAll((buffer, used) -> false);
    for (Map.Entry<Allocation, Boolean> entry : inUse.entrySet()) {
      long first = entry.getKey().start();
      shadow.forEach(
          first,
          first + entry.getKey().bytes(),
          (mark, start, end) -> {
            if (matters(mark)) {
              entry.setValue(true);
              watcher.watch(start, end, mark.kind().writes());
            }
          });
    }
    inUse.values().removeIf(used -> !used);
  }

  /**
   * Checks an access, and returns whether it is in order. Reading a kernel's flag is a wait.
   *
   * @param zeroCopy how grave it is to meet a kernel; meeting a copy or a fill is an error
   */
  public boolean check(long address, long bytes, boolean writes, CallSite site, Severity zeroCopy) {
    ByteRange range = ByteRange.of(address, bytes);
    Map<Mark, Long> met = new LinkedHashMap<>();
    shadow.meet(range, mark -> matters(mark) && mark.isHostFlag(), met::putIfAbsent);
    met.keySet().forEach(flag -> learn(flag.released()));
    met.clear();
    shadow.meet(range, concerns(writes).and(mark -> !mark.isHostFlag()), met::putIfAbsent);
    met.forEach((mark, at) -> findings.hostAccess(writes, site, mark, at, zeroCopy));
    return met.isEmpty();
  }

  /** Returns how far from an address, up to a limit, accesses would need no check. */
  public long harmlessUntil(long address, long limit, boolean writes) {
    return shadow.next(address, limit, concerns(writes));
  }

  /** Orders the host after some operations. */
  void learn(Clock clock) {
    if (!order.host.includes(clock)) {
      order.host = order.host.join(clock);
      learnt = true;
    }
  }

  /** Tells whether the host can reach any of a touch's bytes. */
  boolean reaches(Touch touch) {
    return touch.ranges().stream()
        .map(range -> memory.find(range.start()))
        .anyMatch(buffer -> buffer != null && buffer.isHostVisible());
  }

  /** Hears of a new mark. */
  void marked(Mark mark, List<ByteRange> ranges) {
    Allocation buffer = null;
    for (int index = 0; index < ranges.size(); index++) {
      ByteRange range = ranges.get(index);
      for (long at = range.start(); at < range.end(); at = buffer.start() + buffer.bytes()) {
        buffer = buffer != null && buffer.region().contains(at) ? buffer : memory.find(at);
        if (buffer == null) {
          break;
        }
        if (!buffer.isHostVisible()) {
          index = Math.max(index, firstFrom(ranges, buffer.start() + buffer.bytes()) - 1);
          break;
        }
        if (mark.node().deferred && mark.isHostFlag()) {
          // The host has run meanwhile, and may have seen the flag before anything watched it.
          learn(mark.node().after);
        } else if (matters(mark)) {
          inUse.put(buffer, true);
          long end = Math.min(range.end(), buffer.start() + buffer.bytes());
          watcher.watch(at, end, mark.kind().writes());
        }
      }
    }
  }

  /** Returns the index of the first range that starts at an address or after it. */
  private static int firstFrom(List<ByteRange> ranges, long address) {
    int found = Collections.binarySearch(ranges, ByteRange.of(address, 1), BY_START);
    return found < 0 ? -found - 1 : found;
  }

  private Predicate<Mark> concerns(boolean writes) {
    return mark -> matters(mark) && (writes || mark.kind().writes());
  }

  private boolean matters(Mark mark) {
    return mark.kind() != Kind.FLAG_READ
        && !mark.node().onHost
        && !mark.kind().isLifetime()
        && !order.host.includes(mark.node());
  }
}
