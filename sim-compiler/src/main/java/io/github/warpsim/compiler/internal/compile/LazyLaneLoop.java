package io.github.warpsim.compiler.internal.compile;

import io.github.warpsim.compiler.internal.ir.Op;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Step;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a run of arithmetic, and compiles the loop for a full warp, or the loop for any
 * mask, when it is first needed: most of a large kernel never runs, and much of the rest only for
 * whole warps.
 */
final class LazyLaneLoop extends Step {
  private final CodeBlock block;
  private final int index;
  private final Segment segment;
  private final boolean loops;

  // A generated step's one field is final, so other threads may pick it up at any time.
  private @Nullable Step forWhole;
  private @Nullable Step forAny;

  LazyLaneLoop(CodeBlock block, int index, Segment segment) {
    this.block = block;
    this.index = index;
    this.segment = segment;
    loops = segment.ops().stream().anyMatch(op -> op.writes().get(0).varying);
  }

  @Override
  public boolean run(Path path) {
    boolean whole = loops && path.mask == -1;
    Step step = whole ? forWhole : forAny;
    return (step == null ? compile(whole) : step).run(path);
  }

  private synchronized Step compile(boolean whole) {
    Step step = whole ? forWhole : forAny;
    if (step == null) {
      step = load(bytecode(whole));
    }
    if (whole) {
      forWhole = step;
    } else {
      forAny = step;
    }
    if (whole || !loops) {
      block.steps[index] = step;
    }
    return step;
  }

  private Step load(byte[] bytecode) {
    try {
      Class<?> type = MethodHandles.lookup().defineHiddenClass(bytecode, true).lookupClass();
      return (Step) type.getConstructor(Step.class).newInstance(this);
    } catch (ReflectiveOperationException problem) {
      throw new IllegalStateException("cannot load generated code", problem);
    }
  }

  byte[] bytecode(boolean whole) {
    String function = block.routine.function.name().replaceAll("\\W", "_");
    int line = ((Op.Compute) segment.ops().get(0)).ptxLine();
    return LaneLoop.generate(
        function.substring(0, Math.min(function.length(), 80)) + "_line" + line, segment, whole);
  }
}
