package io.github.warpsim.core.internal.machine;

import io.github.warpsim.ptx.StateSpace;
import java.util.Set;

/** What an instruction does besides computing its result. */
final class Effects {
  private static final Set<String> ARITHMETIC =
      Set.of(
          "abs",
          "add",
          "and",
          "bfe",
          "bfi",
          "bfind",
          "bmsk",
          "brev",
          "clz",
          "cnot",
          "copysign",
          "cos",
          "cvt",
          "cvta",
          "div",
          "dp2a",
          "dp4a",
          "ex2",
          "fma",
          "isspacep",
          "lg2",
          "lop3",
          "mad",
          "mad24",
          "max",
          "min",
          "mov",
          "mul",
          "mul24",
          "neg",
          "not",
          "or",
          "popc",
          "prmt",
          "rcp",
          "rem",
          "rsqrt",
          "sad",
          "selp",
          "set",
          "setp",
          "shf",
          "shl",
          "shr",
          "sin",
          "slct",
          "sqrt",
          "sub",
          "szext",
          "tanh",
          "testp",
          "xor");

  private Effects() {}

  /** Returns whether it must be kept, and kept where it is, even if nothing uses its result. */
  static boolean isPinned(Node node) {
    if (node.is("ld")) {
      return isOrdered(node);
    }
    return !ARITHMETIC.contains(node.opcode) || node.has("cc");
  }

  /** Returns whether an access is one that other threads may be watching for. */
  static boolean isOrdered(Node node) {
    return node.has("volatile")
        || node.has("relaxed")
        || node.has("acquire")
        || node.has("release")
        || node.has("mmio");
  }

  /** Returns whether an instruction makes a request of the memory hierarchy. */
  static boolean makesRequest(Node node) {
    return switch (node.opcode) {
      case "ld", "st", "atom", "red", "ldu", "tex", "tld4", "suld", "sust", "sured" -> true;
      case "ldmatrix", "stmatrix", "prefetch", "prefetchu" -> true;
      case "wmma" -> !node.has("mma");
      case "wgmma" -> node.has("mma_async");
      case "cp" -> !node.has("commit_group") && !node.has("wait_group") && !node.has("wait_all");
      default -> false;
    };
  }

  /** Returns whether a request may change memory. */
  static boolean writesMemory(Node node) {
    return switch (node.opcode) {
      case "ld", "ldu", "tex", "tld4", "suld", "ldmatrix", "prefetch", "prefetchu", "LDL" -> false;
      case "wmma" -> node.has("store");
      default -> true;
    };
  }

  /** Returns whether a request reads memory that the kernel never writes. */
  static boolean isReadOnly(Node node) {
    return node.is("tex")
        || node.is("tld4")
        || node.is("ldu")
        || (node.is("ld") && (node.has("nc") || node.instruction.space() == StateSpace.CONST));
  }

  /** Returns the bytes that a lane moves in a load or store, as PTX wrote it. */
  static int bytes(Node access) {
    return access.type.bytes() * access.instruction.vectorLength();
  }
}
