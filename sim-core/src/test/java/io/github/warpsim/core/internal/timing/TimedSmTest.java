package io.github.warpsim.core.internal.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.internal.exec.PaperKernel;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.PtxCompiler;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.core.internal.scheduler.SchedulerPlugin;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.core.spi.ResidentWarp;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.core.spi.TimingObserver;
import io.github.warpsim.core.spi.WarpScheduler;
import io.github.warpsim.ptx.internal.ModuleCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

/**
 * Schedules that can be worked out on paper, written as warp@cycle for each bundle. The SM has one
 * scheduler that issues an instruction a cycle. A sum takes 4 cycles, a shuffle 20, a barrier's
 * release 5, a taken branch 10 and an untaken one 2. An epoch is 10 cycles.
 */
class TimedSmTest {
  /** These two depend on the instruction before, and a move depends on nothing. */
  private static final String ADD = "add.f32 %r, %r, %r;";

  private static final String SHUFFLE = "shfl.sync.idx.b32 %r, %r, 0, 31, -1;";
  private static final String MOVE = "mov.b32 %r, 0;";
  private static final String BARRIER = "bar.sync 0;";

  private final Map<String, String> settings = new HashMap<>();
  private final List<String> completions = new ArrayList<>();
  private int takenLanes;

  TimedSmTest() {
    String zeros =
        "sm.guardLatency sm.forwardCycles sm.jumpCycles sm.divergenceCycles sm.fenceCycles "
            + "sm.barrierArrivalCycles sm.coldInstructionCycles launch.warpCycles launch.nanos";
    List.of(zeros.split(" ")).forEach(key -> settings.put(key, "0"));
    settings.putAll(Map.of("sm.schedulers", "1", "sm.warpSize", "32", "sm.issueCycles", "1"));
    settings.putAll(Map.of("sm.takenBranchCycles", "10", "sm.untakenBranchCycles", "2"));
    settings.put("sm.barrierLatency", "5");
    for (Pipe pipe : Pipe.ALL) {
      settings.put("pipe." + pipe.key() + ".lanes", "64");
      settings.put("pipe." + pipe.key() + ".latency", "4");
    }
  }

  @Test
  void dependentSumsAreOneBundleWhoseGapsAnotherWarpFills() {
    // The sums issue at 0, 4 and 8, and hold the scheduler for 3 cycles in all.
    assertThat(run(ADD.repeat(3), 1, "oldest-first")).isEqualTo("0@0 end@9");
    assertThat(run(ADD.repeat(3), 2, "oldest-first")).isEqualTo("0@0 1@3 end@12");
  }

  @Test
  void warpsHideEachOthersLatency() {
    assertThat(run(SHUFFLE + ADD, 2, "oldest-first")).isEqualTo("0@0 1@1 0@20 1@21 end@22");
    assertThat(completions).containsExactly("0: 0 to 20", "1: 1 to 21");
  }

  @Test
  void twoSchedulersIssueAtOnce() {
    settings.put("sm.schedulers", "2");
    assertThat(run(MOVE.repeat(4), 3, "oldest-first")).isEqualTo("0@0 1@0 2@4 end@8");
  }

  @Test
  void aBarrierReleasesItsWarpsAfterTheLastArrives() {
    assertThat(run(MOVE + BARRIER + MOVE, 2, "oldest-first")).isEqualTo("0@0 1@1 0@7 1@8 end@9");
  }

  @Test
  void aTakenBranchCostsMoreThanAnUntakenOne() {
    String body = "@%p bra OUT;" + MOVE + "ret; OUT:" + MOVE;
    assertThat(run(body, 1, "oldest-first")).isEqualTo("0@0 0@3 end@4");
    takenLanes = -1;
    assertThat(run(body, 1, "oldest-first")).isEqualTo("0@0 0@11 end@12");
  }

  /** The bundles are 16 moves, 16 moves, the shuffle and the sum. At 65 both warps are ready. */
  @Test
  void eachPolicyHasItsOwnOrder() {
    String body = MOVE.repeat(32) + SHUFFLE + ADD;
    assertThat(run(body, 2, "oldest-first"))
        .isEqualTo("0@0 0@16 0@32 1@33 1@49 0@65 1@66 1@86 end@87");
    assertThat(run(body, 2, "greedy-then-oldest"))
        .isEqualTo("0@0 0@16 0@32 1@33 1@49 1@65 0@66 1@85 end@86");
    assertThat(run(body, 2, "round-robin"))
        .isEqualTo("0@0 1@16 0@32 1@48 0@64 1@65 0@84 1@85 end@86");
  }

  @Test
  void aHeldWarpIsAskedAboutAgainAtEachEpoch() {
    assertThat(run(SHUFFLE + ADD, 2, holding((warp, cycle) -> warp.slot() == 1 && cycle < 5)))
        .isEqualTo("0@0 1@10 0@20 1@30 end@31");
  }

  @Test
  void aHeldWarpRunsOnceNoOtherCan() {
    WarpScheduler.Factory second = holding((warp, cycle) -> warp.slot() == 1);
    assertThat(run(SHUFFLE + ADD, 2, second)).isEqualTo("0@0 0@20 1@21 1@41 end@42");
    assertThat(run(MOVE + BARRIER + MOVE, 2, second)).isEqualTo("0@0 1@1 0@7 1@8 end@9");
    assertThat(run(SHUFFLE + ADD, 2, holding((warp, cycle) -> true)))
        .isEqualTo("1@0 1@20 0@21 0@41 end@42");
  }

  @Test
  void aLimitOnActiveWarpsRunsThemInTurn() {
    settings.put("sm.maxActiveWarps", "1");
    assertThat(run(SHUFFLE + ADD, 2, "oldest-first")).isEqualTo("0@0 0@20 1@21 1@41 end@42");
  }

  private static WarpScheduler.Factory holding(BiPredicate<ResidentWarp, Long> rule) {
    return sm ->
        new WarpScheduler() {
          @Override
          public long rank(ResidentWarp warp) {
            return warp.startOrder();
          }

          @Override
          public boolean holds(ResidentWarp warp, long cycle) {
            return rule.test(warp, cycle);
          }
        };
  }

  private String run(String body, int warps, String policy) {
    Parameters chip = new Parameters("paper", Map.of(WarpScheduler.KEY, policy));
    List<Part<?>> parts = new SchedulerPlugin().parts();
    return run(
        body, warps, Part.choose(chip, WarpScheduler.KEY, WarpScheduler.Factory.class, parts));
  }

  private String run(String body, int warps, WarpScheduler.Factory policy) {
    CompiledKernel code = PaperKernel.of(body + "ret;", () -> takenLanes);
    SmSpec spec = SmSpec.from(new Parameters("paper", settings));
    PtxCompiler compiler = mock(PtxCompiler.class);
    when(compiler.assemble(any(), any(), any(), any())).thenReturn(assemble(code));
    TimedKernel kernel =
        new TimedKernel(compiler, mock(ModuleCalls.class), code, new RegisterBudget(16), spec);
    SmMemory memory = mock(SmMemory.class);
    when(memory.issueShared(anyInt(), anyLong())).then(call -> call.<Long>getArgument(1) + 20);
    SmState state = PaperKernel.sm(code, warps, true);
    state.worker.recorder =
        new RequestRecorder(kernel, mock(RequestPlanner.class), state.worker.counters);
    StringBuilder issues = new StringBuilder();
    state.launch.timingObservers = List.of(observer(issues));

    TimedSm sm = new TimedSm(state, 1, spec, kernel, memory, policy, null, false, null);
    sm.accept(0, 0, null);
    for (long end = 10; end <= 200; end += 10) {
      sm.beginEpoch(state.worker);
      sm.run(end);
    }
    assertThat(sm.residentBlocks()).isZero();
    return issues + "end@" + Ticks.cycle(sm.lastTick);
  }

  private TimingObserver observer(StringBuilder issues) {
    return new TimingObserver() {
      @Override
      public void issued(int sm, ResidentWarp warp, int id, int instructions, long cycle) {
        issues.append(warp.index()).append('@').append(cycle).append(' ');
      }

      @Override
      public void completed(int sm, ResidentWarp warp, int id, long sentAt, long cycle) {
        completions.add(warp.index() + ": " + sentAt + " to " + cycle);
      }
    };
  }

  /** Instruction i writes value i + 1. A barrier and a return issue nothing. */
  private static MachineCode assemble(CompiledKernel code) {
    List<List<MachineOp>> blocks = new ArrayList<>();
    List<Integer> fallThroughs = new ArrayList<>();
    for (CodeBlock block : code.blocks()) {
      List<MachineOp> ops = new ArrayList<>();
      for (int i = block.source.first(); i < block.source.end(); i++) {
        switch (code.instructions().get(i).opcode()) {
          case "add" -> ops.add(MachineOp.of(OpClass.FLOAT, i, List.of(i), List.of(i + 1)));
          case "shfl" -> ops.add(MachineOp.of(OpClass.SHUFFLE, i, List.of(), List.of(i + 1)));
          case "mov" -> ops.add(MachineOp.of(OpClass.FLOAT, i, List.of(), List.of()));
          case "bra" -> ops.add(MachineOp.of(OpClass.BRANCH, i, List.of(), List.of()));
          default -> {}
        }
      }
      blocks.add(ops);
      fallThroughs.add(block.source.successors().contains(block.id + 1) ? block.id + 1 : -1);
    }
    int values = code.instructions().size() + 1;
    return new MachineCode(
        blocks, Map.of(), Set.of(), Map.of(), Set.of(), Map.of(), fallThroughs, values);
  }
}
