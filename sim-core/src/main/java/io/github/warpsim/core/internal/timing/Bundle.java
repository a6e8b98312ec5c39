package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.machine.OpClass;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive machine operations that are timed as one event. Everything inside has a fixed cost,
 * worked out once; only its start can wait for a result whose latency varies.
 *
 * @param id its number in the kernel
 * @param firstId the instruction that its stalls are charged to
 * @param awaits the scoreboard entries that must be ready before it starts, as bits
 * @param leeway by entry, how long after its start is soon enough for that one
 * @param instructions how many it issues
 * @param issueCycles how long it holds its scheduler
 * @param cycles from its start until the warp can go on, if no other warp is in its way
 * @param address how many instructions precede it in the kernel
 * @param constantMisses the lines of constants that it is the first to read
 */
record Bundle(
    int id,
    int firstId,
    int awaits,
    int[] leeway,
    int instructions,
    double issueCycles,
    double cycles,
    int address,
    int constantMisses,
    PipeUse[] pipes,
    Transaction[] transactions) {

  /**
   * The bundle's work for one pipe.
   *
   * @param cycles how long it occupies the pipe
   * @param allowedFor how long its start already waits for the warp's own earlier work in the pipe
   */
  record PipeUse(int pipe, double cycles, double allowedFor) {}

  /**
   * An operation that goes to the memory hierarchy.
   *
   * @param kind a memory operation, a shuffle or a spill
   * @param slot where a memory operation's requests are in the trace, or a spill's offset
   * @param entry the scoreboard entry of its result, or -1 if it has none
   * @param lead the cycles of other work before it in the bundle
   * @param site of a shuffle or a spill, which the program itself does not have
   */
  record Transaction(
      OpClass kind, int id, int slot, int entry, int lead, @Nullable AccessSite site) {}
}
