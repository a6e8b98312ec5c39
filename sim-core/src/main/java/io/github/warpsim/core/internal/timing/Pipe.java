package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.machine.OpClass;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An execution unit that a scheduler feeds. */
enum Pipe {
  INTEGER,
  FLOAT,
  MULTIPLY,
  HALF,
  DOUBLE,
  SPECIAL,
  TENSOR,
  UNIFORM,
  FETCH,
  BRANCH,
  /** The path by which a scheduler sends requests. */
  REQUEST;

  static final Pipe[] ALL = values();

  /** Returns the pipe of a class of operations, or null for those that need none. */
  static @Nullable Pipe of(OpClass kind) {
    return switch (kind) {
      case INTEGER -> INTEGER;
      case FLOAT -> FLOAT;
      case MULTIPLY -> MULTIPLY;
      case HALF -> HALF;
      case DOUBLE -> DOUBLE;
      case SPECIAL -> SPECIAL;
      case TENSOR, WARPGROUP_TENSOR, DOUBLE_TENSOR -> TENSOR;
      case UNIFORM -> UNIFORM;
      case FETCH -> FETCH;
      case BRANCH, JUMP -> BRANCH;
      default -> null;
    };
  }

  /** Returns its name in parameters and reports. */
  String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
