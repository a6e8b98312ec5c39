package io.github.warpsim.core.spi;

/**
 * A buffer or a variable.
 *
 * @param start its first address, in its own space
 * @param inHostMemory whether accesses to it cross the host link
 */
public record Region(String name, long start, long bytes, boolean inHostMemory) {
  /** Returns whether it holds an address of its own space. */
  public boolean contains(long address) {
    return address >= start && address - start < bytes;
  }
}
