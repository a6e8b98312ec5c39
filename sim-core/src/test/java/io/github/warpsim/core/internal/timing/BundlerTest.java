package io.github.warpsim.core.internal.timing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.internal.machine.BankReads;
import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Schedules that can be worked out on paper: latencies are 4, and all pipes but the float one take
 * 2 cycles.
 */
class BundlerTest {
  private static final SmSpec SPEC = spec();

  private final Map<Integer, Bundler.Result> inFlight = new HashMap<>();

  private Set<Integer> sharedValues = Set.of();

  private static SmSpec spec() {
    Map<String, String> values = new HashMap<>();
    String settings =
        "sm.schedulers=1 sm.warpSize=32 sm.issueCycles=1 sm.guardLatency=13 sm.forwardCycles=1 "
            + "sm.takenBranchCycles=10 sm.untakenBranchCycles=4 sm.jumpCycles=11 sm.divergenceCycles=0 "
            + "sm.barrierLatency=0 sm.barrierArrivalCycles=0 sm.fenceCycles=0 sm.memoryIssueCycles=4 "
            + "sm.coldInstructionCycles=3 sm.instructionMissCycles=280 sm.constantMissCycles=650 "
            + "sm.thirdOperandCycles=1 launch.warpCycles=0 launch.nanos=0";
    for (String setting : settings.split(" ", -1)) {
      values.put(
          setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
    }
    for (Pipe pipe : Pipe.ALL) {
      values.put("pipe." + pipe.key() + ".lanes", pipe == Pipe.FLOAT ? "32" : "16");
      values.put("pipe." + pipe.key() + ".latency", "4");
    }
    return SmSpec.from(new Parameters("paper", values));
  }

  private static final class Counting implements Bundler.Context {
    private int bundles;
    private int address;

    @Override
    public int nextBundleId() {
      return bundles++;
    }

    @Override
    public int registerOperands(MachineOp op) {
      return op.reads().size();
    }

    @Override
    public int allocate(int instructions) {
      address += instructions;
      return address - instructions;
    }

    @Override
    public int id(MachineOp op) {
      return op.instruction();
    }

    @Override
    public Bundle.Transaction transaction(MachineOp op, int entry, int lead) {
      return new Bundle.Transaction(0, op.kind(), 0, 0, entry, lead, null);
    }
  }

  private static MachineOp op(OpClass kind, int result, Integer... reads) {
    return MachineOp.of(kind, 0, List.of(reads), List.of(result));
  }

  private Bundle[] cut(MachineOp... ops) {
    MachineCode code =
        new MachineCode(
            List.of(List.of(ops)),
            Map.of(),
            Set.of(),
            Map.of(),
            Set.of(),
            Map.of(),
            List.of(-1),
            9);
    Scoreboard scoreboard = new Scoreboard(code, op -> sharedValues.containsAll(op.writes()));
    return Bundler.cut(List.of(ops), inFlight, SPEC, scoreboard, new Counting(), 0);
  }

  @Test
  void aDependentInstructionWaitsTheLatencyAndOneMoreInAnotherPipe() {
    // They issue at 0, 4 and 9.
    Bundle[] bundles =
        cut(op(OpClass.FLOAT, 0), op(OpClass.FLOAT, 1, 0), op(OpClass.INTEGER, 2, 1));
    assertThat(bundles).extracting(bundle -> Ticks.cycles(bundle.ticks())).containsExactly(10.0);
  }

  @Test
  void aPredicateMadeInOneBlockDelaysTheBranchOfTheNext() {
    cut(op(OpClass.INTEGER, 0));
    Bundle[] next = cut(MachineOp.of(OpClass.BRANCH, 0, List.of(), List.of()).guardedBy(0));
    assertThat(next).extracting(bundle -> Ticks.cycles(bundle.ticks())).containsExactly(13.0);
  }

  @Test
  void theFirstUseOfALoadStartsABundleThatAwaitsIt() {
    Bundle[] bundles = cut(op(OpClass.MEMORY, 0), op(OpClass.MEMORY, 1), op(OpClass.FLOAT, 2, 1));
    assertThat(bundles).extracting(Bundle::awaits).containsExactly(0, 0b10);
    assertThat(Ticks.cycle(bundles[0].ticks())).as("requests issue four cycles apart").isEqualTo(5);
  }

  @Test
  void aSharedLoadOfAnEarlierBundleIsAwaitedAsLateAsItsUse() {
    sharedValues = Set.of(0, 1);
    Bundle[] bundles =
        cut(
            op(OpClass.MEMORY, 0),
            op(OpClass.MEMORY, 1),
            op(OpClass.FLOAT, 2, 0),
            op(OpClass.FLOAT, 3, 1, 2));
    assertThat(bundles).extracting(Bundle::awaits).containsExactly(0, 0b11);
    assertThat(bundles[1].leeway()).as("the second use follows the first").containsExactly(0, 4);
  }

  @Test
  void aGlobalLoadIsNotHeldBackByALaterWait() {
    sharedValues = Set.of(0, 1);
    Bundle[] bundles =
        cut(
            op(OpClass.MEMORY, 0),
            op(OpClass.MEMORY, 1),
            op(OpClass.MEMORY, 2, 0),
            op(OpClass.FLOAT, 3, 1));
    assertThat(bundles).extracting(Bundle::awaits).containsExactly(0, 0b01, 0b10);
  }

  @Test
  void aThirdRegisterOperandHoldsTheSchedulerUnlessTheOthersAreReused() {
    assertThat(cut(op(OpClass.FLOAT, 0, 5, 6, 7), op(OpClass.FLOAT, 4, 1, 2, 3))[0].issueTicks())
        .isEqualTo(Ticks.of(3));
    assertThat(cut(op(OpClass.FLOAT, 7, 1, 2, 5), op(OpClass.FLOAT, 8, 1, 2, 3))[0].issueTicks())
        .isEqualTo(Ticks.of(2));
  }

  @Test
  void aWaitForAPipeDelaysTheWholeOfAnotherWarpsBundle() {
    Bundle three = cut(op(OpClass.INTEGER, 0), op(OpClass.INTEGER, 1), op(OpClass.INTEGER, 2))[0];
    SubCore scheduler = new SubCore(0, 2, WarpTimer.of(2, 2, 1, 0), warp -> 0);
    assertThat(scheduler.issue(three, 0)).isEqualTo(Ticks.of(5));
    assertThat(scheduler.issue(three, Ticks.of(3)))
        .as("the pipe is busy until 6")
        .isEqualTo(Ticks.of(11));
  }

  @Test
  void onlyTheFirstWarpPaysForColdCodeAndConstants() {
    Bundle[] bundles =
        cut(
            op(OpClass.FLOAT, 0),
            MachineOp.of(OpClass.CONSTANT_MISS, 0, List.of(), List.of()),
            op(OpClass.UNIFORM, 1));
    ColdCode code = new ColdCode(SPEC, bundles.length);
    assertThat(code.fetchedAt(bundles[0], Ticks.of(100))).isEqualTo(Ticks.of(100 + 3 + 650));
    assertThat(code.fetchedAt(bundles[0], Ticks.of(900))).isEqualTo(Ticks.of(753));
  }

  @Test
  void aBundleHoldsItsSchedulerUntilTheBusierBankIsRead() {
    MachineOp[] ops = new MachineOp[4];
    for (int at = 0; at < ops.length; at++) {
      ops[at] =
          new MachineOp(
              OpClass.FLOAT,
              0,
              List.of(),
              List.of(at),
              MachineOp.UNGUARDED,
              1,
              0,
              new BankReads(2, 1));
    }
    assertThat(cut(ops)[0].issueTicks()).isEqualTo(Ticks.of(8));
  }
}
