package io.github.warpsim.memory;

/** A rule for the passes that a request makes through shared memory's banks. It keeps no state. */
public interface BankModel {
  /** Returns the passes of a load or a store. */
  int passes(Lanes lanes);

  /** Returns the passes that the same lanes would take with no conflict. */
  int idealPasses(Lanes lanes);

  /** Returns how many banks there are: a power of two, up to 64. */
  int banks();

  /** Returns how many consecutive bytes go to one bank: a power of two. */
  int bankBytes();

  /**
   * Returns the power of two, up to 256, by whose multiples an aligned request can move and take
   * the same passes.
   */
  default int period() {
    return bankBytes();
  }
}
