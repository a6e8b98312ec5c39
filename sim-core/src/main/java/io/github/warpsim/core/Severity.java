package io.github.warpsim.core;

/** How much a finding matters. */
public enum Severity {
  /** The code is wrong. */
  ERROR,
  /** The code is legal, but probably a mistake. */
  WARNING,
  /** The code could be faster. */
  ADVICE
}
