package io.github.warpsim.cache;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.Outbox.Message;
import io.github.warpsim.cache.Uplink.Kind;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.timing.Crossbar;
import java.util.ArrayList;
import java.util.List;

/**
 * The SMs that share a port of the crossbar. Between epochs it packs their lines into a batch for
 * the L2, and then brings the answers back through the port.
 */
final class CrossbarGroup {
  /** In order of SM. */
  final List<Outbox> outboxes = new ArrayList<>();

  final MessageOrder order = new MessageOrder();
  final L2Batch batch;

  /** Whether a message of this epoch is for host memory, which the batch does not carry. */
  boolean usesHost;

  /** When its last store was taken. */
  long lastStore;

  private final SlicedL2 l2;
  private final Crossbar.Port port;
  private final int queueCycles;

  CrossbarGroup(L2Batch batch, SlicedL2 l2, Crossbar.Port port, int queueCycles) {
    this.batch = batch;
    this.l2 = l2;
    this.port = port;
    this.queueCycles = queueCycles;
  }

  /**
   * Packs the messages that wait. Until it is served, a line's answer is its index in the batch.
   */
  void post() {
    order.gather(outboxes);
    usesHost = false;
    if (order.size() == 0) {
      return;
    }
    batch.clear();
    for (int at = 0; at < order.size(); at++) {
      reserve(order.get(at));
    }
    batch.open();
    for (int at = 0; at < order.size(); at++) {
      pack(order.get(at));
    }
  }

  private void reserve(Message message) {
    Outbox outbox = message.outbox;
    usesHost |= message.inHostMemory;
    for (int line = message.first; line != message.end; line++) {
      int column = SlicedL2.columnOf(outbox.locate(line, l2));
      if (message.outbox.goesToL2(message, line)) {
        batch.reserve(column);
      }
    }
  }

  private void pack(Message message) {
    Outbox outbox = message.outbox;
    int countsKey = L2Counts.key(message.route, message.kind);
    int repeatBits = message.kind == Kind.READ ? 0 : -1;
    for (int line = message.first; line != message.end; line++) {
      if (message.outbox.goesToL2(message, line)) {
        int repeats = outbox.detail(line) & repeatBits;
        outbox.answer(
            line,
            batch.add(outbox.place(line), message.cycle, countsKey, repeats, outbox.mask(line)));
      }
    }
  }

  /** Takes the batch's answers to the outboxes. */
  void deliver() {
    for (int at = 0; at < order.size(); at++) {
      Message message = order.get(at);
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
      outbox.writtenAt = Math.max(outbox.writtenAt, served);
      int mask = outbox.mask(line);
      sectors +=
          served < 0 ? 0 : bitCount(message.kind == Kind.READ ? mask : Request.sectorsOf(mask));
    }
    if (sectors > 0) {
      message.passed = Math.max(message.passed, port.receive(sectors, message.cycle));
    }
  }

  /** Stalls a store's SM if the queues on the store's way are too long. */
  private void holdBack(Message message) {
    long last = (long) message.passed;
    for (int line = message.first; line != message.end; line++) {
      long later = served(message, line) - last;
      last += later & ~(later >> 63);
    }
    lastStore = Math.max(lastStore, last);
    message.outbox.writtenAt = Math.max(message.outbox.writtenAt, last);
    message.outbox.heldUntil = Math.max(message.outbox.heldUntil, last - queueCycles);
  }

  private long served(Message message, int line) {
    long served = message.outbox.answerTo(line);
    return message.outbox.goesToL2(message, line) ? batch.cycles[(int) served] : served;
  }
}
