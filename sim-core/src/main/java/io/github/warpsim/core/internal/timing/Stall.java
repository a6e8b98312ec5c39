package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.spi.Metric;
import java.util.Locale;

/** What a warp waits for when it does not issue, by Nsight Compute's name for it. */
enum Stall {
  /** A global, local or texture access. */
  LONG_SCOREBOARD,
  /** A shared or constant access, or a shuffle. */
  SHORT_SCOREBOARD,
  /** The fixed latency of the arithmetic that it depends on. */
  WAIT,
  BARRIER,
  MATH_PIPE_THROTTLE,
  /** Room in the queue of global and local requests. */
  LG_THROTTLE,
  /** Room in the queue of shared requests. */
  MIO_THROTTLE,
  /** Its scheduler, which is issuing for another warp. */
  NOT_SELECTED,
  BRANCH_RESOLVING,
  NO_INSTRUCTION,
  /** A sleep or an intrinsic. */
  SLEEPING;

  final Metric metric = Metric.of("warpsim__stall_cycles_" + key());

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
