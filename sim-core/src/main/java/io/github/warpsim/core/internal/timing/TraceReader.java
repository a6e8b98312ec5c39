package io.github.warpsim.core.internal.timing;

/**
 * Brings the traces that an SM is about to replay into the host's cache. Java has no prefetch
 * instruction, but the waits of plain reads overlap if the loop that makes them is short.
 */
final class TraceReader {
  private static final int LINE_WORDS = 8;

  private int[] slots = {};

  /** What was read, kept so that the compiler keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private long read;

  /** Reads the next three lines for each warp that is known to have a turn before a tick. */
  void readAhead(Scheduler[] schedulers, WarpTimer[] timers, long tick) {
    if (slots.length < timers.length) {
      slots = new int[timers.length];
    }
    int count = 0;
    for (Scheduler scheduler : schedulers) {
      count = scheduler.dueBefore(tick, slots, count);
    }
    long sum = 0;
    for (int index = 0; index != count; index++) {
      WarpTimer timer = timers[slots[index]];
      sum += timer.readScoreboard();
      if (timer.log.length > 0) {
        sum += line(timer, 0) + line(timer, 1) + line(timer, 2);
      }
    }
    read = sum;
  }

  private static long line(WarpTimer timer, int line) {
    int at = Math.max(0, timer.leg) + line * LINE_WORDS;
    return timer.log[Math.min(timer.log.length - 1, at)];
  }
}
