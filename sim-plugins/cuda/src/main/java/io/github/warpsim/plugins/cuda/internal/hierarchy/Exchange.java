package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.L2Spec;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.timing.HostLink;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Kind;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One launch's traffic between the SMs and what they share. Between epochs it answers every message
 * in three rounds, in each of which the tasks share nothing: groups post their lines, workers serve
 * their columns of the L2, and groups take the answers.
 */
final class Exchange {
  /** Fewer lines than this are served sooner than another host thread can be woken. */
  private static final int LINES_WORTH_SHARING = 512;

  final Routes routes;
  private final SharedPart shared;
  private final SmSpec smSpec;
  private final L2Spec l2Spec;
  private final Group[] groups;
  private final List<SliceWorker> workers = new ArrayList<>();
  private final Agenda hostAgenda = new Agenda();
  private final HostThreads.Task post = (group, counters) -> post(group);
  private final HostThreads.Task serve = (worker, counters) -> serveColumns(worker);
  private final HostThreads.Task deliver = (group, counters) -> deliver(group);

  /** How many workers share out the columns in this epoch, and whose each slice is. */
  private int working;

  private final int[] workerOfSlice;
  private long earliest;
  private long latest;
  private int lines;

  Exchange(SharedPart shared, SmSpec smSpec, L2Spec l2Spec, int instructions) {
    this.shared = shared;
    this.smSpec = smSpec;
    this.l2Spec = l2Spec;
    routes = new Routes(smSpec, instructions);
    workerOfSlice = new int[l2Spec.slices()];
    groups = new Group[shared.crossbar().groups()];
    Arrays.setAll(
        groups,
        group ->
            new Group(
                group,
                group % l2Spec.partitions(),
                shared.l2(),
                shared.crossbar().groupPort(group),
                smSpec.crossbarQueueCycles));
  }

  Outbox newOutbox(int sm) {
    Group group = groups[shared.crossbar().groupOf(sm)];
    Outbox outbox = new Outbox(sm, group.partition, shared.distances().from(sm, group.index));
    group.outboxes.add(outbox);
    group.outboxes.sort(Comparator.comparingInt(each -> each.sm));
    return outbox;
  }

  /** Answers every message that waits, on any threads given. The last epoch says if they pay. */
  void serve(@Nullable HostThreads threads, Counters counters) {
    HostThreads team = lines < LINES_WORTH_SHARING ? null : threads;
    hire(team == null ? 1 : team.count());
    run(team, groups.length, post, counters);
    boolean usesHost = survey();
    if (lines == 0) {
      return;
    }
    shared.dram().advanceTo(earliest);
    run(team, working, serve, counters);
    if (usesHost) {
      serveHost(counters);
    }
    run(team, groups.length, deliver, counters);
  }

  /** Counts the launch's traffic, and returns when its last store was taken. */
  long finish(Counters counters) {
    workers.forEach(worker -> worker.finish(counters));
    long lastStore = Arrays.stream(groups).mapToLong(group -> group.lastStore).max().orElseThrow();
    return Math.max(lastStore, (long) shared.l2().drainedAt());
  }

  private static void run(
      @Nullable HostThreads threads, int tasks, HostThreads.Task task, Counters counters) {
    if (threads != null) {
      threads.run(tasks, task);
      return;
    }
    for (int index = 0; index < tasks; index++) {
      task.run(index, counters);
    }
  }

  private void hire(int threads) {
    int columns = shared.l2().column(workerOfSlice.length - 1) + 1;
    if (working == Math.min(threads, columns)) {
      return;
    }
    working = Math.min(threads, columns);
    Arrays.setAll(workerOfSlice, slice -> shared.l2().column(slice) * working / columns);
    while (workers.size() < working) {
      workers.add(new SliceWorker(shared.l2(), smSpec, routes, groups, workers.size()));
    }
  }

  private void post(int group) {
    groups[group].post(working, workerOfSlice);
  }

  private void serveColumns(int worker) {
    workers.get(worker).serve(earliest, latest);
  }

  private void deliver(int group) {
    groups[group].deliver(workerOfSlice);
  }

  /** Notes the lines and cycles of what was posted, and returns whether any is for host memory. */
  private boolean survey() {
    earliest = Long.MAX_VALUE;
    latest = Long.MIN_VALUE;
    lines = 0;
    boolean usesHost = false;
    for (Group group : groups) {
      earliest = Math.min(earliest, group.agenda.earliest());
      latest = Math.max(latest, group.agenda.latest());
      lines += group.agenda.lines();
      usesHost |= group.usesHost;
    }
    return usesHost;
  }

  private void serveHost(Counters counters) {
    hostAgenda.gather(Arrays.stream(groups).flatMap(group -> group.outboxes.stream()).toList());
    for (int index = 0; index < hostAgenda.size(); index++) {
      if (hostAgenda.get(index).inHostMemory) {
        crossHostLink(hostAgenda.get(index), counters);
      }
    }
  }

  /** The L2 counts the sectors of host memory that pass through it, but keeps none. */
  private void crossHostLink(Message message, Counters counters) {
    HostLink hostLink = shared.hostLink();
    Outbox outbox = message.outbox;
    for (int index = message.first; index < message.end; index++) {
      int mask = outbox.masks[index];
      int sectors = bitCount(message.kind == Kind.READ ? mask : Request.sectorsOf(mask));
      double served = message.cycle;
      if (message.kind != Kind.READ) {
        served = hostLink.write(sectors, message.cycle);
      }
      if (message.kind != Kind.WRITE && sectors > 0) {
        double detour = Math.max(0, hostLink.latency() - l2Spec.latency());
        served = Math.max(served, hostLink.read(sectors, message.cycle) + detour);
      }
      outbox.served[index] = (long) served;
      if (l2Spec.cache().lines() > 0) {
        counters.add(message.route.id(), Tally.sectorsOf(message.kind), sectors);
      }
    }
  }
}
