package io.github.warpsim.core;

/** How much of the machine is simulated. */
public enum Mode {
  /** Results, counters, caches and time. */
  TIMING,
  /** Results only. */
  FUNCTIONAL
}
