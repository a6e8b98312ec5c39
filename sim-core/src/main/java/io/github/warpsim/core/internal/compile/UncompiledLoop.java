package io.github.warpsim.core.internal.compile;

import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.ir.Op;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a run of arithmetic until it is first needed: most of a large kernel never runs.
 */
final class UncompiledLoop extends Step {
  private final CodeBlock block;
  private final int index;
  private final Segment segment;
  private @Nullable Step compiled;

  UncompiledLoop(CodeBlock block, int index, Segment segment) {
    this.block = block;
    this.index = index;
    this.segment = segment;
  }

  @Override
  public boolean run(Path path) {
    return compile().run(path);
  }

  /** A generated step has no fields, so other threads may pick it up from the block at any time. */
  private synchronized Step compile() {
    if (compiled == null) {
      try {
        Class<?> type = MethodHandles.lookup().defineHiddenClass(bytecode(), true).lookupClass();
        compiled = (Step) type.getConstructor().newInstance();
      } catch (ReflectiveOperationException problem) {
        throw new IllegalStateException("cannot load generated code", problem);
      }
      block.steps[index] = compiled;
    }
    return compiled;
  }

  byte[] bytecode() {
    String function = block.routine.function.name().replaceAll("\\W", "_");
    int line = ((Op.Compute) segment.ops().get(0)).ptxLine();
    return LaneLoop.generate(
        function.substring(0, Math.min(function.length(), 80)) + "_line" + line, segment);
  }
}
