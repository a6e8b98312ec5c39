package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.StateSpace;
import java.util.Arrays;

/**
 * The requests that a path made in its current block, packed so that the timer can issue them in
 * the hardware's order. Each memory instruction has a slot, and its requests are consecutive. The
 * words can be copied elsewhere, since positions count from the first of them.
 */
public final class RequestTrace {
  private static final StateSpace[] SPACES = StateSpace.values();
  private static final long[] EMPTY = {};

  /** The answer of {@link #lone} unless a slot has exactly one request, in shared memory. */
  public static final long NOT_LONE = 0;

  /** Marks a header, which a range could otherwise be taken for. */
  private static final long HEADER = Long.MIN_VALUE;

  private static final long LINES_AND_SPACE = 0xFFFL << 28 | 7 << 1;
  private static final long SHARED = (long) StateSpace.SHARED.ordinal() << 1;

  /**
   * A word for each slot, then the requests: a header, and two words for each line. A slot's word
   * is the range of its requests, or the header itself of a lone shared request.
   */
  private long[] words = EMPTY;

  private int end;
  private int slotCount;

  /** Forgets all requests, and makes room for the given number of slots. */
  public void clear(int slots) {
    if (slots > words.length) {
      words = new long[2 * slots];
    }
    for (int slot = 0; slot != slots; slot++) {
      words[slot] = 0;
    }
    end = slots;
    slotCount = slots;
  }

  /** Returns whether each slot has a lone request or none. */
  public boolean hasOnlySlots() {
    return end == slotCount;
  }

  /** Returns how many words a request takes. */
  public static int wordsOf(Request request) {
    return 1 + 2 * request.lineCount();
  }

  /** Writes a request's words from an index on. */
  public static void pack(int siteIndex, Request request, long[] to, int index) {
    to[index] = header(siteIndex, request);
    for (int line = 0; line != request.lineCount(); line++) {
      to[index + 2 * line + 1] = request.line(line);
      to[index + 2 * line + 2] = Bits.join(request.words(line), request.lanes(line));
    }
  }

  private static long header(int siteIndex, Request request) {
    return HEADER
        | (long) siteIndex << 40
        | (long) request.lineCount() << 28
        | (long) request.passes() << 12
        | request.bytesPerLane() << 4
        | request.space().ordinal() << 1
        | (request.inHostMemory() ? 1 : 0);
  }

  public void add(int slot, int siteIndex, Request request) {
    if (!addLone(slot, header(siteIndex, request))) {
      int at = extend(slot, wordsOf(request));
      pack(siteIndex, request, words, at);
    }
  }

  /** Gives a slot a count in place of a request. */
  public void setCount(int slot, int count) {
    words[slot] = HEADER | SHARED | (long) count << 12;
  }

  /**
   * Returns a slot's {@link #setCount count}, or the passes of its one request in shared memory.
   */
  public static int count(long[] trace, int start, int slot) {
    return passes(lone(trace, start, slot));
  }

  /** Adds a request for each slot, as they were {@link #pack}ed, with lines moved by a distance. */
  public void add(int[] slots, long[] packed, long distance) {
    int part = addLone(slots, packed);
    for (int index = part; part != slots.length; part++) {
      index = addMoved(slots[part], packed, index, distance);
    }
  }

  /** Adds requests as far as they are lone ones, and returns how many. */
  private int addLone(int[] slots, long[] packed) {
    int part = 0;
    while (part != slots.length && addLone(slots[part], packed[part])) {
      part++;
    }
    return part;
  }

  /** Returns whether a header is that of a request in shared memory that has no lines. */
  public static boolean isLone(long header) {
    return (header & LINES_AND_SPACE) == SHARED;
  }

  private boolean addLone(int slot, long header) {
    if (!isLone(header) || words[slot] != 0) {
      return false;
    }
    words[slot] = header;
    return true;
  }

  private int addMoved(int slot, long[] packed, int index, long distance) {
    int length = lengthOf(packed[index]);
    int at = extend(slot, length);
    long[] to = words;
    to[at] = packed[index];
    for (int word = 1; word != length; word += 2) {
      to[at + word] = packed[index + word] + distance;
      to[at + word + 1] = packed[index + word + 1];
    }
    return index + length;
  }

  /** Makes a slot's range longer by so many words, and returns the first of them. */
  private int extend(int slot, int length) {
    if (end + length >= words.length) {
      words = Arrays.copyOf(words, 2 * (end + length));
    }
    long earlier = words[slot];
    int first = earlier > 0 ? Bits.low(earlier) : end;
    if (earlier < 0) {
      words[end++] = earlier;
    }
    end += length;
    words[slot] = Bits.join(first, end);
    return end - length;
  }

  /** Returns how many words the request with a header takes. */
  public static int lengthOf(long header) {
    return 1 + 2 * ((int) (header >>> 28) & 0xFFF);
  }

  /** Returns a slot's only request as one word, or {@link #NOT_LONE}. */
  public static long lone(long[] words, int start, int slot) {
    long word = words[start + slot];
    return word & word >> 63;
  }

  public long[] words() {
    return words;
  }

  public int length() {
    return end;
  }

  /** Returns the passes of a request that is one word. */
  public static int passes(long header) {
    return (int) header >>> 12 & 0xFFFF;
  }

  /** Returns the index of a slot's first request. */
  public static int first(long[] words, int start, int slot) {
    long word = words[start + slot];
    return start + (word < 0 ? slot : Bits.low(word));
  }

  /** Returns the index after a slot's last request. */
  public static int end(long[] words, int start, int slot) {
    long word = words[start + slot];
    return start + (word < 0 ? slot + 1 : Bits.high(word));
  }

  /** Unpacks the request at an index, and returns the index of the next. */
  public static int read(long[] words, int index, Site[] sites, Request request) {
    long header = words[index];
    int flags = (int) header;
    Site site = sites[(int) ((header & ~HEADER) >>> 40)];
    request.reset(site, SPACES[flags >> 1 & 7], flags >> 4 & 0xFF, (flags & 1) != 0);
    request.setPasses(passes(header));
    int end = index + lengthOf(header);
    for (int at = index + 1; at != end; at += 2) {
      request.addLine(words[at], Bits.low(words[at + 1]), Bits.high(words[at + 1]));
    }
    return end;
  }
}
