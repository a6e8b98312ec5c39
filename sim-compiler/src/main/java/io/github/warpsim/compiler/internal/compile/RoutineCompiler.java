package io.github.warpsim.compiler.internal.compile;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.compiler.internal.ir.Frame;
import io.github.warpsim.compiler.internal.ir.KernelContext;
import io.github.warpsim.compiler.internal.ir.Op;
import io.github.warpsim.compiler.internal.isa.UnsupportedFormException;
import io.github.warpsim.compiler.internal.step.Branches;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.Routine;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.PtxException;
import io.github.warpsim.ptx.Trait;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one function through the passes: lowering, liveness, uniformity, segments and slots. */
final class RoutineCompiler {
  final Routine routine;

  private final Frame frame;
  private @Nullable NonFinite nonFinite;
  private final List<List<Op>> blocks = new ArrayList<>();
  private final BitSet polling = new BitSet();
  private final BitSet calling = new BitSet();

  RoutineCompiler(Function function, int firstId, int firstBlockId) {
    frame = new Frame(function);
    ControlFlow flow =
        ControlFlow.of(function, instruction -> Instructions.endsBlock(instruction, frame));
    routine = new Routine(function, flow, firstId, firstBlockId);
  }

  void lower(KernelContext context, String kernel, boolean stopsAtNan) {
    nonFinite = stopsAtNan ? new NonFinite(routine.function) : null;
    Emitter code = new Emitter(routine, frame, context);
    code.start(routine.entry().first());
    try {
      routine.parameters =
          routine.function.kernel() ? List.of() : frame.signature(routine.function.parameters());
      routine.parameters.forEach(parameter -> parameter.varying = true);
      routine.flow.blocks().forEach(block -> lower(code, block));
      code.linearity.dropUnused(blocks);
    } catch (UnsupportedFormException problem) {
      Instruction instruction = code.instruction();
      String file = context.module().program().file();
      String origin =
          instruction.source().file().equals(file) ? "" : " (from " + instruction.source() + ")";
      throw new PtxException(
          file,
          instruction.ptxLine(),
          String.format(
                  "cannot run `%s`%s in kernel %s: %s. docs/ptx.md lists what is supported",
                  instruction.mnemonic(), origin, kernel, problem.getMessage())
              .replace("?.", "?"));
    }
  }

  private void lower(Emitter code, ControlFlow.Block block) {
    List<Op> ops = code.startBlock();
    for (Instruction instruction :
        routine.function.instructions().subList(block.first(), block.end())) {
      code.start(instruction);
      if (nonFinite == null) {
        Instructions.lower(code);
      } else {
        nonFinite.lower(code, block.end());
      }
      code.indexing.note(instruction);
    }
    if (ops.isEmpty() || !(ops.get(ops.size() - 1) instanceof Op.End)) {
      Branches.fallThrough(code);
    }
    blocks.add(ops);
    polling.set(block.index(), code.polling());
    calling.set(block.index(), code.instruction().is(Trait.CALLS));
  }

  boolean polls() {
    return !polling.isEmpty();
  }

  void finish(int warpSize, boolean calleesPoll) {
    Liveness liveness = new Liveness(routine.flow, blocks);
    Uniformity.mark(routine.flow, blocks, liveness, frame.values().size());
    Segmenter segmenter = new Segmenter(frame.values().size());
    List<List<Segment>> segments = blocks.stream().map(segmenter::split).toList();
    SlotAllocator slots =
        new SlotAllocator(frame.values(), routine.parameters, segments, liveness, warpSize);
    segmenter.placeAliases();
    routine.registerWords = slots.registerWords();
    routine.scalars = slots.scalars();
    routine.localBytes = frame.stackBytes();
    routine.stackOffsets = frame.stackOffsets();
    routine.unset =
        frame.withFirstReaders(
            liveness.liveIn(0).stream()
                .filter(value -> !routine.parameters.contains(value))
                .toList());
    for (CodeBlock block : routine.blocks) {
      fill(block, segments.get(block.source.index()), liveness.liveIn(block.source.index()));
    }
    if (calleesPoll) {
      polling.or(calling);
    }
    for (ControlFlow.Loop loop : routine.flow.loops()) {
      int next = polling.nextSetBit(loop.header());
      routine.blocks.get(loop.header()).polls = next >= 0 && next <= loop.last();
    }
  }

  private void fill(CodeBlock block, List<Segment> segments, List<Value> liveIn) {
    List<Step> steps = new ArrayList<>();
    List<Step> following = new ArrayList<>();
    for (Segment segment : segments) {
      Op first = segment.ops().get(0);
      if (first instanceof Op.End end) {
        block.terminator = end.terminator().get();
        following.add(FollowingSteps.end(block, end));
      } else if (first instanceof Op.Effect effect) {
        Step step = effect.step().get();
        steps.add(step);
        following.add(FollowingSteps.effect(step, effect));
      } else if (!segment.outputs().isEmpty()) {
        Step loop = new LazyLaneLoop(block, steps.size(), segment);
        steps.add(loop);
        following.add(FollowingSteps.arithmetic(loop, segment));
      }
    }
    block.steps = steps.toArray(Step[]::new);
    block.followingSteps = following.toArray(Step[]::new);
    block.liveScalars =
        liveIn.stream().filter(value -> !value.varying).mapToInt(value -> value.slot).toArray();
    ControlFlow.Loop loop = routine.flow.innermostLoop(block.source.index());
    boolean needsPlanes =
        block == routine.entry() || (loop != null && loop.header() == block.source.index());
    block.livePlanes =
        Value.planes(liveIn.stream().filter(value -> needsPlanes && value.varying).toList());
  }
}
