package io.github.warpsim.memory.internal.check;

import org.jspecify.annotations.Nullable;

/** What is kept of a block after it ends, to name its threads and explain their races. */
final class BlockHistory {
  /** Its place in the order in which blocks start, from 1. */
  final int serial;

  final long index;
  final int sm;

  /** The block's stamps below this one come before its latest full barrier. */
  long floor;

  /** Its latest writes that may have been flags; null if there were none. */
  @Nullable Handshakes raised;

  BlockHistory(int serial, long index, int sm) {
    this.serial = serial;
    this.index = index;
    this.sm = sm;
  }

  void raise(long address, long stamp) {
    if (raised == null) {
      raised = new Handshakes();
    }
    raised.add(address, stamp);
  }
}
