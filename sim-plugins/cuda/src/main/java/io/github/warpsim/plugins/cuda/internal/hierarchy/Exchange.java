package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.L2Spec;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.timing.Crossbar;
import io.github.warpsim.memory.timing.HostLink;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Kind;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The traffic between the SMs and what they share. Between epochs it answers every message in three
 * rounds, in each of which the tasks share nothing: groups post their lines, the L2's columns are
 * served, and groups take the answers.
 */
final class Exchange {
  /** Fewer lines than this are served sooner than another host thread can be woken. */
  private static final int LINES_WORTH_SHARING = 512;

  private final SharedPart shared;
  private final SmSpec smSpec;
  private final L2Spec l2Spec;
  private final Group[] groups;

  /** By SM. Like the groups' parcels, they keep the room that they have grown between launches. */
  private final Map<Integer, Outbox> outboxes = new HashMap<>();

  /** One for each host thread. */
  private final List<ColumnWorker> workers = new ArrayList<>();

  private final ColumnWorker.Post posted;
  private final Agenda hostAgenda = new Agenda();
  private final HostThreads.Task post = (group, thread, counters) -> post(group);
  private final HostThreads.Task serve =
      (column, thread, counters) -> workers.get(thread).serve(column);
  private final HostThreads.Task deliver = (group, thread, counters) -> deliver(group);
  private Routes routes;
  private int lines;

  Exchange(SharedPart shared, SmSpec smSpec, L2Spec l2Spec) {
    this.shared = shared;
    this.smSpec = smSpec;
    this.l2Spec = l2Spec;
    routes = new Routes(smSpec, 0);
    groups = new Group[shared.crossbar().groups()];
    posted = new ColumnWorker.Post(groups.length);
    for (int group = 0; group < groups.length; group++) {
      Parcel parcel = new Parcel(group, group % l2Spec.partitions(), shared.l2().columns());
      Crossbar.Port port = shared.crossbar().groupPort(group);
      groups[group] = new Group(parcel, shared.l2(), port, smSpec.crossbarQueueCycles);
    }
  }

  /** Forgets the last launch, for one of so many instructions. */
  void beginLaunch(int instructions) {
    routes = new Routes(smSpec, instructions);
    workers.clear();
    lines = 0;
    for (Group group : groups) {
      group.outboxes.clear();
      group.lastStore = 0;
    }
  }

  Routes routes() {
    return routes;
  }

  /** Returns an SM's outbox, empty, and takes messages from it for the rest of the launch. */
  Outbox connect(int sm) {
    Group group = groups[shared.crossbar().groupOf(sm)];
    Outbox outbox = outboxes.computeIfAbsent(sm, Outbox::new);
    outbox.beginLaunch(shared.distances().from(sm, group.parcel.group, group.parcel.partition));
    group.outboxes.add(outbox);
    group.outboxes.sort(Comparator.comparingInt(each -> each.sm));
    return outbox;
  }

  /** Answers every message that waits, on any threads given. The last epoch says if they pay. */
  void serve(@Nullable HostThreads threads, Counters counters) {
    HostThreads team = lines < LINES_WORTH_SHARING ? null : threads;
    while (workers.size() < (team == null ? 1 : team.count())) {
      workers.add(new ColumnWorker(shared.l2(), smSpec, routes, posted));
    }
    run(team, groups.length, post, counters);
    boolean usesHost = survey();
    if (lines == 0) {
      return;
    }
    shared.dram().advanceTo(posted.earliest);
    run(team, shared.l2().columns(), serve, counters);
    if (usesHost) {
      serveHost(counters);
    }
    run(team, groups.length, deliver, counters);
  }

  /** Adds the L2's traffic since the last call to the counters. */
  void count(Counters counters) {
    workers.forEach(worker -> worker.count(counters));
  }

  /** Returns when the last store was taken. */
  long lastStore() {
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
      task.run(index, 0, counters);
    }
  }

  private void post(int group) {
    groups[group].post();
  }

  private void deliver(int group) {
    groups[group].deliver();
  }

  /** Notes what was posted, and returns whether any message is for host memory. */
  private boolean survey() {
    posted.count = 0;
    posted.earliest = Long.MAX_VALUE;
    posted.latest = Long.MIN_VALUE;
    lines = 0;
    boolean usesHost = false;
    for (Group group : groups) {
      if (group.agenda.size() > 0) {
        posted.parcels[posted.count++] = group.parcel;
        posted.earliest = Math.min(posted.earliest, group.agenda.earliest());
        posted.latest = Math.max(posted.latest, group.agenda.latest());
        lines += group.agenda.lines();
        usesHost |= group.usesHost;
      }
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
      int mask = outbox.mask(index);
      int sectors = bitCount(message.kind == Kind.READ ? mask : Request.sectorsOf(mask));
      double served = message.cycle;
      if (message.kind != Kind.READ) {
        served = hostLink.write(sectors, message.cycle);
      }
      if (message.kind != Kind.WRITE && sectors > 0) {
        double detour = Math.max(0, hostLink.latency() - l2Spec.latency());
        served = Math.max(served, hostLink.read(sectors, message.cycle) + detour);
      }
      outbox.answer(index, (long) served);
      if (l2Spec.cache().lines() > 0) {
        counters.add(message.route.id(), Tally.sectorsOf(message.kind), sectors);
      }
    }
  }
}
