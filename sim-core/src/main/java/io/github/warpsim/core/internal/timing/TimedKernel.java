package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.internal.exec.Routine;
import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.Ptxas;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel's machine code as bundles, for one register budget. It does not change once made. */
public final class TimedKernel {
  /** The trace slot of an access that makes no request. */
  static final int NO_REQUEST = -1;

  /** For each code block: its one timed block, or the passes of its unrolled loop. */
  final TimedBlock[][] passes;

  /** For each code block: the id of the block that it reaches without a taken branch, or -1. */
  final int[] fallThrough;

  /** For each code block, how many slots its trace needs. */
  final int[] traceSlots;

  /** For each instruction: its slot in the trace, and the merged access that it leads, if any. */
  final int[] slotOf;

  final MachineCode.@Nullable Widened[] widened;
  final List<TimedBlock> blocks = new ArrayList<>();

  /** The kernel's own sites, and then those of its shuffles and spills. */
  final Site[] sites;

  int bundles;
  int scoreboardEntries;

  private final List<Site> siteList = new ArrayList<>();
  private final SmSpec spec;

  public TimedKernel(Program program, CompiledKernel kernel, RegisterBudget budget, SmSpec spec) {
    this.spec = spec;
    passes = new TimedBlock[kernel.blocks().size()][];
    fallThrough = new int[passes.length];
    traceSlots = new int[passes.length];
    slotOf = new int[kernel.instructions().size()];
    Arrays.fill(slotOf, NO_REQUEST);
    widened = new MachineCode.Widened[slotOf.length];
    kernel.sites().forEach(site -> siteList.add(site.site()));
    for (Routine routine : kernel.routines()) {
      new RoutineTimer(routine, Ptxas.assemble(program, routine.function, routine.flow, budget))
          .addBlocks();
    }
    sites = siteList.toArray(Site[]::new);
  }

  private final class RoutineTimer implements Bundler.Context {
    private final Routine routine;
    private final MachineCode code;
    private final Scoreboard scoreboard;

    RoutineTimer(Routine routine, MachineCode code) {
      this.routine = routine;
      this.code = code;
      scoreboard = new Scoreboard(code);
    }

    void addBlocks() {
      scoreboardEntries = Math.max(scoreboardEntries, scoreboard.size());
      code.widened().forEach((index, access) -> widened[routine.firstId + index] = access);
      for (CodeBlock block : routine.blocks) {
        int index = block.source.index();
        List<MachineCode.Pass> unrolled = code.unrolled().get(index);
        passes[block.id] =
            unrolled == null
                ? new TimedBlock[] {time(block, code.blocks().get(index), null)}
                : unrolled.stream()
                    .map(pass -> time(block, pass.ops(), time(block, pass.onLeaving(), null)))
                    .toArray(TimedBlock[]::new);
        int next = code.fallThrough(index);
        fallThrough[block.id] = next < 0 ? -1 : routine.blocks.get(next).id;
      }
    }

    private TimedBlock time(CodeBlock block, List<MachineOp> ops, @Nullable TimedBlock onLeaving) {
      for (MachineOp op : ops) {
        if (op.kind() == OpClass.MEMORY && slotOf[id(op)] == NO_REQUEST) {
          slotOf[id(op)] = traceSlots[block.id]++;
        }
      }
      Bundle[] cut =
          Bundler.cut(ops, spec, scoreboard, this, routine.firstId + block.source.first());
      boolean branches = ops.stream().anyMatch(op -> op.kind() == OpClass.BRANCH);
      blocks.add(new TimedBlock(blocks.size(), cut, ops, routine.firstId, branches, onLeaving));
      return blocks.get(blocks.size() - 1);
    }

    @Override
    public int nextBundleId() {
      return bundles++;
    }

    @Override
    public int id(MachineOp op) {
      return routine.firstId + op.instruction();
    }

    @Override
    public Bundle.Transaction transaction(MachineOp op, int entry, int lead) {
      if (op.kind() == OpClass.MEMORY) {
        return new Bundle.Transaction(op.kind(), id(op), slotOf[id(op)], entry, lead, null);
      }
      Site site =
          new Site(
              id(op),
              routine.function.instructions().get(op.instruction()),
              op.kind() == OpClass.SPILL_STORE ? Site.Operation.STORE : Site.Operation.LOAD,
              Site.CacheOperator.DEFAULT,
              Site.Ordering.WEAK,
              Site.Scope.BLOCK);
      StateSpace space = op.kind() == OpClass.SHUFFLE ? StateSpace.SHARED : StateSpace.LOCAL;
      AccessSite access = new AccessSite(siteList.size(), site, space, Integer.BYTES);
      siteList.add(site);
      return new Bundle.Transaction(
          op.kind(), id(op), routine.localBytes + op.spillOffset(), entry, lead, access);
    }
  }
}
