package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.SlicedL2;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.timing.Crossbar;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Kind;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Message;
import java.util.ArrayList;
import java.util.List;

/**
 * The SMs that share a port of the crossbar. Between epochs it packs their lines into a parcel for
 * the L2, and then brings the answers back through the port.
 */
final class Group {
  /** In order of SM. */
  final List<Outbox> outboxes = new ArrayList<>();

  final Agenda agenda = new Agenda();
  final Parcel parcel;

  /** Whether a message of this epoch is for host memory, which the parcel does not carry. */
  boolean usesHost;

  /** When its last store was taken. */
  long lastStore;

  private final SlicedL2 l2;
  private final Crossbar.Port port;
  private final int queueCycles;

  Group(Parcel parcel, SlicedL2 l2, Crossbar.Port port, int queueCycles) {
    this.parcel = parcel;
    this.l2 = l2;
    this.port = port;
    this.queueCycles = queueCycles;
  }

  /** Takes the messages that wait. Until they are answered, a line's answer is its index here. */
  void post() {
    agenda.gather(outboxes);
    usesHost = false;
    if (agenda.size() == 0) {
      return;
    }
    parcel.clear();
    for (int at = 0; at < agenda.size(); at++) {
      announce(agenda.get(at));
    }
    parcel.open();
    for (int at = 0; at < agenda.size(); at++) {
      pack(agenda.get(at));
    }
  }

  private void announce(Message message) {
    Outbox outbox = message.outbox;
    usesHost |= message.inHostMemory;
    for (int line = message.first; line != message.end; line++) {
      int column = SlicedL2.columnOf(outbox.locate(line, l2));
      if (travels(message, line)) {
        parcel.announce(column);
      }
    }
  }

  private void pack(Message message) {
    Outbox outbox = message.outbox;
    int purpose = Tally.key(message.route, message.kind);
    int repeatBits = message.kind == Kind.READ ? 0 : -1;
    for (int line = message.first; line != message.end; line++) {
      if (travels(message, line)) {
        int repeats = outbox.detail(line) & repeatBits;
        outbox.answer(
            line,
            parcel.add(outbox.place(line), message.cycle, purpose, repeats, outbox.mask(line)));
      }
    }
  }

  private static boolean travels(Message message, int line) {
    return !message.inHostMemory && message.outbox.mask(line) != 0;
  }

  /** Takes the parcel's answers to the outboxes. */
  void deliver() {
    for (int at = 0; at < agenda.size(); at++) {
      Message message = agenda.get(at);
      // Requests to read are too small to fill the port.
      if (message.kind != Kind.READ && message.flits > 0) {
        message.passed = Math.max(message.passed, port.send(message.flits, message.cycle));
      }
      if (message.kind.isAnswered()) {
        answer(message);
      } else {
        holdBack(message);
      }
      message.outbox.answered = true;
    }
  }

  private void answer(Message message) {
    Outbox outbox = message.outbox;
    int sectors = 0;
    for (int line = message.first; line != message.end; line++) {
      long served = served(message, line);
      outbox.answer(line, Math.abs(served));
      int mask = outbox.mask(line);
      sectors +=
          served < 0 ? 0 : bitCount(message.kind == Kind.READ ? mask : Request.sectorsOf(mask));
    }
    if (sectors > 0) {
      message.passed = Math.max(message.passed, port.receive(sectors, message.cycle));
    }
  }

  /** Holds a store's SM back if they pile up. */
  private void holdBack(Message message) {
    long last = (long) message.passed;
    for (int line = message.first; line != message.end; line++) {
      long later = served(message, line) - last;
      last += later & ~(later >> 63);
    }
    lastStore = Math.max(lastStore, last);
    message.outbox.heldUntil = Math.max(message.outbox.heldUntil, last - queueCycles);
  }

  private long served(Message message, int line) {
    long served = message.outbox.answerTo(line);
    return travels(message, line) ? parcel.cycles[(int) served] : served;
  }
}
