package io.github.warpsim.core.spi;

/**
 * The host threads of a launch, for work whose outcome does not depend on who does it. Implemented
 * by the simulator only.
 */
public interface HostThreads {
  /** Returns how many there are. */
  int count();

  /** Returns the counters of the thread that coordinates the launch. */
  Counters counters();

  /** Runs the tasks 0 to {@code tasks - 1} in any order, and returns when all are done. */
  void run(int tasks, Task task);

  /** One of several independent pieces of work. */
  interface Task {
    /**
     * Does one piece.
     *
     * @param thread the number, below {@link #count}, of the thread that runs it
     * @param counters that thread's
     */
    void run(int index, int thread, Counters counters);
  }
}
