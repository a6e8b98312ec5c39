package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.spi.CacheEvent;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.L1Listener;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.core.spi.TimingObserver;
import io.github.warpsim.core.spi.WarpScheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells observers and a listening policy of an SM's issues, completions and L1 events. It stands
 * between the SM and its memory, and only if something listens.
 */
final class SmEvents implements SmMemory {
  private final int sm;
  private final SmMemory memory;
  private final @Nullable L1Listener policy;
  private final TimingObserver[] observers;

  /**
   * The requests that the next epoch will answer. A warp's requests can share a ticket, so for
   * observers the memory is given an index into this list in its place.
   */
  private final List<Pending> pending = new ArrayList<>();

  /** The warp and the operation whose requests are being sent, if any. */
  private @Nullable WarpTimer warp;

  private Bundle.@Nullable Transaction transaction;

  private static final class Pending {
    final WarpTimer warp;
    final int id;
    final int ticket;
    final long sentAt;
    long answeredAt;

    Pending(WarpTimer warp, int id, int ticket, long sentAt) {
      this.warp = warp;
      this.id = id;
      this.ticket = ticket;
      this.sentAt = sentAt;
    }
  }

  private SmEvents(
      int sm, SmMemory memory, @Nullable L1Listener policy, List<TimingObserver> observers) {
    this.sm = sm;
    this.memory = memory;
    this.policy = policy;
    this.observers = observers.toArray(TimingObserver[]::new);
  }

  /** Returns null if nothing listens. */
  static @Nullable SmEvents of(
      int sm, SmMemory memory, WarpScheduler policy, List<TimingObserver> observers) {
    L1Listener listener = policy instanceof L1Listener listening ? listening : null;
    if (listener == null && observers.isEmpty()) {
      return null;
    }
    SmEvents events = new SmEvents(sm, memory, listener, observers);
    memory.listen((event, ownSm, line, cycle) -> events.l1(event, line, cycle));
    return events;
  }

  void issued(WarpTimer timer, Bundle bundle, long cycle) {
    if (bundle.instructions() > 0) {
      for (TimingObserver observer : observers) {
        observer.issued(sm, timer, bundle.firstId(), bundle.instructions(), cycle);
      }
    }
  }

  /** Says whose the requests that follow are. Those of a bulk copy have no transaction. */
  void sending(WarpTimer timer, Bundle.@Nullable Transaction next) {
    warp = timer;
    transaction = next;
  }

  @Override
  public long issue(Request request, long cycle, int ticket, Counters counters) {
    if (ticket < 0 || observers.length == 0) {
      return memory.issue(request, cycle, ticket, counters);
    }
    WarpTimer sender = Objects.requireNonNull(warp);
    long answer = memory.issue(request, cycle, pending.size(), counters);
    if (answer == PENDING) {
      pending.add(new Pending(sender, request.site().id(), ticket, cycle));
    } else {
      completed(sender, request.site().id(), cycle, answer);
    }
    return answer;
  }

  @Override
  public long issueShared(int passes, long cycle) {
    long answer = memory.issueShared(passes, cycle);
    if (warp != null && transaction != null && transaction.entry() >= 0) {
      completed(warp, transaction.id(), cycle, answer);
    }
    return answer;
  }

  @Override
  public void collect(Completions completions, Counters counters) {
    warp = null;
    if (observers.length == 0) {
      memory.collect(completions, counters);
      return;
    }
    memory.collect(
        (index, cycle) -> {
          Pending request = pending.get(index);
          request.answeredAt = Math.max(request.answeredAt, cycle);
          completions.complete(request.ticket, cycle);
        },
        counters);
    pending.forEach(each -> completed(each.warp, each.id, each.sentAt, each.answeredAt));
    pending.clear();
  }

  @Override
  public long acceptsAt() {
    return memory.acceptsAt();
  }

  @Override
  public void beginBulk(long tensorMap, int promotionBytes, long cycle) {
    memory.beginBulk(tensorMap, promotionBytes, cycle);
  }

  @Override
  public long bulkAcceptsAt() {
    return memory.bulkAcceptsAt();
  }

  @Override
  public long fence(long cycle, boolean acquires) {
    return memory.fence(cycle, acquires);
  }

  @Override
  public long storesDrainAt() {
    return memory.storesDrainAt();
  }

  private void completed(WarpTimer timer, int id, long sentAt, long cycle) {
    for (TimingObserver observer : observers) {
      observer.completed(sm, timer, id, sentAt, cycle);
    }
  }

  private void l1(CacheEvent event, long line, long cycle) {
    if (policy != null) {
      policy.l1(event, warp, line, cycle);
    }
    for (TimingObserver observer : observers) {
      observer.l1(sm, event, warp, line, cycle);
    }
  }
}
