package io.github.warpsim.core.internal.engine;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Host threads that share out short batches of tasks. An epoch lasts well under a millisecond, so
 * between batches they spin for a moment before they sleep. The caller works too, and never waits
 * for a thread that has not taken a task.
 */
final class ThreadTeam implements AutoCloseable {
  private static final int SPINS_BEFORE_SLEEP = 1 << 12;

  private final Thread[] helpers;
  private volatile Batch batch = new Batch(0, (thread, task) -> {});
  private volatile boolean closed;
  private boolean started;

  /** A task, and the number of the thread that runs it: 0 is the caller. */
  interface Work {
    void run(int thread, int task);
  }

  private static final class Batch {
    final int tasks;
    final Work work;
    final AtomicInteger taken = new AtomicInteger();
    final AtomicInteger done = new AtomicInteger();
    final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Batch(int tasks, Work work) {
      this.tasks = tasks;
      this.work = work;
    }

    void help(int thread) {
      for (int task = taken.getAndIncrement(); task < tasks; task = taken.getAndIncrement()) {
        try {
          work.run(thread, task);
        } catch (RuntimeException | Error problem) {
          failure.compareAndSet(null, problem);
        }
        done.incrementAndGet();
      }
    }
  }

  ThreadTeam(int threads) {
    helpers = new Thread[Math.max(1, threads) - 1];
  }

  int size() {
    return helpers.length + 1;
  }

  /** Runs the tasks 0 to {@code tasks - 1}, and returns when all are done. */
  void run(int tasks, Work work) {
    if (tasks == 1 || helpers.length == 0) {
      for (int task = 0; task < tasks; task++) {
        work.run(0, task);
      }
      return;
    }
    startHelpers();
    Batch next = new Batch(tasks, work);
    batch = next;
    for (int i = 0; i < Math.min(helpers.length, tasks - 1); i++) {
      LockSupport.unpark(helpers[i]);
    }
    next.help(0);
    for (int spins = 0; next.done.get() < tasks; spins++) {
      if (spins < SPINS_BEFORE_SLEEP) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(1);
      }
    }
    Throwable failure = next.failure.get();
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      throw (RuntimeException) failure;
    }
  }

  private void startHelpers() {
    for (int i = 0; !started && i < helpers.length; i++) {
      int number = i + 1;
      helpers[i] = new Thread(() -> serve(number), "warpsim-" + number);
      helpers[i].setDaemon(true);
      helpers[i].start();
    }
    started = true;
  }

  private void serve(int thread) {
    int spins = 0;
    while (!closed) {
      Batch current = batch;
      if (current.taken.get() < current.tasks) {
        current.help(thread);
        spins = 0;
      } else if (spins++ < SPINS_BEFORE_SLEEP) {
        Thread.onSpinWait();
      } else {
        LockSupport.park();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    for (Thread helper : helpers) {
      LockSupport.unpark(helper);
    }
  }
}
