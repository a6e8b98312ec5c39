package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.core.spi.TrafficSample;
import java.util.Arrays;

/** Notes the global and local requests of one SM, and how long its loads take. */
final class TrafficRecorder implements TrafficSample {
  /** 4 MiB of notes, in which the lines of the largest L1 can each come round a hundred times. */
  private static final int MOST_LINES = 1 << 18;

  private static final int INITIAL_SIZE = 256;

  private Site[] sites = new Site[INITIAL_SIZE];
  private long[] lines = new long[INITIAL_SIZE];
  private int[] words = new int[INITIAL_SIZE];
  private int count;

  // The latencies' sum is that of the cycles at which loads end, less those at which they start.
  private long loads;
  private long loadCycles;

  /** By ticket, how many of the loads that were counted are pending. */
  private int[] pending = new int[INITIAL_SIZE];

  /** Notes a request with its answer, while there is room. */
  void note(Request request, long cycle, long answer, int ticket) {
    if (count < MOST_LINES) {
      keep(request);
      if (ticket >= 0) {
        time(cycle, answer, ticket);
      }
    }
  }

  /** Notes the answer to a pending request. */
  void complete(int ticket, long cycle) {
    if (ticket < pending.length && pending[ticket] > 0) {
      pending[ticket]--;
      loadCycles += cycle;
    }
  }

  private void keep(Request request) {
    if (count + request.lineCount() > lines.length) {
      int size = Math.max(2 * lines.length, count + request.lineCount());
      sites = Arrays.copyOf(sites, size);
      lines = Arrays.copyOf(lines, size);
      words = Arrays.copyOf(words, size);
    }
    for (int i = 0; i < request.lineCount(); i++, count++) {
      sites[count] = request.site();
      lines[count] = request.line(i);
      words[count] = request.words(i);
    }
  }

  private void time(long cycle, long answer, int ticket) {
    loads++;
    loadCycles -= cycle;
    if (answer != SmMemory.PENDING) {
      loadCycles += answer;
      return;
    }
    if (ticket >= pending.length) {
      pending = Arrays.copyOf(pending, 2 * ticket);
    }
    pending[ticket]++;
  }

  @Override
  public void forEach(Visitor visitor) {
    for (int i = 0; i < count; i++) {
      visitor.visit(sites[i], lines[i], words[i]);
    }
  }

  @Override
  public double meanLoadCycles() {
    return (double) loadCycles / (double) Math.max(1, loads);
  }
}
