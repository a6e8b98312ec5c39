package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.StateSpace;
import java.util.Arrays;

/**
 * The requests that a path made in its current block, packed so that the timer can issue them in
 * the hardware's order. Each memory instruction has a slot, and its requests are consecutive.
 */
public final class RequestTrace {
  private static final StateSpace[] SPACES = StateSpace.values();
  private static final long[] EMPTY = {};

  /** Each slot's range, then the requests: a header, and two words for each line. */
  private long[] words = EMPTY;

  private int end;

  /** Forgets all requests, and makes room for the given number of slots. */
  public void clear(int slots) {
    end = 0;
    reserve(slots);
    Arrays.fill(words, 0, slots, 0);
    end = slots;
  }

  public void add(int slot, int siteIndex, Request request) {
    int lines = request.lineCount();
    reserve(1 + 2 * lines);
    int first = words[slot] == 0 ? end : first(slot);
    words[end++] =
        (long) siteIndex << 40
            | (long) lines << 28
            | (long) request.passes() << 12
            | request.bytesPerLane() << 4
            | request.space().ordinal() << 1
            | (request.inHostMemory() ? 1 : 0);
    for (int i = 0; i < lines; i++) {
      words[end++] = request.line(i);
      words[end++] = Bits.join(request.words(i), request.lanes(i));
    }
    words[slot] = Bits.join(first, end);
  }

  /** Returns the position of a slot's first request. */
  public int first(int slot) {
    return Bits.low(words[slot]);
  }

  /** Returns the position after a slot's last request. */
  public int end(int slot) {
    return Bits.high(words[slot]);
  }

  /** Unpacks the request at a position, and returns the position of the next. */
  public int read(int position, Site[] sites, Request request) {
    int at = position;
    long header = words[at++];
    int flags = (int) header;
    request.reset(
        sites[(int) (header >>> 40)], SPACES[flags >> 1 & 7], flags >> 4 & 0xFF, (flags & 1) != 0);
    request.setPasses(flags >>> 12 & 0xFFFF);
    for (int lines = (int) (header >>> 28) & 0xFFF; lines > 0; lines--, at += 2) {
      request.addLine(words[at], Bits.low(words[at + 1]), Bits.high(words[at + 1]));
    }
    return at;
  }

  private void reserve(int more) {
    if (end + more > words.length) {
      words = Arrays.copyOf(words, 2 * (end + more));
    }
  }
}
