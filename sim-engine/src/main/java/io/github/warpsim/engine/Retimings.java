package io.github.warpsim.engine;

import io.github.warpsim.core.internal.sampling.Recent;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Relief;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What a device keeps for timing launches again: the answers so far, caches apart from its own, and
 * a budget. The budget counts warp instructions and not time, so that a report is the same on every
 * host.
 */
final class Retimings {
  /** A device starts with enough for a dozen pieces of advice. */
  private static final long FULL = 8_000_000;

  private static final long TIMED_PER_RETIMED = 64;
  private static final int MOST_ANSWERS = 256;

  /** Launches whose times differ by more than this share are different launches. */
  private static final double ALIKE = 0.2;

  private final Map<Question, Answer> answers = new Recent<>(MOST_ANSWERS);
  private @Nullable MemoryHierarchy hierarchy;
  private long left = FULL;

  /** A kernel in one shape, and what is made ideal. */
  record Question(LaunchKey shape, Map<Integer, Relief> reliefs) {}

  private record Answer(double activeNanos, double savedShare) {}

  /** Returns what a launch of about this length was found to save, scaled to this one. */
  OptionalDouble known(Question question, double activeNanos) {
    Answer answer = answers.get(question);
    return answer == null || Math.abs(answer.activeNanos - activeNanos) > ALIKE * activeNanos
        ? OptionalDouble.empty()
        : OptionalDouble.of(answer.savedShare * activeNanos);
  }

  void remember(Question question, double activeNanos, double savedNanos) {
    answers.put(question, new Answer(activeNanos, savedNanos / activeNanos));
  }

  /** Adds to the budget for a launch that has been timed. */
  void earn(long instructions) {
    left = Math.min(FULL, left + instructions / TIMED_PER_RETIMED);
  }

  boolean affords(long instructions) {
    return instructions <= left;
  }

  void spend(long instructions) {
    left -= instructions;
  }

  MemoryHierarchy hierarchy(Architecture architecture) {
    if (hierarchy == null) {
      hierarchy = architecture.newHierarchy();
    }
    return hierarchy;
  }
}
