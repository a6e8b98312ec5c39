package io.github.warpsim.core.internal.exec;

import io.github.warpsim.ptx.Instruction;

/** An instruction at which a path can wait. */
public interface Waitable {
  Instruction instruction();
}
