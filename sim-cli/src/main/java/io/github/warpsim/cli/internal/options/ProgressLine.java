package io.github.warpsim.cli.internal.options;

import io.github.warpsim.cli.internal.text.Style;
import io.github.warpsim.cli.internal.text.Text;
import io.github.warpsim.runtime.Simulator;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Shows on a terminal that a run advances. A long launch has a bar, which is erased when it ends.
 * Between short ones a program may print at any time, so they are counted in whole lines, ever more
 * seldom.
 */
final class ProgressLine implements Simulator.Progress {
  private static final long QUIET_NANOS = 700_000_000;
  private static final long REDRAW_NANOS = 100_000_000;
  private static final long FIRST_COUNT_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long LONGEST_COUNT_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final int CELLS = 24;
  private static final int LONGEST_NAME = 32;

  private final PrintWriter terminal;
  private final LongSupplier clock;
  private final long started;
  private long nextDraw;
  private boolean running;
  private boolean shown;
  private long lastSign;
  private long countNanos = FIRST_COUNT_NANOS;
  private long launches;

  ProgressLine(PrintWriter terminal, LongSupplier nanoClock) {
    this.terminal = terminal;
    clock = nanoClock;
    started = clock.getAsLong();
    nextDraw = started + QUIET_NANOS;
    lastSign = started;
  }

  @Override
  public synchronized void advanced(String kernel, double done) {
    long now = clock.getAsLong();
    if (done >= 1) {
      ended(kernel, now);
    } else if (!running) {
      running = true;
      nextDraw = Math.max(nextDraw, now + REDRAW_NANOS);
    } else if (now - nextDraw >= 0) {
      int filled = (int) (done * CELLS);
      terminal.printf(
          Locale.ROOT,
          "%s%s [%s%s] %3.0f%%  %.0f s",
          Style.ERASE_LINE,
          Text.fit(kernel, LONGEST_NAME),
          "#".repeat(filled),
          "-".repeat(CELLS - filled),
          done * 100,
          (now - started) / 1e9);
      nextDraw = now + REDRAW_NANOS;
      shown = true;
    }
  }

  private void ended(String kernel, long now) {
    launches++;
    running = false;
    if (shown) {
      terminal.append(Style.ERASE_LINE).flush();
      shown = false;
      lastSign = now;
    }
    if (now - lastSign >= countNanos) {
      terminal.printf(
          Locale.ROOT,
          "warpsim: launch %,d after %.0f s, %s%n",
          launches,
          (now - started) / 1e9,
          Text.fit(kernel, LONGEST_NAME));
      lastSign = now;
      countNanos = Math.min(LONGEST_COUNT_NANOS, 2 * countNanos);
    }
  }
}
