package io.github.warpsim.core.internal.machine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One instruction that the hardware issues.
 *
 * @param instruction the index of the PTX instruction that it is charged to. For a memory operation
 *     it is the one whose request it makes, and is in the same block.
 * @param reads the ids of the values that it waits for
 * @param guard the predicate that guards it or decides its branch, or {@link #UNGUARDED}
 * @param repeat how many times over it occupies its pipe; usually 1
 * @param place for a spill, the byte offset of its word in the thread's spill area; for a held
 *     request, the number that its two operations share
 * @param banks its reads of the register file, if ptxas's output shows them
 */
public record MachineOp(
    OpClass kind,
    int instruction,
    List<Integer> reads,
    List<Integer> writes,
    int guard,
    int repeat,
    int place,
    @Nullable BankReads banks) {

  public static final int UNGUARDED = -1;

  public static MachineOp of(
      OpClass kind, int instruction, List<Integer> reads, List<Integer> writes) {
    return new MachineOp(kind, instruction, reads, writes, UNGUARDED, 1, 0, null);
  }

  /** Returns the same operation under a guard. */
  public MachineOp guardedBy(int predicate) {
    return new MachineOp(kind, instruction, reads, writes, predicate, repeat, place, banks);
  }

  /** Returns this request as one of the two operations of a held one. */
  public MachineOp as(OpClass held, int at) {
    return new MachineOp(held, instruction, reads, writes, guard, 1, at, null);
  }
}
