package io.github.warpsim.ptx;

/** Where a variable lives or an instruction's address points. */
public enum StateSpace {
  /** No space is named: the address itself says which. */
  GENERIC,
  GLOBAL,
  SHARED,
  LOCAL,
  CONST,
  PARAM
}
