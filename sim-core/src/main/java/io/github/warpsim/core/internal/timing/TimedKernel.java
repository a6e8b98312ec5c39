package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.Barriers;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.internal.exec.Routine;
import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.Ptxas;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.internal.ModuleCalls;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  /** For each instruction: whether it is an atomic that one lane makes for the warp. */
  final boolean[] aggregated;

  /** For each code block: the id of the header of the unrolled loop that holds it, or -1. */
  final int[] unrolledHeader;

  /** For each code block: whether it issues even when no lane enters it. */
  final boolean[] guarded;

  /** For each code block: the id of its last instruction, and whether that is a block barrier. */
  final int[] lastId;

  final boolean[] endsAtBarrier;

  /** Whether {@link RunAhead} can execute it. A spill's address needs the warp as it then is. */
  final boolean canRunAhead;

  final boolean hasParameters;

  final List<TimedBlock> blocks = new ArrayList<>();

  /** The kernel's own sites, and then those of its shuffles and spills. */
  final Site[] sites;

  int bundles;
  int scoreboardEntries;

  private final List<Site> siteList = new ArrayList<>();
  private final BitSet sharedLoads = new BitSet();
  private final SmSpec spec;
  private int codeSize;
  private boolean spills;

  public TimedKernel(ModuleCalls calls, CompiledKernel kernel, RegisterBudget budget, SmSpec spec) {
    this.spec = spec;
    passes = new TimedBlock[kernel.blocks().size()][];
    hasParameters =
        kernel.routines().stream()
            .anyMatch(
                routine -> routine.function.kernel() && !routine.function.parameters().isEmpty());
    fallThrough = new int[passes.length];
    guarded = new boolean[passes.length];
    lastId = kernel.blocks().stream().mapToInt(CodeBlock::lastId).toArray();
    endsAtBarrier = new boolean[passes.length];
    for (CodeBlock block : kernel.blocks()) {
      endsAtBarrier[block.id] = block.terminator instanceof Barriers.Arrival;
    }
    traceSlots = new int[passes.length];
    unrolledHeader = new int[passes.length];
    Arrays.fill(unrolledHeader, -1);
    slotOf = new int[kernel.instructions().size()];
    Arrays.fill(slotOf, NO_REQUEST);
    widened = new MachineCode.Widened[slotOf.length];
    aggregated = new boolean[slotOf.length];
    for (AccessSite site : kernel.sites()) {
      siteList.add(site.site());
      if (site.space() == StateSpace.SHARED && site.site().operation() == Site.Operation.LOAD) {
        sharedLoads.set(site.site().id());
      }
    }
    for (Routine routine : kernel.routines()) {
      new RoutineTimer(routine, Ptxas.assemble(calls, routine.function, routine.flow, budget))
          .addBlocks();
    }
    sites = siteList.toArray(Site[]::new);
    canRunAhead = !spills && RunAhead.suits(kernel);
  }

  private final class RoutineTimer implements Bundler.Context {
    private final Routine routine;
    private final MachineCode code;
    private final Scoreboard scoreboard;
    private final BitSet uniformValues = new BitSet();

    /** By block: the results of fixed latency that are not ready at its end. */
    private final Map<Integer, Map<Integer, Bundler.Result>> inFlightAfter = new HashMap<>();

    RoutineTimer(Routine routine, MachineCode code) {
      this.routine = routine;
      this.code = code;
      scoreboard =
          new Scoreboard(code, op -> op.kind() == OpClass.MEMORY && sharedLoads.get(id(op)));
      for (List<MachineOp> ops : code.blocks()) {
        for (MachineOp op : ops) {
          if (op.kind() == OpClass.UNIFORM) {
            op.writes().forEach(uniformValues::set);
          }
        }
      }
    }

    void addBlocks() {
      scoreboardEntries = Math.max(scoreboardEntries, scoreboard.size());
      code.widened().forEach((index, access) -> widened[routine.firstId + index] = access);
      code.aggregated().forEach(index -> aggregated[routine.firstId + index] = true);
      for (CodeBlock block : routine.blocks) {
        int index = block.source.index();
        guarded[block.id] = code.guarded().contains(index);
        int before =
            guarded[block.id] || code.guarded().contains(index - 1)
                ? index - 1
                : routine.flow.immediateDominator(index);
        Map<Integer, Bundler.Result> inFlight =
            new HashMap<>(inFlightAfter.getOrDefault(before, Map.of()));
        if (code.unrolled().containsKey(index)) {
          addUnrolled(index, code.unrolled().get(index), inFlight);
        } else if (passes[block.id] == null) {
          passes[block.id] =
              new TimedBlock[] {time(block, code.blocks().get(index), inFlight, null)};
          inFlightAfter.put(index, inFlight);
        }
        int next = code.fallThrough(index);
        fallThrough[block.id] = next < 0 ? -1 : routine.blocks.get(next).id;
      }
    }

    private void addUnrolled(
        int header, List<MachineCode.Pass> unrolled, Map<Integer, Bundler.Result> inFlight) {
      List<CodeBlock> loop =
          routine.blocks.subList(header, header + unrolled.get(0).blocks().size());
      CodeBlock latch = loop.get(loop.size() - 1);
      for (CodeBlock block : loop) {
        passes[block.id] = new TimedBlock[unrolled.size()];
        unrolledHeader[block.id] = loop.get(0).id;
      }
      for (int pass = 0; pass < unrolled.size(); pass++) {
        TimedBlock onLeaving = time(latch, unrolled.get(pass).onLeaving(), new HashMap<>(), null);
        for (int i = 0; i < loop.size(); i++) {
          CodeBlock block = loop.get(i);
          passes[block.id][pass] =
              time(
                  block,
                  unrolled.get(pass).blocks().get(i),
                  inFlight,
                  block == latch ? onLeaving : null);
        }
      }
    }

    private TimedBlock time(
        CodeBlock block,
        List<MachineOp> ops,
        Map<Integer, Bundler.Result> inFlight,
        @Nullable TimedBlock onLeaving) {
      for (MachineOp op : ops) {
        if (op.kind() == OpClass.MEMORY && slotOf[id(op)] == NO_REQUEST) {
          slotOf[id(op)] = traceSlots[block.id]++;
        }
      }
      Bundle[] cut =
          Bundler.cut(
              ops, inFlight, spec, scoreboard, this, routine.firstId + block.source.first());
      boolean branches = ops.stream().anyMatch(op -> op.kind() == OpClass.BRANCH);
      blocks.add(new TimedBlock(blocks.size(), cut, ops, routine.firstId, branches, onLeaving));
      return blocks.get(blocks.size() - 1);
    }

    @Override
    public int nextBundleId() {
      return bundles++;
    }

    @Override
    public int registerOperands(MachineOp op) {
      int count = 0;
      for (int value : op.reads()) {
        count += uniformValues.get(value) ? 0 : 1;
      }
      // An instruction has room for one uniform operand; with more, ptxas keeps all in registers.
      return op.reads().size() - count > 1 ? op.reads().size() : count;
    }

    @Override
    public int allocate(int instructions) {
      codeSize += instructions;
      return codeSize - instructions;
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
      spills |= space == StateSpace.LOCAL;
      return new Bundle.Transaction(
          op.kind(), id(op), routine.localBytes + op.spillOffset(), entry, lead, access);
    }
  }
}
