package io.github.warpsim.core.spi;

import io.github.warpsim.core.Finding;
import io.github.warpsim.ptx.Instruction;

/** A function that the chip runs itself, in place of its body in the PTX. The call is free. */
public interface Intrinsic {
  /** Runs it for one warp. Different SMs may call it from different host threads at once. */
  void run(Call call);

  /** One warp's call. Implemented by the simulator only. */
  interface Call {
    /** Returns the calling warp. */
    WarpView warp();

    /** Returns the calling lanes. */
    int mask();

    /** Returns the call itself. */
    Instruction instruction();

    /** Returns the first 64 bits of a lane's argument. */
    long argument(int lane, int index);

    /** Sets the first 64 bits of a lane's result, which is otherwise 0. */
    void setResult(int lane, long bits);

    /** Makes the warp wait this long before its next instruction. */
    void stall(int cycles);

    /** Adds to a counter of the calling instruction. */
    void count(Metric metric, long amount);

    /** Adds a finding to the launch. */
    void report(Finding finding);
  }
}
