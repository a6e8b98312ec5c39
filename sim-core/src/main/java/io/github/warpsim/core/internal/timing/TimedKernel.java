package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.internal.exec.Routine;
import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.PtxCompiler;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.core.internal.machine.Surcharge;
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

  /** By the id of a code block. */
  final TimedCode[] code;

  /** For each instruction: its slot in the trace, and the merged access that it leads, if any. */
  final int[] slotOf;

  final MachineCode.@Nullable Widened[] widened;

  /** For each instruction: whether it is an atomic that one lane makes for the warp. */
  final boolean[] aggregated;

  /** Whether {@link RunAhead} can execute it. A spill's address needs the warp as it then is. */
  final boolean canRunAhead;

  final boolean hasParameters;

  final List<TimedBlock> blocks = new ArrayList<>();

  /** The kernel's own sites, and then those of its shuffles and spills. */
  final Site[] sites;

  final Bundle[] bundles;
  final Bundle.Transaction[] transactions;
  int scoreboardEntries;

  private final List<Site> siteList = new ArrayList<>();
  private final List<Bundle> bundleList = new ArrayList<>();
  private final List<Bundle.Transaction> transactionList = new ArrayList<>();
  private final BitSet sharedLoads = new BitSet();
  private final SmSpec spec;
  private int bundleCount;
  private int codeSize;
  boolean spills;

  /** The most that a called function spills or saves, which each call adds to the stack. */
  int callSpillBytes;

  public TimedKernel(
      PtxCompiler compiler,
      ModuleCalls calls,
      CompiledKernel kernel,
      RegisterBudget budget,
      SmSpec spec) {
    this.spec = spec;
    code = kernel.blocks().stream().map(TimedCode::new).toArray(TimedCode[]::new);
    hasParameters =
        kernel.routines().stream()
            .anyMatch(
                routine -> routine.function.kernel() && !routine.function.parameters().isEmpty());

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
      new RoutineTimer(routine, compiler.assemble(calls, routine.function, routine.flow, budget))
          .addBlocks();
    }
    sites = siteList.toArray(Site[]::new);
    bundles = bundleList.toArray(Bundle[]::new);
    transactions = transactionList.toArray(Bundle.Transaction[]::new);
    canRunAhead = !spills && RunAhead.suits(kernel);
  }

  /**
   * Returns the pass of its unrolled loop in which a warp runs a code block, given its last block
   * or -1, and that one's pass.
   */
  int passAfter(int last, int pass, int id) {
    TimedCode next = code[id];
    if (next.unrolledHeader < 0 || last < 0 || code[last].unrolledHeader != next.unrolledHeader) {
      return 0;
    }
    return id != next.unrolledHeader ? pass : pass + 1 == next.passes.length ? 0 : pass + 1;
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
      scoreboard = new Scoreboard(code, op -> !op.kind().isSpill() && sharedLoads.get(id(op)));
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
        TimedCode timed = timed(block);
        timed.guarded = code.guarded().contains(index);
        int before =
            timed.guarded || code.guarded().contains(index - 1)
                ? index - 1
                : routine.flow.immediateDominator(index);
        Map<Integer, Bundler.Result> inFlight =
            new HashMap<>(inFlightAfter.getOrDefault(before, Map.of()));
        if (code.unrolled().containsKey(index)) {
          addUnrolled(index, code.unrolled().get(index), inFlight);
        } else if (timed.passes.length == 0) {
          timed.passes = new TimedBlock[] {time(block, code.blocks().get(index), inFlight, null)};
          inFlightAfter.put(index, inFlight);
        }
        timed.operandCosts = operandCosts(block);
        int next = code.fallThrough(index);
        timed.fallThrough = next < 0 ? -1 : routine.blocks.get(next).id;
      }
    }

    private OperandCost[] operandCosts(CodeBlock block) {
      List<OperandCost> costs = new ArrayList<>();
      for (int index = block.source.first(); index < block.source.end(); index++) {
        Surcharge kind = code.surcharges().get(index);
        int id = routine.firstId + index;
        if (kind != null) {
          costs.add(OperandCost.of(id, slot(block, id), kind, spec));
        }
      }
      return costs.toArray(OperandCost[]::new);
    }

    /** Returns an instruction's slot in its block's trace, which it is given when first asked. */
    private int slot(CodeBlock block, int id) {
      if (slotOf[id] == NO_REQUEST) {
        slotOf[id] = timed(block).traceSlots++;
      }
      return slotOf[id];
    }

    private TimedCode timed(CodeBlock block) {
      return TimedKernel.this.code[block.id];
    }

    private void addUnrolled(
        int header, List<MachineCode.Pass> unrolled, Map<Integer, Bundler.Result> inFlight) {
      List<CodeBlock> loop =
          routine.blocks.subList(header, header + unrolled.get(0).blocks().size());
      CodeBlock latch = loop.get(loop.size() - 1);
      for (CodeBlock block : loop) {
        timed(block).passes = new TimedBlock[unrolled.size()];
        timed(block).unrolledHeader = loop.get(0).id;
      }
      for (int pass = 0; pass < unrolled.size(); pass++) {
        TimedBlock onLeaving = time(latch, unrolled.get(pass).onLeaving(), new HashMap<>(), null);
        for (int i = 0; i < loop.size(); i++) {
          CodeBlock block = loop.get(i);
          timed(block).passes[pass] =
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
      List<TimedBlock.Hold> holds = new ArrayList<>();
      for (MachineOp op : ops) {
        switch (op.kind()) {
          case MEMORY, FENCE -> slot(block, id(op));
          case HOLD -> holds.add(new TimedBlock.Hold(slot(block, id(op)), op.place()));
          default -> {}
        }
      }
      Bundle[] cut =
          Bundler.cut(
              ops, inFlight, spec, scoreboard, this, routine.firstId + block.source.first());
      boolean branches = ops.stream().anyMatch(op -> op.kind() == OpClass.BRANCH);
      bundleList.addAll(List.of(cut));
      blocks.add(
          new TimedBlock(
              blocks.size(),
              cut[0].id(),
              bundleCount - 1,
              ops,
              routine.firstId,
              holds.toArray(TimedBlock.Hold[]::new),
              branches,
              onLeaving));
      return blocks.get(blocks.size() - 1);
    }

    @Override
    public int nextBundleId() {
      return bundleCount++;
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
      boolean own = op.kind() != OpClass.SHUFFLE && !op.kind().isSpill();
      int slot =
          op.kind() == OpClass.HELD_REQUEST
              ? op.place()
              : own ? slotOf[id(op)] : routine.localBytes + op.place();
      if (op.kind().isSpill() && !routine.function.kernel()) {
        callSpillBytes = Math.max(callSpillBytes, op.place() + Integer.BYTES);
      }
      Bundle.Transaction transaction =
          new Bundle.Transaction(
              transactionList.size(),
              op.kind(),
              id(op),
              slot,
              entry,
              lead,
              own ? null : addSite(op));
      transactionList.add(transaction);
      return transaction;
    }

    private AccessSite addSite(MachineOp op) {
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
      return access;
    }
  }
}
