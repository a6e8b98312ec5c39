package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.FindingLog;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.sampling.ShortCut;
import io.github.warpsim.core.internal.sampling.Signs;
import io.github.warpsim.core.internal.timing.Expense;
import io.github.warpsim.core.internal.timing.LaunchTimer;
import io.github.warpsim.core.spi.CacheOutline;
import io.github.warpsim.core.spi.Counters;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Leaves waves of a launch's blocks untimed once its rate is steady. The timed SMs stand still
 * meanwhile, so to them the grid is just shorter, and its start and its tail are timed as they are.
 *
 * <p>The timed part is cut into <em>windows</em> of whole waves. Untimed waves take the time for
 * each instruction that the windows round them took.
 */
final class WaveSampler {
  /** A grid of fewer waves is timed whole. */
  private static final int LEAST_WAVES = 3;

  private static final long LEAST_WINDOW_CYCLES = 6_000;

  private static final double LOCALITY_TOLERANCE = 0.35;

  /**
   * The share of DRAM's bandwidth below which it matters little whether new lines are in the cache.
   */
  private static final double TRICKLE = 0.1;

  /**
   * How many times the shared cache's size a launch has touched when it has displaced what was
   * there.
   */
  private static final double FILLS = 1.5;

  /** How many times the blocks so far may go untimed before the rate is measured again. */
  private static final int GROWTH = 3;

  /** How much longer than the mean a warp is allowed to be anywhere in the grid. */
  private static final int UNEVENNESS = 4;

  private final Engine engine;
  private final LaunchDescription info;
  private final LaunchState state;
  private final LaunchTimer timer;
  private final Dispatcher dispatcher;
  private final Workers workers;
  private final Launch.Listener listener;
  private final long wave;
  private final SteadyRate rate;

  // Where the present window started.
  private long startCycle;
  private long startBlock;
  private double startBytes;
  private Expense startExpense = new Expense();

  /** The window ends when this block has been dispatched. */
  private long mark;

  private boolean finished;
  private @Nullable Trial trial;

  private long skippedInstructions;

  /** After trials have failed, none starts before this block. */
  private long resumeAt;

  private int failures;

  WaveSampler(
      Engine engine,
      LaunchDescription info,
      LaunchState state,
      LaunchTimer timer,
      Dispatcher dispatcher,
      Workers workers,
      Launch.Listener listener) {
    this.engine = engine;
    this.info = info;
    this.state = state;
    this.timer = timer;
    this.dispatcher = dispatcher;
    this.workers = workers;
    this.listener = listener;
    wave = (long) info.occupancy().blocks() * engine.chip.smCount();
    mark = wave;
    rate = new SteadyRate(timer.gauge().extrapolated);
    finished = info.launch().clustered() || info.grid().count() <= LEAST_WAVES * wave;
  }

  /** Ends a launch of so many warp instructions, and returns the share of them that was timed. */
  double end(long instructions) {
    rate.endRun();
    return skippedInstructions == 0 ? 1 : 1 - (double) skippedInstructions / (double) instructions;
  }

  /**
   * Acts between two epochs, and returns how many warp instructions it has executed untimed.
   *
   * @param allowance how many more the launch may execute
   */
  long betweenEpochs(long cycle, long allowance) {
    boolean last = dispatcher.queued() == 0;
    if (finished || (dispatcher.dealt <= mark && !last)) {
      return 0;
    }
    mark = (dispatcher.dealt + wave - 1) / wave * wave;
    finished = last;
    if (cycle - startCycle < LEAST_WINDOW_CYCLES) {
      return 0;
    }
    boolean first = startCycle == 0;
    Expense total = timer.expense(cycle);
    SteadyRate.Window window =
        new SteadyRate.Window(
            timer.gauge().endStretch(),
            new Expense().add(total, 1).add(startExpense, -1).withBacklog(),
            dispatcher.dealt - startBlock);
    long before = skippedInstructions;
    if (isTypical(window, first)) {
      rate.add(window);
      if (!last && rate.isKnown() && mayStartTrial()) {
        skip(window, before + allowance);
      }
    } else {
      rate.endRun();
    }
    startCycle = cycle;
    startExpense = total;
    startBlock = dispatcher.dealt;
    startBytes = timer.gauge().bytesTouched();
    return skippedInstructions - before;
  }

  /**
   * Tells whether a window may stand for later waves. A launch that streams data changes its rate
   * when it has displaced what was in the shared cache, and that has to have happened in timed
   * waves.
   */
  private boolean isTypical(SteadyRate.Window window, boolean first) {
    CacheOutline caches = timer.hierarchy().outline(new Counters(0)).orElse(null);
    if (caches == null || window.signs().work() == 0) {
      return false;
    }
    double cycles = window.expense().cycles();
    boolean trickles =
        timer.gauge().bytesTouched() - startBytes < TRICKLE * caches.bytesPerCycle() * cycles;
    return first
        ? trickles && cycles >= SteadyRate.LONG_WINDOW_CYCLES
        : trickles || startBytes >= FILLS * (double) caches.sharedBytes();
  }

  private boolean mayStartTrial() {
    return dispatcher.dealt >= resumeAt
        && state.observer == null
        && engine.precedents(info).obstacles.leftBy(workers.all()).contains(ShortCut.EXTRAPOLATE);
  }

  /** Executes as many blocks as the window had, again and again while they are like it. */
  private void skip(SteadyRate.Window window, long mostSkipped) {
    long blocks = Math.max(1, Math.round((double) window.blocks() / (double) wave)) * wave;
    long end = (GROWTH + 1) * dispatcher.dealt;
    long warps = blocks * state.warpsPerBlock;
    while (dispatcher.queued() > blocks && dispatcher.dealt < end) {
      Trial attempt = trial == null ? newTrial() : trial;
      long most =
          Math.min(
              mostSkipped - skippedInstructions, UNEVENNESS * warps * window.signs().longestWarp());
      double wavesAfter = (double) (dispatcher.queued() - blocks) / (double) wave;
      Optional<Signs> signs =
          attempt.run(
              dispatcher.dealt,
              blocks,
              most,
              seen ->
                  stands(
                      window, seen, (double) attempt.instructions() / (double) warps, wavesAfter),
              workers.all().get(0),
              Launch.Listener.DEAF);
      if (signs.isEmpty()) {
        trial = null;
        resumeAt =
            Math.max(resumeAt, dispatcher.dealt + (blocks << Math.min(failures++, Short.SIZE)));
        return;
      }
      trial = attempt;
      failures = 0;
      rate.skipped(signs.get().work());
      skippedInstructions += attempt.instructions();
      dispatcher.dealt += blocks;
      mark += blocks;
      listener.progressed((double) (dispatcher.dealt - wave) / (double) info.grid().count());
    }
  }

  /**
   * A warp that is far longer than the rest must be timed, unless it would end well before the
   * launch. So must the waves that run beside it, as it would stand still for untimed ones.
   */
  private boolean stands(SteadyRate.Window window, Signs seen, double meanWarp, double wavesAfter) {
    Signs timed = window.signs();
    double unevenness = (double) seen.longestWarp() / meanWarp;
    boolean usual =
        unevenness <= UNEVENNESS
            && (double) seen.longestWarp() <= 1.25 * (double) timed.longestWarp();
    if (!usual && unevenness > wavesAfter / 2) {
      resumeAt = dispatcher.dealt + (long) (unevenness * (double) wave);
      return false;
    }
    return seen.sameMix(timed, SteadyRate.MIX_TOLERANCE)
        && seen.sameLocality(timed, LOCALITY_TOLERANCE);
  }

  private Trial newTrial() {
    LaunchState own =
        new LaunchState(engine.chip, info.code(), info, info.arguments(), engine.limits);
    Watch none = new Watch(own, info, List.of(), new CheckBudget(), false, new FindingLog());
    return new Trial(engine, info, own, none, timer.gauge());
  }
}
