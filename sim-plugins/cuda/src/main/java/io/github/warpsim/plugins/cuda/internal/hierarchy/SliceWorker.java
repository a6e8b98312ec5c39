package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.L2Traffic;
import io.github.warpsim.cache.Lookahead;
import io.github.warpsim.cache.SlicedL2;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Kind;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Message;

/** Serves the lines of an epoch that belong to some of the L2's columns, on one host thread. */
final class SliceWorker {
  private static final int ANTICIPATED_LINES = 64;

  private final SlicedL2 l2;

  private final SmSpec spec;
  private final L2Traffic traffic = new L2Traffic();
  private final Lookahead lookahead = new Lookahead();
  private final boolean[] ownSlices;

  /** Makes one of several workers that share out the columns. */
  SliceWorker(SlicedL2 l2, int slices, SmSpec spec, int index, int workers) {
    this.l2 = l2;

    this.spec = spec;
    ownSlices = new boolean[slices];
    int columns = l2.column(slices - 1) + 1;
    for (int slice = 0; slice < slices; slice++) {
      ownSlices[slice] = l2.column(slice) * workers / columns == index;
    }
  }

  void serve(Agenda agenda, Counters counters) {
    int anticipated = 0;
    for (int index = 0; index < agenda.size(); index++) {
      if (index == anticipated) {
        anticipated = anticipate(agenda, index);
      }
      Message message = agenda.get(index);
      if (!message.inHostMemory) {
        switch (message.kind) {
          case READ -> read(message, counters);
          case WRITE -> write(message);
          case ATOMIC, REDUCTION -> atomic(message);
        }
        count(message, counters);
      }
    }
  }

  /** Returns the counter of the sectors that reach the L2 in messages of a kind. */
  static Metric sectorsOf(Kind kind) {
    return switch (kind) {
      case READ -> CacheMetrics.L2_READS;
      case WRITE -> CacheMetrics.L2_WRITES;
      case ATOMIC -> CacheMetrics.L2_ATOMICS;
      case REDUCTION -> CacheMetrics.L2_REDUCTIONS;
    };
  }

  /** Starts fetching the tags that the next messages need, and returns the first one left out. */
  private int anticipate(Agenda agenda, int from) {
    int next = from;
    for (int lines = 0; next < agenda.size() && lines < ANTICIPATED_LINES; next++) {
      Message message = agenda.get(next);
      Outbox outbox = message.outbox;
      for (int index = message.first; index < message.end; index++, lines++) {
        long place = outbox.places[index];
        int entry = l2.entry(place, outbox.partition);
        if (!ownSlices[entry] || outbox.masks[index] == 0) {
          continue;
        }
        if (message.kind == Kind.READ) {
          l2.anticipateRead(place, entry, lookahead);
        } else {
          l2.anticipateChange(place, outbox.masks[index], entry, lookahead);
        }
      }
    }
    lookahead.fetch();
    return next;
  }

  private void read(Message message, Counters counters) {
    Outbox outbox = message.outbox;

    for (int index = message.first; index < message.end; index++) {
      int sectors = outbox.masks[index];
      long place = outbox.places[index];
      int entry = l2.entry(place, outbox.partition);
      if (sectors == 0 || !ownSlices[entry]) {
        continue;
      }

      long joined = l2.join(place, sectors, entry, outbox.group, message.cycle);
      if (joined == SlicedL2.ALONE) {
        long served =
            (long) l2.read(place, sectors, entry, message.route.inL2(), message.cycle, traffic);
        l2.offer(place, sectors, entry, outbox.group, served);
        outbox.served[index] = served;
      } else {
        outbox.served[index] = -Math.max(1, joined);
        counters.add(message.route.id(), CacheMetrics.L2_MERGED, bitCount(sectors));
      }
    }
  }

  private void write(Message message) {
    Outbox outbox = message.outbox;
    for (int index = message.first; index < message.end; index++) {
      long place = outbox.places[index];
      int entry = l2.entry(place, outbox.partition);
      if (ownSlices[entry]) {

        int words = outbox.masks[index];
        outbox.served[index] =
            (long) l2.write(place, words, entry, message.route.inL2(), message.cycle, traffic);
      }
    }
  }

  /** A slice updates a sector in a cycle, but lanes on one address wait for each other's result. */
  private void atomic(Message message) {
    Outbox outbox = message.outbox;
    double turn = message.route.floating() ? spec.floatAtomicCycles : spec.integerAtomicCycles;
    for (int index = message.first; index < message.end; index++) {
      long place = outbox.places[index];
      int entry = l2.entry(place, outbox.partition);
      if (ownSlices[entry]) {
        int words = outbox.masks[index];
        double cycles = Math.max(bitCount(Request.sectorsOf(words)), outbox.details[index]);
        double chain = outbox.details[index] * turn;
        outbox.served[index] =
            (long) l2.atomic(place, words, entry, cycles, chain, message.cycle, traffic);
      }
    }
  }

  private void count(Message message, Counters counters) {
    int id = message.route.id();
    // Nsight Compute's L2 counters for the L1 leave out what the constant caches fetch.
    if (traffic.sectors() > 0 && message.route.path() != Route.Path.CONSTANT) {
      counters.add(id, sectorsOf(message.kind), traffic.sectors());
      if (traffic.hits() > 0) {
        counters.add(id, CacheMetrics.L2_READ_HITS, traffic.hits());
      }
    }
    traffic.moveTo(counters, id);
  }
}
