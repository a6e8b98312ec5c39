package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.RequestTrace;
import java.util.Arrays;

/** The requests that a warp has executed and ptxas has sunk into a later block. */
final class HeldRequests {
  private long[][] words = {};
  private int[] lengths = {};

  /** Keeps the requests of a slot of a trace. */
  void hold(TimedBlock.Hold hold, long[] trace, int start) {
    int place = hold.place();
    if (place >= lengths.length) {
      int known = lengths.length;
      lengths = Arrays.copyOf(lengths, 2 * place + 1);
      words = Arrays.copyOf(words, lengths.length);
      Arrays.fill(words, known, words.length, new long[0]);
    }
    int first = RequestTrace.first(trace, start, hold.slot());
    lengths[place] = RequestTrace.end(trace, start, hold.slot()) - first;
    if (lengths[place] > words[place].length) {
      words[place] = new long[lengths[place]];
    }
    System.arraycopy(trace, first, words[place], 0, lengths[place]);
  }

  /** Returns how many {@link #words} a place holds, and empties it. */
  int take(int place) {
    if (place >= lengths.length) {
      return 0;
    }
    int length = lengths[place];
    lengths[place] = 0;
    return length;
  }

  /** Empties a place and returns its request, if that is a {@link RequestTrace#lone} one. */
  long takeLone(int place) {
    if (place >= lengths.length || lengths[place] != 1 || !RequestTrace.isLone(words[place][0])) {
      return RequestTrace.NOT_LONE;
    }
    lengths[place] = 0;
    return words[place][0];
  }

  long[] words(int place) {
    return words[place];
  }
}
