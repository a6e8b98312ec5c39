package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.BackingMemory;
import io.github.warpsim.cache.L2Spec;
import io.github.warpsim.cache.SlicedL2;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.timing.Crossbar;
import io.github.warpsim.memory.timing.Dram;
import io.github.warpsim.memory.timing.HostLink;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Kind;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Message;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the SMs share: the crossbar, the L2, DRAM and the host link. Every unit on a line's way is
 * offered it at the cycle of its issue, and the line is as late as the most backed-up of them makes
 * it. That keeps each unit's rate exactly, while no unit has to wait for another's answer.
 */
final class SharedPart {
  /** Fewer lines than this are served sooner than another host thread can be woken. */
  private static final int LINES_WORTH_SHARING = 1024;

  private final SmSpec smSpec;
  private final L2Spec l2Spec;
  private final Crossbar crossbar;
  private final SlicedL2 l2;
  private final Dram dram;
  private final HostLink hostLink;
  private final Distances distances;
  private final Agenda agenda = new Agenda();
  private final SliceWorker soleWorker;
  private final HostThreads.Task task = this::serveColumns;
  private SliceWorker[] workers = {};
  private long lastStore;

  SharedPart(Parameters chip, SmSpec smSpec, L2Spec l2Spec, double smHertz) {
    this.smSpec = smSpec;
    this.l2Spec = l2Spec;
    crossbar = new Crossbar(chip);
    dram = new Dram(chip, l2Spec.slices(), smHertz);
    hostLink = new HostLink(chip, smHertz);
    l2 = new SlicedL2(l2Spec, new Channels(dram, missCycles(chip, l2Spec)));
    distances = new Distances(chip, l2Spec);
    soleWorker = new SliceWorker(l2, l2Spec.slices(), smSpec, 0, 1);
  }

  /** Returns what an idle DRAM adds to a hit. Its latency is a mean over near and far lines. */
  static double missCycles(Parameters chip, L2Spec l2) {
    double hit = l2.latency() + (double) l2.farLatency() * (l2.partitions() - 1) / l2.partitions();
    double latency = chip.positive("dram.latency");
    if (latency < hit) {
      throw chip.invalid(
          "dram.latency", "it includes the way through the L2, so it must be at least " + hit);
    }
    return latency - hit;
  }

  private record Channels(Dram dram, double missCycles) implements BackingMemory {
    @Override
    public double read(int channel, long row, int sectors, double cycle) {
      return dram.read(channel, row, sectors, cycle) + missCycles;
    }

    @Override
    public double write(int channel, long row, int sectors, double cycle) {
      return dram.write(channel, row, sectors, cycle);
    }
  }

  SlicedL2 l2() {
    return l2;
  }

  /** Returns the latency of a hit in the nearest slice. */
  int leastLatency() {
    return distances.least();
  }

  Crossbar crossbar() {
    return crossbar;
  }

  Dram dram() {
    return dram;
  }

  HostLink hostLink() {
    return hostLink;
  }

  /** Returns when the last store of the launch was taken. */
  long lastStore() {
    return Math.max(lastStore, (long) l2.drainedAt());
  }

  Outbox newOutbox(int sm) {
    int group = crossbar.groupOf(sm);
    return new Outbox(group, group % l2Spec.partitions(), distances.from(sm, group));
  }

  void beginLaunch(long blocks) {
    crossbar.beginLaunch(blocks);
    l2.beginLaunch();
    dram.reset();
    hostLink.reset();
    lastStore = 0;
  }

  /**
   * Answers every message that waits in the outboxes, which are in order of SM, on any threads
   * given.
   */
  void serve(List<Outbox> outboxes, @Nullable HostThreads threads, Counters counters) {
    agenda.gather(outboxes);
    if (agenda.size() == 0) {
      return;
    }
    dram.advanceTo(agenda.get(0).cycle);
    if (threads == null || threads.count() == 1 || agenda.lines() < LINES_WORTH_SHARING) {
      soleWorker.serve(agenda, counters);
    } else {
      hire(threads.count());
      threads.run(workers.length, task);
    }
    for (int index = 0; index < agenda.size(); index++) {
      Message message = agenda.get(index);
      if (message.inHostMemory) {
        crossHostLink(message, counters);
      }
      crossPorts(message);
    }
  }

  private void hire(int count) {
    if (workers.length != count) {
      workers = new SliceWorker[count];
      Arrays.setAll(workers, index -> new SliceWorker(l2, l2Spec.slices(), smSpec, index, count));
    }
  }

  private void serveColumns(int worker, Counters counters) {
    workers[worker].serve(agenda, counters);
  }

  /** The L2 counts the sectors of host memory that pass through it, but keeps none. */
  private void crossHostLink(Message message, Counters counters) {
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
        counters.add(message.route.id(), SliceWorker.sectorsOf(message.kind), sectors);
      }
    }
  }

  /** Takes a message through its group's port, and holds its SM back if stores pile up. */
  private void crossPorts(Message message) {
    Outbox outbox = message.outbox;
    Crossbar.Port port = crossbar.groupPort(outbox.group);
    // Requests to read are too small to fill the group's port.
    if (message.kind != Kind.READ && message.flits > 0) {
      message.passed = Math.max(message.passed, port.send(message.flits, message.cycle));
    }
    int answerSectors = 0;
    long last = (long) message.passed;
    for (int index = message.first; index < message.end; index++) {
      long served = outbox.served[index];
      int mask = outbox.masks[index];
      last = Math.max(last, served);
      if (message.kind == Kind.ATOMIC) {
        answerSectors += bitCount(Request.sectorsOf(mask));
      } else if (message.kind == Kind.READ && served >= 0) {
        answerSectors += bitCount(mask);
      }
    }
    if (answerSectors > 0) {
      message.passed = Math.max(message.passed, port.receive(answerSectors, message.cycle));
    }
    if (message.kind == Kind.WRITE || message.kind == Kind.REDUCTION) {
      lastStore = Math.max(lastStore, last);
      outbox.heldUntil = Math.max(outbox.heldUntil, last - smSpec.crossbarQueueCycles);
    }
  }
}
