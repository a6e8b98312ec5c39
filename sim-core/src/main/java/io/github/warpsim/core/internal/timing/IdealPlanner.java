package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.ptx.StateSpace;
import java.util.Map;

/** Plans some instructions' requests as if they were coalesced, or had no conflicts. */
public final class IdealPlanner implements RequestPlanner {
  private static final int WORD_BYTES = Integer.BYTES;
  private static final int LINE_WORDS = Request.LINE_BYTES / WORD_BYTES;

  private final RequestPlanner rules;
  private final Map<Integer, Relief> reliefs;
  private final Request real = new Request();

  private IdealPlanner(RequestPlanner rules, Map<Integer, Relief> reliefs) {
    this.rules = rules;
    this.reliefs = reliefs;
  }

  /** Returns a chip's planner with some reliefs, by instruction id. */
  public static RequestPlanner around(RequestPlanner rules, Map<Integer, Relief> reliefs) {
    return reliefs.isEmpty() ? rules : new IdealPlanner(rules, reliefs);
  }

  @Override
  public void plan(Access access, Request request, Counters counters) {
    Relief relief = reliefs.get(access.site().id());
    if (relief == Relief.COALESCED && access.space() == StateSpace.GLOBAL) {
      real.reset(access.site(), access.space(), access.bytes(), access.inHostMemory());
      rules.plan(access, real, counters);
      request.setPasses(real.passes());
      coalesce(access, request);
      return;
    }
    rules.plan(access, request, counters);
    if (relief == Relief.CONFLICT_FREE && access.space() != StateSpace.GLOBAL) {
      request.setPasses(Math.max(1, request.passes() - request.excess()));
    }
  }

  /**
   * Takes as many bytes as the lanes want, in one run from the lines that they touch. The accesses
   * that share those lines, such as the columns of a matrix or the fields of a struct, start at
   * different places in the first line. Each takes the run of that number, so together they move
   * the same data as before, and move it once.
   */
  private void coalesce(Access access, Request request) {
    int wanted = 0;
    for (int line = 0; line < real.lineCount(); line++) {
      wanted +=
          Math.min(
              WORD_BYTES * Integer.bitCount(real.words(line)), real.lanes(line) * access.bytes());
    }
    if (wanted == 0) {
      return;
    }
    int first = real.words(0);
    int adjacentWords =
        Integer.numberOfTrailingZeros(~(first >>> Integer.numberOfTrailingZeros(first)));
    int piece = Math.min(WORD_BYTES * adjacentWords, real.lanes(0) * access.bytes());
    long start = access.address(Integer.numberOfTrailingZeros(access.mask()));
    int words = (wanted + WORD_BYTES - 1) / WORD_BYTES;
    int at = (int) (start & Request.LINE_BYTES - 1) / piece * words;
    int lanes = Integer.bitCount(access.mask());
    for (int left = words; left > 0; ) {
      int taken = Math.min(left, LINE_WORDS - at % LINE_WORDS);
      request.addLine(
          real.line(at / LINE_WORDS % real.lineCount()),
          -1 >>> (LINE_WORDS - taken) << (at % LINE_WORDS),
          Math.max(1, lanes * taken / words));
      at += taken;
      left -= taken;
    }
  }

  @Override
  public int period(Access access) {
    return rules.period(access);
  }

  @Override
  public void repeat(Access access, long times, Counters counters) {
    rules.repeat(access, times, counters);
  }

  @Override
  public void finish(Counters counters) {
    rules.finish(counters);
  }
}
