package io.github.warpsim.core.spi;

/**
 * Global memory as one SM sees it: as of the epoch's start, plus the SM's own stores. Implemented
 * by the simulator only.
 */
public interface GlobalView {
  /** Returns the aligned word at an address, or 0 if no buffer holds it. */
  int word(long address);

  /** Copies the 32 words of the 128-byte line that starts at an address. */
  default void line(long address, int[] to, int at) {
    for (int i = 0; i < Request.LINE_BYTES / Integer.BYTES; i++) {
      to[at + i] = word(address + (long) i * Integer.BYTES);
    }
  }
}
