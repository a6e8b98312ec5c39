package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.cache.L1Cache;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one SM asks of the L2 in one epoch: messages, each with its lines. The SM writes them, the
 * shared part of the hierarchy answers in place, and the SM reads the answers. Messages are reused,
 * and lines lie in flat arrays.
 */
final class Outbox {
  /** What a message asks. */
  enum Kind {
    READ,
    WRITE,
    ATOMIC,
    REDUCTION;

    /** Returns whether the SM waits for an answer. */
    boolean isAnswered() {
      return this == READ || this == ATOMIC;
    }
  }

  /** The part of one warp request that needs the L2. */
  @SuppressWarnings("NullAway.Init") // set whenever the message is opened
  static final class Message {
    Outbox outbox;
    Kind kind;
    Route route;
    boolean inHostMemory;
    long cycle;
    int first;
    int end;
    int flits;
    int ticket;

    /** The cache that waits for the lines. */
    @Nullable L1Cache cache;

    /** When the SM has sent it; then, when the crossbar has let it through. */
    double passed;

    /** When the result could be used if the L2 took no time. */
    long ready;

    /** The cycles that its path within the SM adds to the L2's latency. */
    int detour;
  }

  final int sm;
  final int partition;

  /** The latency from this SM to each slice. */
  final int[] latencies;

  Message[] messages = new Message[0];
  int messageCount;

  /** Each line's number, which is replaced by its place in the L2 when it is posted. */
  long[] places = new long[64];

  /** Sectors of a read, which are none if it only waits for an earlier one; otherwise words. */
  int[] masks = new int[64];

  /** A read's slot in the cache that waits for it, or an atomic's most lanes on one address. */
  int[] details = new int[64];

  /**
   * When each line of a read or an atomic is served; negated for a read that shares another's
   * answer.
   */
  long[] served = new long[64];

  int lineCount;

  /** Whether the shared part has answered. */
  boolean answered;

  /** The SM may issue nothing before this, because its stores are backed up. */
  long heldUntil;

  Outbox(int sm, int partition, int[] latencies) {
    this.latencies = latencies;
    this.sm = sm;
    this.partition = partition;
  }

  /** Starts a message. It counts only once it is closed with at least one line. */
  Message open(Kind kind, Route route, boolean inHostMemory, long cycle) {
    if (messageCount == messages.length) {
      messages = Arrays.copyOf(messages, Math.max(16, 2 * messageCount));
      for (int index = messageCount; index < messages.length; index++) {
        messages[index] = new Message();
        messages[index].outbox = this;
      }
    }
    Message message = messages[messageCount];
    message.kind = kind;
    message.route = route;
    message.inHostMemory = inHostMemory;
    message.cycle = cycle;
    message.first = lineCount;
    message.flits = 0;
    message.ticket = -1;
    message.cache = null;
    message.detour = 0;
    return message;
  }

  /** Adds a line to the open message, and returns its index. */
  int add(long line, int mask, int detail) {
    if (lineCount == places.length) {
      grow();
    }
    places[lineCount] = line;
    masks[lineCount] = mask;
    details[lineCount] = detail;

    return lineCount++;
  }

  /** Ends the open message, and returns whether it has any line. */
  boolean close(Message message) {
    message.end = lineCount;
    if (message.end == message.first) {
      return false;
    }
    messageCount++;
    return true;
  }

  void clear() {
    messageCount = 0;
    lineCount = 0;
    answered = false;
  }

  private void grow() {
    int capacity = 2 * lineCount;
    places = Arrays.copyOf(places, capacity);
    masks = Arrays.copyOf(masks, capacity);
    details = Arrays.copyOf(details, capacity);

    served = new long[capacity];
  }
}
