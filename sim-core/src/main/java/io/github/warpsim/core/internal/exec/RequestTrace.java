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

  public void add(int slot, int siteIndex, Request request) {
    int lines = request.lineCount();
    long header =
        HEADER
            | (long) siteIndex << 40
            | (long) lines << 28
            | (long) request.passes() << 12
            | request.bytesPerLane() << 4
            | request.space().ordinal() << 1
            | (request.inHostMemory() ? 1 : 0);
    long earlier = words[slot];
    if (earlier == 0 && lines == 0 && request.space() == StateSpace.SHARED) {
      words[slot] = header;
      return;
    }
    reserve(2 + 2 * lines);
    int first = earlier > 0 ? Bits.low(earlier) : end;
    int at = end;
    if (earlier < 0) {
      words[at++] = earlier;
    }
    words[at++] = header;
    for (int i = 0; i != lines; i++) {
      words[at++] = request.line(i);
      words[at++] = Bits.join(request.words(i), request.lanes(i));
    }
    end = at;
    words[slot] = Bits.join(first, at);
  }

  /** Returns a slot's only request as one word, or {@link #NOT_LONE}. */
  public long lone(int slot) {
    return lone(words, 0, slot);
  }

  /** Does the same for a trace whose words start at an index. */
  public static long lone(long[] words, int start, int slot) {
    long word = words[start + slot];
    return word & word >> 63;
  }

  /** Gives an empty slot a request that {@link #lone} once returned. */
  public void setLone(int slot, long request) {
    words[slot] = request;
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
    int end = index + 1 + 2 * ((int) (header >>> 28) & 0xFFF);
    for (int at = index + 1; at != end; at += 2) {
      request.addLine(words[at], Bits.low(words[at + 1]), Bits.high(words[at + 1]));
    }
    return end;
  }

  private void reserve(int more) {
    if (end + more > words.length) {
      words = Arrays.copyOf(words, 2 * (end + more));
    }
  }
}
