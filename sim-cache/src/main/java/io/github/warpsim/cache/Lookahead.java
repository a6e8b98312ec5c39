package io.github.warpsim.cache;

/**
 * Brings the tags that a batch of look-ups will need into the host's own cache. It changes no
 * outcome. Waiting for the host's memory is most of the cost of a look-up, and Java has no prefetch
 * instruction; but the waits of plain reads overlap if the loop that makes them is short.
 */
public final class Lookahead {
  private static final int CAPACITY = 128;

  private final SectoredCache[] caches = new SectoredCache[CAPACITY];
  private final long[] lines = new long[CAPACITY];
  private final int[] sets = new int[CAPACITY];
  private int count;

  /** What was read, kept so that the compiler keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private long sink;

  /** Adds a line that is about to be used. */
  public void add(SectoredCache cache, long line) {
    if (count == CAPACITY) {
      fetch();
    }
    caches[count] = cache;
    lines[count] = line;
    sets[count++] = cache.setOf(line);
  }

  /** Takes a word that was read only to bring it near. */
  void keep(long word) {
    sink += word;
  }

  /** Fetches the sets' summaries, then the slots that those point to, and starts a new batch. */
  public void fetch() {
    long read = 0;
    for (int index = 0; index < count; index++) {
      read += caches[index].summary(sets[index]);
    }
    for (int index = 0; index < count; index++) {
      read += caches[index].likelyEntry(sets[index], lines[index]);
    }
    keep(read);
    count = 0;
  }
}
