package io.github.warpsim.core.internal.machine;

import java.util.List;

/**
 * One instruction that the hardware issues.
 *
 * @param instruction the index of the PTX instruction that it is charged to. For a memory operation
 *     it is the one whose request it makes, and must be in the same block.
 * @param reads the values that it waits for: PTX register ids, or higher ids for temporaries
 * @param repeat how many times over it occupies its pipe; usually 1
 * @param frequency how often it issues for each run of its block; below 1 for work that unrolling
 *     or hoisting spreads over several iterations. Always 1 for a memory operation.
 * @param spillOffset for a spill, the byte offset of its word in the thread's spill area
 */
public record MachineOp(
    OpClass kind,
    int instruction,
    List<Integer> reads,
    List<Integer> writes,
    int repeat,
    double frequency,
    int spillOffset) {

  public static MachineOp of(
      OpClass kind, int instruction, List<Integer> reads, List<Integer> writes) {
    return new MachineOp(kind, instruction, reads, writes, 1, 1, 0);
  }
}
