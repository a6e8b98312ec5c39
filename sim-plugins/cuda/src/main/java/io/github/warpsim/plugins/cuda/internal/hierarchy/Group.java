package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.SlicedL2;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.timing.Crossbar;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Kind;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The SMs that share a port of the crossbar. Between epochs it deals their lines into a parcel for
 * each {@link SliceWorker}, and then brings the answers back through the port.
 */
final class Group {
  /** In order of SM. */
  final List<Outbox> outboxes = new ArrayList<>();

  final int index;
  final int partition;
  final Agenda agenda = new Agenda();
  Parcel[] parcels = {};

  /** Whether a message of this epoch is for host memory, which no parcel carries. */
  boolean usesHost;

  /** When its last store was taken. */
  long lastStore;

  private final SlicedL2 l2;
  private final Crossbar.Port port;
  private final int queueCycles;

  Group(int index, int partition, SlicedL2 l2, Crossbar.Port port, int queueCycles) {
    this.index = index;
    this.partition = partition;
    this.l2 = l2;
    this.port = port;
    this.queueCycles = queueCycles;
  }

  /** Takes the messages that wait, and packs each line for the worker that owns its slice. */
  void post(int workers, int[] workerOfSlice) {
    agenda.gather(outboxes);
    if (parcels.length < workers) {
      parcels = Stream.generate(Parcel::new).limit(workers).toArray(Parcel[]::new);
    }
    for (int worker = 0; worker < workers; worker++) {
      parcels[worker].reset(agenda.lines());
    }
    usesHost = false;
    for (int at = 0; at < agenda.size(); at++) {
      Message message = agenda.get(at);
      usesHost |= message.inHostMemory;
      if (!message.inHostMemory) {
        post(message, workerOfSlice);
      }
    }
  }

  private void post(Message message, int[] workerOfSlice) {
    Outbox outbox = message.outbox;
    int purpose = Tally.key(message.route, message.kind);
    for (int line = message.first; line < message.end; line++) {
      long place = outbox.places[line];
      int mask = outbox.masks[line];
      if (mask != 0) {
        int repeats = message.kind == Kind.READ ? 0 : outbox.details[line];
        parcelOf(place, workerOfSlice).add(place, message.cycle, mask, repeats, purpose);
      }
    }
  }

  private Parcel parcelOf(long place, int[] workerOfSlice) {
    return parcels[workerOfSlice[l2.entry(place, partition)]];
  }

  /** Puts the answers in the outboxes. The slices are owned as they were for {@link #post}. */
  void deliver(int[] workerOfSlice) {
    for (int at = 0; at < agenda.size(); at++) {
      Message message = agenda.get(at);
      Outbox outbox = message.outbox;
      for (int line = message.first; !message.inHostMemory && line < message.end; line++) {
        if (outbox.masks[line] != 0) {
          Parcel parcel = parcelOf(outbox.places[line], workerOfSlice);
          outbox.served[line] = parcel.answers[parcel.taken++];
        }
      }
      crossPort(message);
    }
    for (int sm = 0; sm < outboxes.size(); sm++) {
      outboxes.get(sm).markAnswered();
    }
  }

  /** Takes a message through the port, and holds its SM back if stores pile up. */
  private void crossPort(Message message) {
    Outbox outbox = message.outbox;
    // Requests to read are too small to fill the group's port.
    if (message.kind != Kind.READ && message.flits > 0) {
      message.passed = Math.max(message.passed, port.send(message.flits, message.cycle));
    }
    if (message.kind == Kind.WRITE || message.kind == Kind.REDUCTION) {
      long last = (long) message.passed;
      for (int line = message.first; line < message.end; line++) {
        last = Math.max(last, outbox.served[line]);
      }
      lastStore = Math.max(lastStore, last);
      outbox.heldUntil = Math.max(outbox.heldUntil, last - queueCycles);
      return;
    }
    int sectors = 0;
    for (int line = message.first; line < message.end; line++) {
      if (message.kind == Kind.ATOMIC) {
        sectors += bitCount(Request.sectorsOf(outbox.masks[line]));
      } else if (outbox.served[line] >= 0) {
        sectors += bitCount(outbox.masks[line]);
      }
    }
    if (sectors > 0) {
      message.passed = Math.max(message.passed, port.receive(sectors, message.cycle));
    }
  }
}
