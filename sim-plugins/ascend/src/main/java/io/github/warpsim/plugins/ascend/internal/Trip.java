package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.core.spi.Metric;

/** One line of a request, on its way to L2 and back. Instances are reused. */
final class Trip {
  enum Kind {
    /** A read whose line the Data Cache keeps. */
    FILL,
    READ,
    /** A hit on a line whose fill has not been served yet. */
    WAIT,
    WRITE,
    ATOMIC
  }

  final CoreMemory core;
  Kind kind = Kind.READ;

  /** The counter of its sectors in L2. */
  Metric sectors = AscendMetrics.L2_READS;

  int site;
  int ticket;
  long issued;
  long line;
  int words;
  boolean inHostMemory;

  /** For an atomic, how long it holds its line. */
  double holdCycles;

  /** When the lines of its request that hit can be used. */
  double earliest;

  /** When it leaves the core; once it has been served, when its answer is back. */
  double cycle;

  Trip(CoreMemory core) {
    this.core = core;
  }
}
