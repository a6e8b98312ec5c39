package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.spi.WarpScheduler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Decides which of an SM's warps has the next turn. It keeps the warps that can run with their
 * {@link SubCore}s, and sets aside those that the policy or the {@link WarpGate} holds back. Times
 * are in {@link Ticks}.
 */
final class WarpArbiter {
  /**
   * A polling loop that counts its tries is never seen to spin, so a held warp is let go after this
   * many laps.
   */
  private static final int PATIENCE_LAPS = 512;

  private final WarpTimer[] timers;
  private final WarpScheduler policy;
  private final SubCore[] subCores;
  private final SubCoreQueue queue;
  private final WarpGate gate;

  /** The warps that the policy holds back, in the order in which it did so. */
  private final List<WarpTimer> held = new ArrayList<>();

  private int activeWarps;
  private int pollingLaps;

  WarpArbiter(WarpTimer[] timers, int schedulers, int maxActiveWarps, WarpScheduler policy) {
    this.timers = timers;
    this.policy = policy;
    subCores = new SubCore[schedulers];
    int capacity = timers.length / schedulers + 1;
    Arrays.setAll(subCores, index -> new SubCore(index, capacity, timers, policy));
    queue = new SubCoreQueue(schedulers);
    gate = new WarpGate(maxActiveWarps);
  }

  /** Returns the tick of the next turn. */
  long nextAt() {
    return queue.firstAt();
  }

  /** Takes out the warp whose turn is next. Call {@link #schedule} before the next. */
  WarpTimer take() {
    return timers[subCores[queue.first()].take()];
  }

  /** Sets aside the warp that was taken, and returns true, if the policy holds it back. */
  boolean holds(WarpTimer timer, long now) {
    if (!policy.holds(timer, Ticks.cycle(now))
        || timer.exempt
        || timer.exited
        || activeWarps - held.size() == 1) {
      return false;
    }
    timer.readyAt = now;
    held.add(timer);
    return true;
  }

  /** Issues a bundle, and returns when the pipes let its warp go on. */
  long issue(WarpTimer timer, Bundle bundle, long now) {
    if (bundle.instructions() > 0) {
      policy.issued(timer, bundle.instructions(), Ticks.cycle(now));
    }
    return subCores[timer.scheduler].issue(bundle, now);
  }

  /** Returns whether the pipe that held up the latest bundle longest was that of requests. */
  boolean waitedForRequests(WarpTimer timer) {
    return subCores[timer.scheduler].slowestPipe == Pipe.REQUEST.ordinal();
  }

  /** Holds the scheduler of the warp that was taken, for instructions that are in no bundle. */
  void occupy(WarpTimer timer, long now, long ticks) {
    subCores[timer.scheduler].occupy(now, ticks);
  }

  /** Queues a warp for its next turn, unless the tick is {@link Ticks#NEVER}. */
  void schedule(WarpTimer timer, long tick) {
    SubCore subCore = subCores[timer.scheduler];
    if (tick != Ticks.NEVER) {
      timer.readyAt = tick;
      subCore.add(timer.slot, tick);
    }
    queue.update(subCore);
  }

  /** Takes in a warp that starts or leaves a barrier. It waits if too many are active. */
  void enter(WarpTimer timer, long tick) {
    timer.readyAt = tick;
    if (gate.enter(timer)) {
      activate(timer, tick);
    }
  }

  /** A warp ends or waits at a barrier, which may make room for another. */
  void leave(WarpTimer timer, long now) {
    timer.active = false;
    timer.exempt = false;
    activeWarps--;
    admitNext(now);
    reconsider(now);
  }

  /** A warp has gone round a loop that changes nothing, so it may wait for one that is held. */
  void spun(long now) {
    if (gate.holdsAny()) {
      admitNext(now);
    }
    exemptOne(now);
  }

  /** A warp has gone round a loop that reads what other warps may write. */
  void polled(long now) {
    if ((!held.isEmpty() || gate.holdsAny()) && ++pollingLaps % PATIENCE_LAPS == 0) {
      spun(now);
    }
  }

  /** Releases the warps that the policy holds no longer, and one if no other could run. */
  void reconsider(long now) {
    for (int at = 0; at < held.size(); ) {
      if (policy.holds(held.get(at), Ticks.cycle(now))) {
        at++;
      } else {
        release(at, now);
      }
    }
    if (!held.isEmpty() && held.size() == activeWarps) {
      release(0, now);
    }
  }

  private void exemptOne(long now) {
    if (!held.isEmpty()) {
      held.get(0).exempt = true;
      release(0, now);
    }
  }

  /** Its {@code readyAt} stays, so the time that it was held counts as not selected. */
  private void release(int at, long now) {
    WarpTimer timer = held.remove(at);
    subCores[timer.scheduler].add(timer.slot, now);
    queue.update(subCores[timer.scheduler]);
  }

  private void admitNext(long now) {
    WarpTimer next = gate.leave();
    if (next != null) {
      activate(next, Math.max(now, next.readyAt));
    }
  }

  private void activate(WarpTimer timer, long tick) {
    timer.active = true;
    activeWarps++;
    schedule(timer, tick);
  }
}
