package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.MemoryHierarchy;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The host threads of one launch, each with its own counters. While it is observed, only the first
 * runs SMs.
 */
final class Workers implements HostThreads {
  private final ThreadTeam team;
  private final ThreadTeam alone = new ThreadTeam(1);
  private final LaunchState launch;
  private final List<Worker> workers;
  private Runnable chore = ThreadTeam.NO_CHORE;

  Workers(ThreadTeam team, LaunchState launch, Supplier<Worker> factory) {
    this.team = team;
    this.launch = launch;
    workers = Stream.generate(factory).limit(team.size()).toList();
  }

  List<Worker> all() {
    return workers;
  }

  /** Runs tasks that need a thread's whole worker, which is at its number in {@link #all}. */
  void runOnWorkers(int tasks, ThreadTeam.Work work) {
    team.run(tasks, work, ThreadTeam.NO_CHORE);
  }

  /**
   * Ends a hierarchy's epoch, and does a chore that is independent of that. The calling thread does
   * the chore while the others start on the hierarchy's first tasks, if it has any.
   */
  void endEpoch(MemoryHierarchy hierarchy, Runnable meanwhile) {
    chore = meanwhile;
    hierarchy.endEpoch(this);
    takeChore().run();
  }

  private Runnable takeChore() {
    Runnable taken = chore;
    chore = ThreadTeam.NO_CHORE;
    return taken;
  }

  @Override
  public int count() {
    return workers.size();
  }

  @Override
  public Counters counters() {
    return workers.get(0).counters;
  }

  @Override
  public void run(int tasks, Task task) {
    (launch.observedInStep ? alone : team)
        .run(
            tasks,
            (thread, index) -> task.run(index, thread, workers.get(thread).counters),
            takeChore());
  }
}
