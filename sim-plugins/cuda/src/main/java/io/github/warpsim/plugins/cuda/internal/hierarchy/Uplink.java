package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.L1Cache;
import io.github.warpsim.cache.SectoredCache;
import io.github.warpsim.cache.SlicedL2;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.memory.timing.Crossbar;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Kind;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Message;

/**
 * An SM's way to the L2. It makes a message of the lines that one request needs, charges it to the
 * SM's port, and in the next epoch turns the answers into ready cycles. Flits are counted as the
 * H100's rates show them to be (tools/probes/memory_rates.cu).
 */
final class Uplink {
  private final Outbox outbox;

  private final Crossbar.Port port;
  private final StoreBuffer storeBuffer;

  private final int queueCycles;

  @SuppressWarnings("NullAway.Init") // set by open
  private Message message;

  private int answerSectors;
  private double start;

  Uplink(SmSpec spec, SharedPart shared, Outbox outbox) {
    this.outbox = outbox;

    port = shared.crossbar().newSmPort();
    storeBuffer = new StoreBuffer(spec.storeBufferLines, spec.storeBufferCycles);

    queueCycles = spec.crossbarQueueCycles;
  }

  /** Starts the message of a request that issued at a cycle and reached the L1 at {@code start}. */
  Message open(Kind kind, Route route, boolean inHostMemory, long cycle, double start) {
    this.start = start;
    answerSectors = 0;
    message = outbox.open(kind, route, inHostMemory, cycle);
    return message;
  }

  /** Asks for sectors, to fill a slot of the message's cache unless that is absent. */
  void read(long line, int sectors, int slot) {
    outbox.add(line, sectors, slot);
    message.flits++;
    answerSectors += bitCount(sectors);
  }

  /** Waits for what an earlier message is bringing to a slot. */
  void await(int slot) {
    outbox.add(0, 0, slot);
  }

  /** Stores words of a line, for a request whose last pass through the L1 is at the given cycle. */
  void write(long line, int words, double lastPass) {
    int held = storeBuffer.join(line, start);
    if (held == StoreBuffer.ABSENT) {
      storeBuffer.hold(line, outbox.add(line, words, 0), Math.max(lastPass, port.sentAt()));
      message.flits += SlicedL2.flits(words);
    } else {
      storeBuffer.prolong(line, lastPass);
      int before = outbox.mask(held);
      outbox.addToMask(held, words);
      message.flits += Math.max(0, SlicedL2.flits(before | words) - SlicedL2.flits(before));
    }
  }

  /** Returns whether a store of so many lines can merge with others. If not, it pushes them out. */
  boolean buffers(int lines) {
    return storeBuffer.admits(lines);
  }

  /** Stores words of a line, past the store buffer. */
  void writeAlone(long line, int words) {
    outbox.add(line, words, 0);
    message.flits += SlicedL2.flits(words);
  }

  /** Updates words of a line, of which the most wanted is the target of {@code repeats} lanes. */
  void atomic(long line, int words, int lanes, int repeats) {
    outbox.add(line, words, repeats);
    // Lanes on one address travel one by one, and a lone reduction's operand fits in its header.
    boolean answers = message.kind == Kind.ATOMIC;
    int perLane = answers ? 2 : 1;
    message.flits +=
        lanes == repeats ? lanes * perLane : SlicedL2.flits(words) + (repeats - 1) * perLane;
    answerSectors += answers ? bitCount(Request.sectorsOf(words)) : 0;
  }

  /** Sends the open message, and returns whether there is an answer to wait for. */
  boolean send() {
    double sent = message.flits == 0 ? start : port.send(message.flits, start);
    message.passed = answerSectors == 0 ? sent : Math.max(sent, port.receive(answerSectors, start));
    return outbox.close(message);
  }

  /** Returns the first cycle at which the queues have room for another request. */
  long acceptsAt() {
    return Math.max(outbox.heldUntil, (long) port.sentAt() - queueCycles);
  }

  double busy() {
    return port.busy();
  }

  /** Fills the caches with the last epoch's answers, and completes the requests that waited. */
  void collect(SmMemory.Completions completions) {
    if (!outbox.answered) {
      return;
    }
    for (int index = 0; index < outbox.messageCount; index++) {
      Message answered = outbox.messages[index];
      if (answered.kind == Kind.READ || answered.ticket >= 0) {
        long ready = Math.max(answered.ready, arrive(answered) + answered.detour);
        if (answered.ticket >= 0) {
          completions.complete(answered.ticket, ready);
        }
      }
    }
    outbox.clear();
    storeBuffer.drain();
  }

  /** Returns when the last of a message's lines is back. */
  private long arrive(Message answered) {
    L1Cache cache = answered.cache;
    long last = 0;
    long passed = (long) answered.passed;
    for (int index = answered.first; index != answered.end; index++) {
      int slot = outbox.detail(index);
      long arrival = Math.max(outbox.answerTo(index), passed) + outbox.latency(index);
      if (cache != null && outbox.mask(index) == 0) {
        arrival = cache.arrivesAt(slot);
      } else if (cache != null && slot != SectoredCache.ABSENT) {
        cache.arrived(slot, arrival);
      }
      last = Math.max(last, arrival);
    }
    return last;
  }
}
