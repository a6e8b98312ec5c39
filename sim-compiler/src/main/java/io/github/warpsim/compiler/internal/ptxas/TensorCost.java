package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Trait;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How much work matrix instructions give a tensor core. */
final class TensorCost {
  /** The 16-bit multiply-adds in one issue to the tensor pipe: a quarter of an m16n8k16. */
  private static final int PRODUCTS_PER_ISSUE = 512;

  private static final int WARPS_IN_GROUP = 4;

  private static final Pattern SHAPE = Pattern.compile("m(\\d{1,3})n(\\d{1,3})k(\\d{1,3})");

  private TensorCost() {}

  /** Returns how many issues to the tensor pipe an instruction is worth, for one warp. */
  static int issues(Instruction instruction) {
    boolean warpgroup = instruction.is(Trait.ASYNCHRONOUS);
    for (String modifier : instruction.modifiers()) {
      Matcher shape = SHAPE.matcher(modifier);
      if (shape.matches()) {
        // A sparse product skips the zeros, which are half of A.
        boolean sparse = instruction.has("sp") || instruction.has("sp::ordered_metadata");
        double products = cost(instruction, warpgroup) / (sparse ? 2 : 1);
        for (int i = 1; i <= shape.groupCount(); i++) {
          products *= Integer.parseInt(shape.group(i));
        }
        int perIssue = (warpgroup ? WARPS_IN_GROUP : 1) * PRODUCTS_PER_ISSUE;
        return (int) Math.max(1, Math.round(products / perIssue));
      }
    }
    return 1;
  }

  /** Returns whether a wgmma instruction waits until every product before it is complete. */
  static boolean drains(Instruction instruction) {
    return instruction.has("wait_group")
        && instruction
            .operands()
            .equals(List.of(new Operand.Immediate(Operand.Immediate.Form.INTEGER, 0)));
  }

  /** The cost goes with the factors' width. For mma, ptxas widens 8-bit floats to halves. */
  private static double cost(Instruction instruction, boolean warpgroup) {
    for (String modifier : instruction.modifiers()) {
      double cost =
          switch (modifier) {
            case "tf32" -> 2;
            case "e4m3", "e5m2" -> warpgroup ? 0.5 : 1;
            case "s8", "u8", "s4", "u4" -> 0.5;
            case "b1" -> 1.0 / Short.SIZE;
            default -> 0;
          };
      if (cost > 0) {
        return cost;
      }
    }
    return 1;
  }
}
