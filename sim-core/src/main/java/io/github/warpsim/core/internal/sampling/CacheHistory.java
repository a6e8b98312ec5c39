package io.github.warpsim.core.internal.sampling;

import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Transfer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What has passed through a device's shared caches: launches, copies and memsets. It gives the
 * launch that comes next its <em>context</em>, and holds work back from the caches until a timed
 * launch needs them.
 */
public final class CacheHistory {
  private static final long BASE = 0x9E37_79B9_7F4A_7C15L;
  private static final int MOST_HELD = 4096;

  private final Supplier<MemoryHierarchy> caches;
  private final boolean holdsBack;

  /** The work that the caches have yet to see, while no launch among it was left untimed. */
  private final Deque<Work> held = new ArrayDeque<>();

  /** The same after one was. Only the latest of equal pieces is kept, as a cache would keep it. */
  private final Map<Object, Work> distinct = new Recent<>(MOST_HELD);

  /** The latest distinct pieces that the caches have seen. */
  private final Map<Object, Work> seen = new Recent<>(MOST_HELD);

  private long hash;
  private long length;

  /** The point just before the latest memset that displaced all that the caches held. */
  private @Nullable Mark flush;

  /** A point in the history. */
  public record Mark(long hash, long length) {}

  private record Work(Object identity, Consumer<MemoryHierarchy> action) {}

  /** Takes where the caches are, and whether work may be held back from them. */
  public CacheHistory(Supplier<MemoryHierarchy> caches, boolean holdsBack) {
    this.caches = caches;
    this.holdsBack = holdsBack;
  }

  public Mark now() {
    return new Mark(hash, length);
  }

  /** Returns the point of the latest flush, if there has been one since a mark, or at all. */
  @Nullable Mark flushSince(@Nullable Mark mark) {
    return flush != null && (mark == null || flush.length >= mark.length) ? flush : null;
  }

  /** Returns a hash of all that has happened since a mark. */
  public long since(Mark mark) {
    long shifted = mark.hash;
    long power = BASE;
    for (long steps = length - mark.length; steps != 0; steps >>>= 1, power *= power) {
      shifted *= (steps & 1) == 0 ? 1 : power;
    }
    return hash - shifted;
  }

  /** Passes a copy through the caches. */
  public void copy(Transfer transfer, long to, long from, long bytes) {
    boolean within = transfer == Transfer.DEVICE_TO_DEVICE;
    long target =
        within || transfer == Transfer.PAGEABLE_TO_DEVICE || transfer == Transfer.PINNED_TO_DEVICE
            ? to
            : 0;
    long source =
        within || transfer == Transfer.DEVICE_TO_PAGEABLE || transfer == Transfer.DEVICE_TO_PINNED
            ? from
            : 0;
    note(Objects.hash(buffer(target), buffer(source), bytes));
    hold(
        new Work(
            List.of(target, source, bytes),
            hierarchy -> hierarchy.copy(transfer, to, from, bytes)));
  }

  /** Passes a memset through the caches. */
  public void memset(long address, long bytes) {
    if (holdsBack && caches.get().isFlushedBy(bytes)) {
      flush = now();
    }
    note(Objects.hash(buffer(address), bytes));
    hold(new Work(List.of(address, bytes), hierarchy -> hierarchy.memset(address, bytes)));
  }

  /**
   * Notes a launch that has ended.
   *
   * @param identity equal for launches that make the same accesses
   * @param kind equal for launches of one kernel and shape on the same buffers
   * @param untimed what it touched, unless the caches have seen all of it
   */
  public void launched(Object identity, int kind, @Nullable Sweep untimed) {
    note(kind);
    if (untimed == null) {
      seen.put(identity, new Work(identity, hierarchy -> {}));
      return;
    }
    held.forEach(work -> distinct.put(work.identity, work));
    held.clear();
    distinct.put(identity, new Work(identity, untimed::passThrough));
  }

  /** Notes that the caches have seen only a part of the launch that is noted next. */
  public void disturbed() {
    seen.clear();
  }

  /**
   * Brings the caches up to date. Whole rounds of a loop that they have just seen change nothing.
   */
  public void catchUp() {
    if (!distinct.isEmpty()) {
      List<Object> wanted = new ArrayList<>(distinct.keySet());
      List<Object> latest = new ArrayList<>(seen.keySet());
      int known = latest.isEmpty() ? 0 : wanted.indexOf(latest.get(latest.size() - 1)) + 1;
      boolean repeats =
          known <= latest.size()
              && wanted
                  .subList(0, known)
                  .equals(latest.subList(latest.size() - known, latest.size()));
      distinct.values().stream().skip(repeats ? known : 0).forEach(held::add);
      distinct.clear();
    }
    while (!held.isEmpty()) {
      apply(held.remove());
    }
  }

  private void hold(Work work) {
    if (!distinct.isEmpty()) {
      distinct.put(work.identity, work);
      return;
    }
    held.add(work);
    if (!holdsBack || held.size() > MOST_HELD) {
      apply(held.remove());
    }
  }

  private void apply(Work work) {
    work.action.accept(caches.get());
    seen.put(work.identity, work);
  }

  private void note(int kind) {
    hash = hash * BASE + kind;
    length++;
  }

  /** Buffers lie 4 GiB apart. */
  private static long buffer(long address) {
    return address >>> Integer.SIZE;
  }
}
