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
  /** One cycle's worth of matrix multiply-add for each unit of {@link MachineOp#repeat()}. */
  TENSOR,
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
    return this != WAIT && this != CONSTANT_MISS;
  }
}
