package io.github.warpsim.memory.internal.plan;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.memory.Lanes;
import org.jspecify.annotations.Nullable;

/**
 * A plan that depends only on the lanes' pattern and the base's alignment. A site mostly repeats
 * its pattern while its base moves, so an answer is kept for each alignment, and the rule runs
 * again only when the pattern changes.
 */
abstract class PatternPlan extends SitePlan {
  /** Answers are kept by the base's word in the period. */
  private static final int MOST_ANSWERS = 64;

  final int period;
  private final @Nullable Answer[] answers;

  /** Makes a plan whose answers stay the same when the base moves by {@code period} bytes. */
  PatternPlan(Access first, int period, Lanes lanes) {
    super(first, lanes);
    this.period = period;
    answers = new Answer[Math.max(1, Math.min(MOST_ANSWERS, period / 4))];
  }

  /** Runs the rule. */
  abstract void work(Access access, Answer answer);

  /** Counts all the uses of an answer. */
  abstract void count(Answer answer, Counters counters);

  /** Returns the answer for an access, working it out if it is not at hand, and notes the use. */
  final Answer answer(Access access, Counters counters) {
    int alignment = (int) access.base() & (period - 1);
    int slot = (alignment >> 2) & (answers.length - 1);
    Answer answer = answers[slot];
    if (answer == null || !answer.isFor(access.pattern(), alignment)) {
      answer = renew(slot, access, alignment, counters);
    }
    answer.uses++;
    return answer;
  }

  private Answer renew(int slot, Access access, int alignment, Counters counters) {
    Answer answer = answers[slot];
    if (answer == null) {
      answer = new Answer();
      answers[slot] = answer;
    }
    settle(answer, counters);
    answer.assignTo(access.pattern(), alignment);
    work(access, answer);
    return answer;
  }

  @Override
  final void finish(Counters counters) {
    for (Answer answer : answers) {
      if (answer != null) {
        settle(answer, counters);
      }
    }
  }

  private void settle(Answer answer, Counters counters) {
    if (answer.uses > 0) {
      count(answer, counters);
      answer.uses = 0;
    }
  }

  /** Returns the address that an answer's lines are relative to. */
  final long origin(Access access) {
    return access.base() & -period;
  }

  /** Puts the access's own addresses in {@link #lanes}. */
  final void readLanes(Access access) {
    LanePattern pattern = access.pattern();
    long base = access.base();
    lanes.reset(pattern.mask(), bytes, operation.writes());
    for (int todo = pattern.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      lanes.setAddress(lane, base + pattern.offset(lane));
    }
  }
}
