package io.github.warpsim.core.internal.machine;

/** The unit that a machine operation occupies. */
public enum OpClass {
  /** Adds, logic, shifts, compares, selects and moves, and float compares, minima and maxima. */
  INTEGER,
  /** Single-precision add, multiply and fused multiply-add. */
  FLOAT,
  /** Integer multiply-add, which ptxas also uses for some moves and shifts. */
  MULTIPLY,
  HALF,
  DOUBLE,
  /** Reciprocals, roots and transcendentals, most conversions, and bit counts. */
  SPECIAL,
  /** A matrix product: 512 multiply-adds of 16 bits for each unit of {@link MachineOp#repeat()}. */
  TENSOR,
  /** The same for the products of a warpgroup, and for products of doubles. */
  WARPGROUP_TENSOR,
  DOUBLE_TENSOR,
  /** Work done once for the warp, beside the lanes' pipes. */
  UNIFORM,
  /** A read of a special register, or of a constant that cannot be an operand. */
  FETCH,
  /** A barrier, an exit, or the setting up of a reconvergence: an issue slot and no more. */
  CONTROL,
  /** A branch, taken unless the next block is {@link MachineCode#fallThrough}. */
  BRANCH,
  /** A transfer that is always taken: a call, a return or a reconvergence. */
  JUMP,
  /** A shuffle, match or warp reduction, which passes through the load/store unit. */
  SHUFFLE,
  /** The request that its PTX instruction makes of the memory hierarchy. */
  MEMORY,
  /** No instruction: its PTX instruction's request is kept here, and a later block makes it. */
  HOLD,
  /** The request of a {@link #HOLD} in an earlier block, which ptxas has sunk this far. */
  HELD_REQUEST,
  /** A memory fence. Its result is ready when the SM's earlier writes can be seen. */
  FENCE,
  SPILL_LOAD,
  SPILL_STORE,
  /** No instruction: the warp only waits here for the values read. */
  WAIT,
  /**
   * No instruction: the next one is the first to read a line of constants, which an SM lacks at
   * first.
   */
  CONSTANT_MISS;

  /** Returns whether it takes an issue slot. */
  public boolean isInstruction() {
    return this != WAIT && this != HOLD && this != CONSTANT_MISS;
  }

  /** Returns whether it occupies the tensor cores. */
  public boolean isTensor() {
    return this == TENSOR || this == WARPGROUP_TENSOR || this == DOUBLE_TENSOR;
  }

  /** Returns whether it moves a register to or from the thread's spill area. */
  public boolean isSpill() {
    return this == SPILL_LOAD || this == SPILL_STORE;
  }
}
