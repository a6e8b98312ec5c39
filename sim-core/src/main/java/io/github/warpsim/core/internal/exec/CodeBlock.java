package io.github.warpsim.core.internal.exec;

import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Unit;

/** A compiled basic block. The compiler fills it in; after that it does not change. */
@SuppressWarnings("NullAway.Init") // blocks refer to each other, so they exist before their code
public final class CodeBlock {
  public final Routine routine;
  public final ControlFlow.Block source;

  /** Its index among all the blocks of its kernel, callees included. */
  public final int id;

  /** How many PTX instructions it has. */
  public final int size;

  /** How many of them are for the tensor cores. */
  final int tensorInstructions;

  /** Its place in the order of reconvergence: a warp runs the path of lowest rank. */
  final long rank;

  /** For a loop's header, the rank of lanes that have finished an iteration: after the loop. */
  final long latchRank;

  /** For a loop's header, the index of the loop's last block. */
  final int loopEnd;

  /** For a loop's header, how many loops of its function are around that one. */
  final int nesting;

  public Step[] steps;

  /** The same steps in a form that follows undefined values, and a last one for the terminator. */
  public Step[] followingSteps;

  public Terminator terminator;

  /** The scalars that are live on entry. Paths merge only if they agree on them. */
  public int[] liveScalars;

  /** For an entry or a loop's header, the words of varying values that are live on entry. */
  public int[] livePlanes;

  /** For a loop's header, whether the loop looks at memory that another thread may change. */
  public boolean polls;

  CodeBlock(Routine routine, ControlFlow.Block source, int id) {
    this.routine = routine;
    this.source = source;
    this.id = id;
    size = source.end() - source.first();
    tensorInstructions =
        (int)
            routine.function.instructions().subList(source.first(), source.end()).stream()
                .filter(each -> each.unit() == Unit.TENSOR)
                .count();
    ControlFlow.Loop loop = routine.flow.innermostLoop(source.index());
    loopEnd = loop == null ? source.index() : loop.last();
    nesting = loop == null ? 0 : nesting(loop);
    rank = (long) id << 32;
    // Where nested loops end together, the inner one has the later header and goes round first.
    latchRank = ((long) (id - source.index() + loopEnd + 1) << 32) - 1 - id;
  }

  private static int nesting(ControlFlow.Loop loop) {
    int count = 0;
    for (ControlFlow.Loop outer = loop.parent(); outer != null; outer = outer.parent()) {
      count++;
    }
    return count;
  }

  /** Returns the id of its last instruction. */
  public int lastId() {
    return routine.firstId + source.end() - 1;
  }

  public Instruction first() {
    return routine.function.instructions().get(source.first());
  }

  public Instruction last() {
    return routine.function.instructions().get(source.end() - 1);
  }
}
