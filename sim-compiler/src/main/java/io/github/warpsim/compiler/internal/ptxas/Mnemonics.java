package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.OpClass;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The machine instructions that the model knows, by the names that nvdisasm gives them. */
final class Mnemonics {
  /** The unit that an instruction occupies, and how many issues it is worth there. */
  record Cost(OpClass kind, int repeat) {}

  private static final Map<String, Cost> COSTS = new HashMap<>();

  static {
    add(
        OpClass.INTEGER,
        1,
        "ALU IADD3 IADD LEA LOP3 SHF SHL PRMT SEL MOV IABS SETP MNMX I2FP F2FP VOTE");
    add(OpClass.FLOAT, 1, "FFMA");
    // HADD2.F32 widens a half in the multiplier's pipe.
    add(OpClass.MULTIPLY, 1, "IMAD IDP HADD2.F32");
    add(OpClass.MULTIPLY, 2, "IMAD.WIDE IMAD.HI");
    add(OpClass.HALF, 1, "HFMA2");
    add(OpClass.DOUBLE, 1, "DFMA DSETP");
    add(OpClass.SPECIAL, 1, "MUFU I2F F2I F2F POPC FCHK");
    add(OpClass.TENSOR, 1, "MMA");
    add(OpClass.WARPGROUP_TENSOR, 1, "GMMA");
    add(OpClass.DOUBLE_TENSOR, 1, "DMMA");
    add(OpClass.FENCE, 1, "MEMBAR");
    add(OpClass.UNIFORM, 1, "ULDC UMOV ULEA S2UR");
    add(OpClass.FETCH, 1, "LDC S2R");
    add(OpClass.CONTROL, 1, "BSSY BAR EXIT NOP");
    add(OpClass.BRANCH, 1, "BRA");
    // SKIP is the branch, nearly always taken, round a call of the slow path.
    add(OpClass.JUMP, 1, "CALL BSYNC SKIP");
    // A target in a register must first be read and compared across the lanes.
    add(OpClass.JUMP, 3, "RET BRX");
    add(OpClass.JUMP, 4, "CALL.INDIRECT");
    add(OpClass.SHUFFLE, 1, "SHFL LDS");
    add(OpClass.SHUFFLE, 2, "REDUX MATCH");
    add(OpClass.SPILL_LOAD, 1, "LDL");
    add(OpClass.SPILL_STORE, 1, "STL");
    add(OpClass.WAIT, 1, Node.RECEIVED);
  }

  private Mnemonics() {}

  static Cost cost(String mnemonic) {
    return Objects.requireNonNull(COSTS.get(mnemonic), mnemonic);
  }

  /** Returns whether the integer multiplier can do an instruction too, as IMAD.MOV and its kin. */
  static boolean suitsMultiplier(String mnemonic) {
    return mnemonic.equals("MOV") || mnemonic.equals("IADD") || mnemonic.equals("SHL");
  }

  private static void add(OpClass kind, int repeat, String mnemonics) {
    for (String mnemonic : mnemonics.split(" ", -1)) {
      COSTS.put(mnemonic, new Cost(kind, repeat));
    }
  }
}
