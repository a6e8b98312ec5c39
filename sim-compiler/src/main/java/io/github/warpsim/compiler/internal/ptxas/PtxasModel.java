package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.core.internal.machine.Surcharge;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.internal.ModuleCalls;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The model of ptxas: the passes, in their order. */
public final class PtxasModel {
  /** The most that still let an SM hold all the warps that it can, which ptxas aims for. */
  private static final int FULL_OCCUPANCY_REGISTERS = 32;

  /** What ptxas typically spends on loads in flight, beyond the values that must be live. */
  private static final int SCHEDULING_REGISTERS = 8;

  final SsaBody body;
  private final BlockLayout layout;
  private final Map<Integer, MachineCode.Widened> widened;
  private final Set<Integer> aggregated = new HashSet<>();
  private final Map<Integer, Surcharge> surcharges = new HashMap<>();
  private final BitSet countedLoops;
  private final List<SchedulingRegion> regions;
  private final boolean standardCalls;
  private final @Nullable Listing listing;

  /** Runs the passes that do not depend on how many registers there are. */
  PtxasModel(
      Function function, ControlFlow flow, boolean standardCalls, @Nullable Listing listing) {
    this.standardCalls = standardCalls;
    this.listing = listing;
    body = SsaBuilder.build(function, flow);
    Folding.run(body);
    ValueNumbering.run(body);
    widened = AccessMerging.run(body);
    countedLoops = Unrolling.countedLoops(body);
    layout = new BlockLayout(body);
    UniformDatapath uniformity = new UniformDatapath(body, layout);
    for (Node node : body.nodes()) {
      if (Selection.isAggregated(node)) {
        aggregated.add(node.instruction.index());
      }
      if (Selection.retries(node)) {
        surcharges.put(node.instruction.index(), Surcharge.RETRY);
      } else if (node.is("match") && node.has("any")) {
        surcharges.put(
            node.instruction.index(),
            node.type.bits() == 64 ? Surcharge.WIDE_MATCH : Surcharge.MATCH);
      } else if (node.type.isFloat() && Recipes.hasSlowPath(node)) {
        surcharges.put(node.instruction.index(), Surcharge.SLOW_PATH);
      }
    }
    Fusion.run(body);
    Selection.run(body, standardCalls);
    ValueNumbering.run(body);
    CopyCoalescing.run(body);
    Hoisting.run(body);
    uniformity.useUniformDatapath();
    regions = BranchLowering.run(body, layout, listing);
    Rematerialisation.run(body);
    PipeBalancing.run(body);
  }

  /**
   * Returns what the hardware runs for a function.
   *
   * @param flow its blocks also end after calls, barriers, fences and atomics with a result
   */
  public static MachineCode assemble(
      ModuleCalls calls, Function function, ControlFlow flow, RegisterBudget budget) {
    return new PtxasModel(
            function,
            flow,
            CallingConvention.isStandard(calls, function),
            budget.listing().get().orElse(null))
        .allocateAndSchedule(budget);
  }

  /** Returns the registers per thread that ptxas would probably allocate for a kernel. */
  public static int estimateRegisters(Function kernel) {
    PtxasModel ptxas =
        new PtxasModel(kernel, ControlFlow.of(kernel, instruction -> false), false, null);
    int needed = new LiveRanges(ptxas.body).peak() + Spilling.RESERVED_REGISTERS;
    int wanted = needed + SCHEDULING_REGISTERS;
    if (needed <= FULL_OCCUPANCY_REGISTERS) {
      boolean unrolls = ptxas.regions.stream().anyMatch(ptxas::isUnrolled);
      wanted = unrolls ? FULL_OCCUPANCY_REGISTERS : Math.min(wanted, FULL_OCCUPANCY_REGISTERS);
    }
    return Math.min(Math.max(Spilling.FEWEST_REGISTERS, wanted), Spilling.registerLimit(kernel));
  }

  private boolean isUnrolled(SchedulingRegion region) {
    return Unrolling.applies(body, region, countedLoops);
  }

  private List<Draft> drafts() {
    if (listing == null) {
      return regions.stream()
          .map(region -> new Draft(body, region, isUnrolled(region) ? Unrolling.COPIES : 1))
          .toList();
    }
    ListingMap map = new ListingMap(listing, body, standardCalls);
    ListingMatcher matcher = new ListingMatcher(body, map);
    List<Draft> drafts =
        regions.stream()
            .map(region -> matcher.draft(region, Unrolling.isPossible(body, region)))
            .toList();
    new DraftCompleter(map, matcher).complete();
    return drafts;
  }

  private MachineCode allocateAndSchedule(RegisterBudget budget) {
    if (body.function.kernel()) {
      Spilling.run(body, budget.registers(), listing);
    } else if (standardCalls && listing == null) {
      CallingConvention.saveRegisters(body);
    }
    MachineEmitter emitter = new MachineEmitter(body, budget.registers());
    List<List<MachineOp>> blocks = new ArrayList<>();
    Set<Integer> guarded = new HashSet<>();
    Map<Integer, List<MachineCode.Pass>> unrolled = new HashMap<>();
    for (Draft draft : drafts()) {
      SchedulingRegion region = draft.region;
      if (draft.copies > 1) {
        unrolled.put(region.first(), emitter.emitUnrolled(draft));
      }
      blocks.addAll(emitter.emit(draft.copies > 1 ? new Draft(body, region, 1) : draft));
      guarded.addAll(region.arms());
    }

    List<Integer> fallThroughs = new ArrayList<>();
    for (int block = 0; block < blocks.size(); block++) {
      fallThroughs.add(layout.fallThrough(block));
    }
    return new MachineCode(
        blocks, widened, aggregated, surcharges, guarded, unrolled, fallThroughs, emitter.values());
  }
}
