package io.github.warpsim.core.spi;

/** Global memory as one SM sees it: as of the epoch's start, plus the SM's own stores. */
public interface GlobalView {
  /** Returns the aligned word at an address, or 0 if no buffer holds it. */
  int word(long address);
}
