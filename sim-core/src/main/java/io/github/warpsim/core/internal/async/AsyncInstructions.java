package io.github.warpsim.core.internal.async;

import io.github.warpsim.core.internal.ir.Emitter;
import io.github.warpsim.core.internal.isa.UnsupportedFormException;
import io.github.warpsim.ptx.Instruction;
import java.util.Set;

/** Lowers {@code cp.async} and {@code mbarrier} in all their forms. */
public final class AsyncInstructions {
  private static final Set<String> WAITS =
      Set.of("wait_group", "wait_all", "test_wait", "try_wait");

  private AsyncInstructions() {}

  /** Returns whether an instruction may wait for copies, which a warp does as its block ends. */
  public static boolean waits(Instruction instruction) {
    return instruction.modifiers().stream().anyMatch(WAITS::contains);
  }

  public static void lower(Emitter code) {
    Instruction instruction = code.instruction();
    if (instruction.has("tensor") || instruction.has("reduce")) {
      throw new UnsupportedFormException(
          "the tensor memory accelerator (TMA) is not supported; copy with cp.async or plain cp.async.bulk");
    }
    if (instruction.has("multicast::cluster")) {
      throw new UnsupportedFormException("thread block clusters are not supported");
    }
    if (instruction.opcode().equals("mbarrier") || instruction.has("mbarrier")) {
      MbarrierStep.lower(code);
      return;
    }
    code.choice("async");
    if (instruction.has("commit_group")
        || instruction.has("wait_group")
        || instruction.has("wait_all")) {
      GroupStep.lower(code);
    } else if (!instruction.has("bulk")) {
      CopyStep.lower(code);
    } else if (!instruction.has("prefetch")) {
      BulkCopyStep.lower(code);
    }
  }
}
