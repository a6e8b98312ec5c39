package io.github.warpsim.core.internal.sampling;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the repeats of a launch have settled. A repeat's context is all that has passed
 * through the caches since the one before it. Its figures hold for later repeats in the same
 * context once they agree with those measured before them. What came before a flush of the caches
 * is no part of a context.
 *
 * @param <T> the figures of one repeat
 */
public final class Settling<T> {
  private static final int MOST_CONTEXTS = 16;

  private final CacheHistory history;
  private final Map<Long, Sample<T>> byContext = new Recent<>(MOST_CONTEXTS);
  private CacheHistory.@Nullable Mark previous;
  private @Nullable T latest;
  private long context;
  private boolean flushed;

  /** Judges a repeat's figures. */
  public interface Judge<T> {
    /**
     * Tells whether they have settled, given the ones before and how often their context has been
     * measured.
     */
    boolean settled(T earlier, int measurements);
  }

  private record Sample<T>(T figures, int measurements, boolean settled) {}

  public Settling(CacheHistory history) {
    this.history = history;
  }

  /**
   * Starts a repeat, and returns the figures that hold for it, if they have settled.
   *
   * @param circumstances a hash of whatever else belongs to its context
   */
  public @Nullable T begin(long circumstances) {
    CacheHistory.Mark flush = history.flushSince(previous);
    flushed = flush != null;
    CacheHistory.Mark from = flush == null ? previous : flush;
    context = from == null ? -1 : 31 * history.since(from) + circumstances;
    Sample<T> sample = byContext.get(context);
    return sample != null && sample.settled ? sample.figures : null;
  }

  /** Tells whether the context of the repeat that has begun decides all that the caches hold. */
  public boolean followsFlush() {
    return flushed;
  }

  /** Takes the figures that were measured for the repeat that has begun. */
  public void measured(T figures, Judge<T> judge) {
    Sample<T> sample = byContext.get(context);
    T earlier = sample == null ? latest : sample.figures;
    int measurements = sample == null ? 1 : sample.measurements + 1;
    byContext.put(
        context,
        new Sample<>(
            figures, measurements, earlier != null && judge.settled(earlier, measurements)));
    latest = figures;
  }

  /** Ends a repeat, once it is in the history. */
  public void end() {
    previous = history.now();
  }
}
