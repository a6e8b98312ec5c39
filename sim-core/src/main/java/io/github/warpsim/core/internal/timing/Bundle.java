package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.machine.OpClass;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive machine operations that are timed as one event. Everything inside has a fixed cost,
 * worked out once; only its start can wait for a result whose latency varies.
 *
 * @param id its number in the kernel; a block's bundles are consecutive
 * @param firstId the instruction that its stalls are charged to
 * @param awaits the scoreboard entries that must be ready before it starts, as bits
 * @param leeway by entry, how many cycles after its start is soon enough for that one
 * @param instructions how many it issues
 * @param issueTicks how long it holds its scheduler
 * @param ticks from its start until the warp can go on, if no other warp is in its way
 * @param address how many instructions precede it in the kernel
 * @param constantMisses the lines of constants that it is the first to read
 * @param pipes the first of its uses of pipes
 */
record Bundle(
    int id,
    int firstId,
    int awaits,
    int[] leeway,
    int instructions,
    long issueTicks,
    long ticks,
    int address,
    int constantMisses,
    @Nullable PipeUse pipes,
    Transaction[] transactions) {

  /**
   * The bundle's work for one pipe. These are linked, since HotSpot readies a loop over an array
   * for many more rounds than the two or three here.
   *
   * @param ticks how long it occupies the pipe
   * @param allowedFor how long its start already waits for the warp's own earlier work in the pipe
   */
  record PipeUse(int pipe, long ticks, long allowedFor, @Nullable PipeUse next) {}

  /**
   * An operation that goes to the memory hierarchy.
   *
   * @param index its number in the kernel
   * @param kind a memory operation, a fence, a shuffle or a spill
   * @param slot where a memory operation's requests are in the trace or held, or a spill's offset
   * @param entry the scoreboard entry of its result, or -1 if it has none
   * @param lead the cycles of other work before it in the bundle
   * @param site of a shuffle or a spill, which the program itself does not have
   */
  record Transaction(
      int index, OpClass kind, int id, int slot, int entry, int lead, @Nullable AccessSite site) {}
}
