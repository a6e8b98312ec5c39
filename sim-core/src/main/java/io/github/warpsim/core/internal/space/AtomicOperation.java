package io.github.warpsim.core.internal.space;

/** The update that an atomic makes to one element, on raw bits. */
public interface AtomicOperation {
  /** Returns the new value; only compare-and-swap reads {@code compare}. */
  long apply(long old, long operand, long compare);
}
