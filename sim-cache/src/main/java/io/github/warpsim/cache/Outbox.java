package io.github.warpsim.cache;

import io.github.warpsim.cache.Uplink.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one SM asks of the L2 in one epoch: messages, each with its lines. The SM writes them, the
 * {@link Exchange} answers in place, and the SM reads the answers. Messages are reused, and lines
 * lie in flat arrays.
 */
final class Outbox {

  /** The part of one warp request that needs the L2. */
  @SuppressWarnings("NullAway.Init") // set whenever the message is opened
  static final class Message {
    Outbox outbox;
    Kind kind;
    L2Route route;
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

  /** Enough of a place's low bits to tell its column. */
  private static final int COLUMN_BITS = 16;

  final int sm;

  /** The latency from this SM to its partition's slice in each column. */
  private int[] latencies = {};

  /** The batch of this SM's group. */
  @SuppressWarnings("NullAway.Init") // set for each launch
  L2Batch batch;

  Message[] messages = new Message[0];
  int messageCount;

  /**
   * Two words for each line. The first starts as the line's number, becomes its place in the L2,
   * and at last holds the answer above the place's column. The second holds {@link #detail} above
   * {@link #mask}.
   */
  private long[] lines = new long[64];

  int lineCount;

  /** Whether the exchange has answered. */
  boolean answered;

  /** The SM may issue nothing before this, because its stores are backed up. */
  long heldUntil;

  /** When the last of its stores and atomics was served. */
  long writtenAt;

  Outbox(int sm) {
    this.sm = sm;
  }

  /** Empties it. An SM's group, and so its latencies, depend on the launch. */
  void beginLaunch(L2Batch groupBatch, int[] latenciesByColumn) {
    batch = groupBatch;
    latencies = latenciesByColumn;
    heldUntil = 0;
    writtenAt = 0;
    clear();
  }

  /** Starts a message. It counts only once it is closed with at least one line. */
  Message open(Kind kind, L2Route route, boolean inHostMemory, long cycle) {
    if (messageCount == messages.length) {
      addMessages();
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

    return message;
  }

  private void addMessages() {
    messages = Arrays.copyOf(messages, Math.max(16, 2 * messageCount));
    for (int index = messageCount; index < messages.length; index++) {
      messages[index] = new Message();
      messages[index].outbox = this;
    }
  }

  /** Adds a line to the open message, and returns its index. */
  int add(long line, int mask, int detail) {
    int at = 2 * lineCount;
    if (at == lines.length) {
      lines = Arrays.copyOf(lines, 2 * at);
    }
    lines[at] = line;
    lines[at + 1] = (long) detail << Integer.SIZE | Integer.toUnsignedLong(mask);
    return lineCount++;
  }

  /**
   * Returns a read's sectors, which are none if it only waits for an earlier one; or else words.
   */
  int mask(int line) {
    return (int) lines[2 * line + 1];
  }

  void addToMask(int line, int words) {
    lines[2 * line + 1] |= Integer.toUnsignedLong(words);
  }

  /**
   * Returns a read's slot in the cache that waits for it, or an atomic's most lanes on one address.
   */
  int detail(int line) {
    return (int) (lines[2 * line + 1] >> Integer.SIZE);
  }

  /** Replaces a line's number by its place, and returns that. */
  long locate(int line, SlicedL2 l2) {
    lines[2 * line] = l2.place(lines[2 * line]);
    return lines[2 * line];
  }

  long place(int line) {
    return lines[2 * line];
  }

  /** Replaces a line's place, or an earlier answer, by an answer. */
  void answer(int line, long answer) {
    lines[2 * line] = answer << COLUMN_BITS | lines[2 * line] & (1 << COLUMN_BITS) - 1;
  }

  long answerTo(int line) {
    return lines[2 * line] >> COLUMN_BITS;
  }

  /** Returns the latency of the slice through which a line goes. */
  int latency(int line) {
    return latencies[SlicedL2.columnOf(lines[2 * line])];
  }

  /**
   * Returns whether a line of a message goes to the L2: it is in device memory and not in flight.
   */
  boolean goesToL2(Message message, int line) {
    return !message.inHostMemory && mask(line) != 0;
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
}
