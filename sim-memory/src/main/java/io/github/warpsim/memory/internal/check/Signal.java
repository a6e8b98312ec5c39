package io.github.warpsim.memory.internal.check;

/**
 * What a flag's value hands to a thread that reads it.
 *
 * @param toDevice what any thread learns
 * @param block the serial number of the block that wrote it last after a fence
 * @param toBlock what a thread of that block learns as well
 */
record Signal(Clock toDevice, int block, Clock toBlock) {
  static final Signal NONE = new Signal(Clock.EMPTY, 0, Clock.EMPTY);

  /** Returns what a write hands on from its own thread. */
  static Signal of(View view, Role role, int block) {
    if (!view.hasFenced()) {
      return NONE;
    }
    boolean wide = role.reachesOtherBlocks();
    return new Signal(wide ? view.toDevice() : Clock.EMPTY, block, view.toBlock());
  }

  /** An atomic adds to what the flag carried, where a store replaces it (a release sequence). */
  Signal then(Signal next) {
    if (next == NONE) {
      return this;
    }
    Clock local = block == next.block ? toBlock.join(next.toBlock) : next.toBlock;
    return new Signal(toDevice.join(next.toDevice), next.block, local);
  }

  View teach(View view, int reader) {
    View taught = view.learning(toDevice);
    return reader == block ? taught.learning(toBlock) : taught;
  }
}
