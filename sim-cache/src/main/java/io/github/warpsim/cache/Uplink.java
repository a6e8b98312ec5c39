package io.github.warpsim.cache;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.Outbox.Message;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.memory.timing.Crossbar;
import java.util.ArrayList;
import java.util.List;

/**
 * An SM's link to an {@link Exchange}. For each request, the SM calls {@link #begin}, gives the
 * request's lines, and calls {@link #send}; {@link #collect} completes it in the next epoch. A line
 * is an address divided by 128, its words are 32 bits and its sectors four.
 *
 * <p>Flits are counted as the H100's rates show them to be (tools/probes/memory_rates.cu).
 */
public final class Uplink {
  /** What a request asks. */
  public enum Kind {
    /** Sectors, for a load or a prefetch. */
    READ(L2Traffic.READS),
    /** A store. */
    WRITE(L2Traffic.WRITES),
    /** An atomic whose old value goes back. */
    ATOMIC(L2Traffic.ATOMICS),
    /** An atomic without a result. */
    REDUCTION(L2Traffic.REDUCTIONS);

    @SuppressWarnings("ImmutableEnumChecker") // a metric is only a name and a number
    final Metric sectors;

    Kind(Metric sectors) {
      this.sectors = sectors;
    }

    /** Returns whether the SM waits for an answer. */
    boolean isAnswered() {
      return this == READ || this == ATOMIC;
    }
  }

  private final Outbox outbox;

  private final Crossbar.Port port;
  private final Exchange.Spec spec;
  private final List<StoreBuffer> storeBuffers = new ArrayList<>();

  private final int queueCycles;

  @SuppressWarnings("NullAway.Init") // set by open
  private Message message;

  private StoreBuffer storeBuffer;
  private int answerSectors;
  private double start;
  private int epoch;

  Uplink(Exchange.Spec spec, Crossbar.Port port, Outbox outbox) {
    this.outbox = outbox;
    this.port = port;
    this.spec = spec;
    storeBuffer = storeBuffer(0);
    queueCycles = spec.queueCycles;
  }

  /** Starts a request that issued at a cycle and reached the L1 at {@code start}. */
  public void begin(Kind kind, L2Route route, boolean inHostMemory, long cycle, double start) {
    this.start = start;
    answerSectors = 0;
    message = outbox.open(kind, route, inHostMemory, cycle);
  }

  /**
   * Loads words of a line through a cache, which must be the same for the whole request, and
   * returns the sectors that it asks the L2 for. The request also waits for hits whose fill has no
   * time yet; {@link L1Cache#readyAt} gives the time of the others.
   */
  public int load(L1Cache cache, long line, int words, Retention retention) {
    cache.anticipate(epoch);
    int fetched = cache.load(line, words, retention, (long) start);
    message.cache = cache;
    if (cache.readyAt() == L1Cache.UNKNOWN) {
      outbox.add(0, 0, cache.slot());
    }
    if (fetched != 0) {
      read(line, fetched, cache.slot());
    }
    return fetched;
  }

  /**
   * Prefetches a line into the request's cache, and returns the sectors that it asks the L2 for.
   */
  public int prefetch(L1Cache cache, long line) {
    int fetched = cache.prefetch(line, (long) start);
    message.cache = cache;
    if (fetched != 0) {
      read(line, fetched, cache.slot());
    }
    return fetched;
  }

  /** Reads sectors of a line past the SM's caches. */
  public void read(long line, int sectors) {
    read(line, sectors, SectoredCache.ABSENT);
  }

  private void read(long line, int sectors, int slot) {
    outbox.add(line, sectors, slot);
    message.flits++;
    answerSectors += bitCount(sectors);
  }

  /** Stores words of a line, for a request whose last pass through the L1 is at the given cycle. */
  public void write(long line, int words, double lastPass) {
    int held = storeBuffer.join(line, (double) message.cycle);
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

  /**
   * Makes the next stores a scheduler's. They merge with its earlier ones unless it starts afresh.
   */
  public void selectBuffer(int scheduler, boolean afresh) {
    storeBuffer = storeBuffer(scheduler);
    if (afresh) {
      storeBuffer.drain();
    }
  }

  /** Returns whether a store of so many lines can merge with others. If not, it pushes them out. */
  public boolean buffers(int lines) {
    return storeBuffer.admits(lines);
  }

  private StoreBuffer storeBuffer(int scheduler) {
    while (storeBuffers.size() <= scheduler) {
      storeBuffers.add(new StoreBuffer(spec.storeBufferLines, spec.storeBufferCycles));
    }
    return storeBuffers.get(scheduler);
  }

  /** Stores words of a line, past the store buffer. */
  public void writeAlone(long line, int words) {
    outbox.add(line, words, 0);
    message.flits += SlicedL2.flits(words);
  }

  /** Returns the flits of a bulk copy's store, which needs no header for whole sectors. */
  public static int bulkFlits(int words, boolean reduces) {
    int sectors = Request.sectorsOf(words);
    return bitCount(sectors) + (reduces || SlicedL2.wholeSectors(words) != sectors ? 1 : 0);
  }

  /** Stores or updates words of a line for a bulk copy, past the store buffer. */
  public void writeBulk(long line, int words) {
    boolean reduces = message.kind == Kind.REDUCTION;
    outbox.add(line, words, reduces ? 1 : 0);
    message.flits += bulkFlits(words, reduces);
  }

  /**
   * Updates words of a line for so many lanes, of which at most {@code repeats} have one address.
   */
  public void atomic(long line, int words, int lanes, int repeats) {
    outbox.add(line, words, repeats);
    // Lanes on one address travel one by one, and a lone reduction's operand fits in its header.
    boolean answers = message.kind == Kind.ATOMIC;
    int perLane = answers ? 2 : 1;
    message.flits +=
        lanes == repeats ? lanes * perLane : SlicedL2.flits(words) + (repeats - 1) * perLane;
    answerSectors += answers ? bitCount(Request.sectorsOf(words)) : 0;
  }

  /**
   * Sends the request, and returns when its result can be used, or {@link SmMemory#PENDING}.
   *
   * @param ready when it could be used if the L2 took no time
   * @param detour the cycles that its path within the SM adds to the L2's latency
   * @param ticket names it to {@link #collect}; negative if nobody waits for it
   */
  public long send(long ready, int detour, int ticket) {
    double sent = message.flits == 0 ? start : port.send(message.flits, start);
    message.passed = answerSectors == 0 ? sent : Math.max(sent, port.receive(answerSectors, start));
    if (!outbox.close(message) || !message.kind.isAnswered()) {
      return ready;
    }
    message.ready = ready;
    message.detour = detour;
    message.ticket = ticket;
    return SmMemory.PENDING;
  }

  /** Returns the first cycle at which the queues have room for another request. */
  public long acceptsAt() {
    return acceptsAt(queueCycles);
  }

  /** The same, for a sender that may leave so many cycles of work before the SM's port. */
  public long acceptsAt(int portQueueCycles) {
    return Math.max(outbox.heldUntil, (long) port.sentAt() - portQueueCycles);
  }

  /** Returns when the writes so far have all been taken, as far as is known. */
  public long drainedAt() {
    return Math.max(outbox.writtenAt, (long) port.sentAt());
  }

  /** Returns the cycles of work of the SM's port, in its busier direction. */
  public double busy() {
    return port.busy();
  }

  /** Fills the caches with the last epoch's answers, and completes the requests that waited. */
  public void collect(SmMemory.Completions completions) {
    epoch++;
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
    storeBuffers.forEach(StoreBuffer::drain);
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
