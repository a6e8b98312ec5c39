package io.github.warpsim.memory.internal.plan;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.memory.Lanes;
import io.github.warpsim.ptx.StateSpace;
import org.jspecify.annotations.Nullable;

/**
 * Plans one site's accesses of one space and width. A site mostly repeats its pattern while its
 * base moves, so an answer is kept for each alignment of the base, and the rule runs again only
 * when the pattern changes.
 */
abstract class SitePlan {
  /** Answers are kept by the base's word in its line. */
  private static final int MOST_ANSWERS = 32;

  final int id;
  final int bytes;
  final Site.Operation operation;
  final Lanes lanes;

  /** Another plan of the same instruction. */
  @Nullable SitePlan next;

  private final StateSpace space;
  private final int period;
  private final @Nullable Answer[] answers;

  /** Makes a plan whose answers stay the same when the base moves by {@code period} bytes. */
  SitePlan(Access first, int period, Lanes lanes) {
    id = first.site().id();
    bytes = first.bytes();
    operation = first.site().operation();
    space = first.space();
    this.period = period;
    this.lanes = lanes;
    answers = new Answer[Math.max(1, Math.min(MOST_ANSWERS, period / 4))];
  }

  final boolean serves(Access access) {
    return access.space() == space
        && access.bytes() == bytes
        && access.site().operation() == operation;
  }

  /** Fills the request and counts it. */
  abstract void apply(Access access, Request request, Counters counters);

  /** Runs the rule. */
  abstract void work(Access access, Answer answer);

  /** Returns the answer for an access, working it out if it is not at hand. */
  final Answer answer(Access access) {
    int alignment = (int) access.base() & (period - 1);
    int slot = (alignment >> 2) & (answers.length - 1);
    Answer answer = answers[slot];
    if (answer == null) {
      answer = new Answer();
      answers[slot] = answer;
    }
    if (!answer.isFor(access.pattern(), alignment)) {
      answer.assignTo(access.pattern(), alignment);
      work(access, answer);
    }
    return answer;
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
