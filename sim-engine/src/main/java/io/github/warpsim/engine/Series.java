package io.github.warpsim.engine;

import io.github.warpsim.core.internal.sampling.CacheHistory;
import io.github.warpsim.core.internal.sampling.Settling;
import io.github.warpsim.core.internal.sampling.Signs;
import io.github.warpsim.core.internal.timing.Expense;
import io.github.warpsim.core.internal.timing.Profile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The long launches of one kernel and shape, whose data and arguments change, as in time steps.
 * Once two in the same context have taken the same time with the same signs, later ones are only
 * counted, and stand if their signs are those.
 */
final class Series {
  /** A launch of fewer warp instructions is not worth a trial. */
  static final long LEAST_INSTRUCTIONS = 100_000;

  private static final double TOLERANCE = 0.015;

  /** From this measurement in a context on, times that still differ a little do so by chance. */
  private static final int PATIENCE = 3;

  private static final double CHANCE_TOLERANCE = 0.025;
  private static final double LOCALITY_TOLERANCE = 0.15;

  /** How many launches back a pointer's last use is remembered. */
  private static final int MEMORY = 4;

  /** The launches that may go untimed in a row: at first, and at most. */
  private static final int FIRST_RUN = 16;

  private static final int LONGEST_RUN = 512;

  private final Settling<Model> settling;
  private final Deque<List<Long>> recentPointers = new ArrayDeque<>();
  private int allowed = FIRST_RUN;
  private int untimed;

  /** How many launches are timed before the next trial, after trials have failed. */
  private int pause;

  private int failures;

  /** A timed launch. */
  record Model(Profile profile, Signs signs, Expense expense, long instructions) {
    boolean fits(Signs other) {
      return signs.sameLaunch(other, TOLERANCE, LOCALITY_TOLERANCE);
    }
  }

  Series(CacheHistory history) {
    settling = new Settling<>(history);
  }

  /**
   * Starts a launch, and returns the model for a trial of it, if there is to be one. What the
   * caches hold of a buffer depends on when it was last passed, so that belongs to the context.
   */
  @Nullable Model begin(List<Long> pointers) {
    List<List<Long>> recent = List.copyOf(recentPointers);
    long ages = 0;
    for (long pointer : pointers) {
      ages =
          31 * ages
              + IntStream.range(0, recent.size())
                  .filter(age -> recent.get(age).contains(pointer))
                  .findFirst()
                  .orElse(MEMORY);
    }
    recentPointers.addFirst(pointers);
    if (recentPointers.size() > MEMORY) {
      recentPointers.removeLast();
    }
    Model model = settling.begin(ages);
    return pause > 0 || untimed >= allowed ? null : model;
  }

  /** Takes the outcome of a trial. */
  void tried(boolean stands) {
    untimed += stands ? 1 : 0;
    failures = stands ? 0 : failures + 1;
    pause = stands ? 0 : Math.min(LONGEST_RUN, 1 << Math.min(failures, Short.SIZE));
  }

  /** Takes a launch that was timed. */
  void measured(Model model) {
    allowed = untimed >= allowed ? Math.min(LONGEST_RUN, 2 * allowed) : allowed;
    untimed = 0;
    pause = Math.max(0, pause - 1);
    settling.measured(
        model,
        (earlier, measurements) ->
            earlier.fits(model.signs)
                && Math.abs(model.profile.nanos() / earlier.profile.nanos() - 1)
                    <= (measurements < PATIENCE ? TOLERANCE : CHANCE_TOLERANCE));
  }

  /** Ends a launch, once it is in the history. */
  void end() {
    settling.end();
  }
}
