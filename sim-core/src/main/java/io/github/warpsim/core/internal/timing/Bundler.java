package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.machine.BankReads;
import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Issues a block's operations in order on an idle scheduler, and cuts that schedule into bundles:
 * before the first use of a loaded value, and often enough that warps still interleave.
 *
 * <p>A value that an earlier bundle loaded from shared memory needs no cut. Its time is known when
 * the bundle is due, so the bundle starts just late enough not to have to wait inside.
 */
final class Bundler {
  /** The most instructions that a warp issues before the others get a chance. */
  private static final int LONGEST = 16;

  private final SmSpec spec;
  private final Scoreboard scoreboard;
  private final Context context;
  private final Map<Integer, Result> results = new HashMap<>();
  private final double[] pipeFree = new double[Pipe.ALL.length];
  private final List<Bundle> bundles = new ArrayList<>();

  /** The scoreboard entries that have been waited for, and not set since. */
  private int settled;

  private double cycle;
  private double memoryFree;
  private boolean lastReadThree;
  private List<Integer> lastReads = List.of();
  private Open open;

  /** What a bundler needs from the kernel around its block. */
  interface Context {
    int nextBundleId();

    /** Returns how many of the values that an operation reads are not in uniform registers. */
    int registerOperands(MachineOp op);

    /** Returns the address of the next instructions of the kernel, and takes that many. */
    int allocate(int instructions);

    /** Returns the kernel-wide id of the instruction that an operation is charged to. */
    int id(MachineOp op);

    Bundle.Transaction transaction(MachineOp op, int entry, int lead);
  }

  /** When a value is ready, when it can guard an instruction, and where it comes from. */
  record Result(double readyAt, double guardsAt, Pipe pipe) {}

  /** The bundle being filled. */
  private static final class Open {
    final int firstId;
    final double start;
    final int[] leeway = new int[Scoreboard.ENTRIES];
    final double[] pipeCycles = new double[Pipe.ALL.length];
    final double[] allowedFor = new double[Pipe.ALL.length];
    final List<Bundle.Transaction> transactions = new ArrayList<>();
    int awaits;

    /** The entries that cannot be waited for inside it. */
    int needCut;

    int instructions;
    int constantMisses;
    int evenReads;
    int oddReads;
    double issueCycles;

    Open(int firstId, int awaits, double start) {
      this.firstId = firstId;
      this.awaits = awaits;
      this.start = start;
    }
  }

  private Bundler(SmSpec spec, Scoreboard scoreboard, Context context, int firstId) {
    this.spec = spec;
    this.scoreboard = scoreboard;
    this.context = context;
    open = new Open(firstId, 0, 0);
  }

  /**
   * Returns at least one bundle; with no operations, its stalls go to {@code firstId}.
   *
   * @param inFlight the results still on their way when the block starts, timed from then; it is
   *     changed to those at the block's end
   */
  static Bundle[] cut(
      List<MachineOp> ops,
      Map<Integer, Result> inFlight,
      SmSpec spec,
      Scoreboard scoreboard,
      Context context,
      int firstId) {
    Bundler bundler = new Bundler(spec, scoreboard, context, firstId);
    bundler.results.putAll(inFlight);
    ops.forEach(bundler::issue);
    bundler.close(bundler.cycle);
    boolean branches = !ops.isEmpty() && ops.get(ops.size() - 1).kind() == OpClass.BRANCH;
    double end = bundler.cycle + (branches ? spec.untakenBranchCycles : 0);
    inFlight.clear();
    bundler.results.forEach(
        (value, result) -> {
          if (result.guardsAt > end) {
            inFlight.put(
                value, new Result(result.readyAt - end, result.guardsAt - end, result.pipe));
          }
        });
    return bundler.bundles.toArray(Bundle[]::new);
  }

  private void issue(MachineOp op) {
    if (op.kind() == OpClass.HOLD) {
      return;
    }
    if (op.kind() == OpClass.CONSTANT_MISS) {
      // What follows, loads above all, must not be sent before the line has come.
      open.constantMisses++;
      close(cycle);
      open = new Open(context.id(op), 0, cycle);
      return;
    }
    Pipe pipe = Pipe.of(op.kind());
    double start = earliest(op, pipe);
    int awaits = scoreboard.awaited(op) & ~settled;
    settled |= awaits;
    if (open.instructions == 0) {
      open = new Open(context.id(op), open.awaits | awaits, open.start);
    } else if ((awaits & (open.needCut | ~scoreboard.prompt())) != 0
        || open.instructions >= LONGEST) {
      close(start);
      open = new Open(context.id(op), awaits, start);
    } else {
      open.awaits |= awaits;
      for (int todo = awaits; todo != 0; todo &= todo - 1) {
        open.leeway[Integer.numberOfTrailingZeros(todo)] = (int) (start - open.start);
      }
    }
    boolean backToBack = start <= cycle;
    cycle = start;
    if (op.kind() == OpClass.WAIT) {
      return;
    }
    if (pipe != null) {
      occupy(op, pipe);
    } else if (Scoreboard.isTransaction(op.kind())) {
      addTransaction(op);
    }
    double issueCycles = issueCycles(op, backToBack);
    lastReads = op.reads();
    open.instructions++;
    open.issueCycles += issueCycles;
    cycle += issueCycles + (op.kind() == OpClass.JUMP ? op.repeat() * spec.jumpCycles : 0);
  }

  /**
   * The register file has two banks, each of which reads one operand and writes one result a cycle.
   * A 64-bit product therefore holds the scheduler twice, and so does a full-rate instruction with
   * three register operands that follows another, unless it can reuse that one's operands. Where
   * ptxas's output gives the banks, their reads are counted for the whole bundle instead.
   */
  private double issueCycles(MachineOp op, boolean backToBack) {
    boolean readAhead = !lastReadThree;
    BankReads banks = op.banks();
    if (banks != null) {
      open.evenReads += banks.even();
      open.oddReads += banks.odd();
    }
    lastReadThree =
        banks == null && op.kind() == OpClass.FLOAT && context.registerOperands(op) >= 3;
    if (!lastReadThree || readAhead) {
      return (1 + (op.kind() == OpClass.MULTIPLY ? op.repeat() - 1 : 0) * spec.wideMultiplyIssues)
          * spec.issueCycles;
    }
    int reused = 0;
    boolean reusesLoad = false;
    for (int value : op.reads()) {
      if (backToBack && lastReads.contains(value)) {
        // The elements of a vector load are one value here, so only one counts as the same
        // register.
        reusesLoad |= scoreboard.isLoaded(value);
        reused += scoreboard.isLoaded(value) ? 0 : 1;
      }
    }
    reused += reusesLoad ? 1 : 0;
    return spec.issueCycles
        + spec.thirdOperandCycles * (reused == 0 ? 1 : reused == 1 ? spec.sameBankShare : 0);
  }

  private double earliest(MachineOp op, @Nullable Pipe pipe) {
    double start = pipe == null ? cycle : Math.max(cycle, pipeFree[pipe.ordinal()]);
    if (Scoreboard.isTransaction(op.kind())) {
      start = Math.max(start, memoryFree);
    }
    for (int value : op.reads()) {
      Result result = results.get(value);
      if (result != null) {
        start = Math.max(start, result.readyAt + (result.pipe == pipe ? 0 : spec.forwardCycles));
      }
    }
    Result guard = results.get(op.guard());
    return guard == null ? start : Math.max(start, guard.guardsAt);
  }

  private void occupy(MachineOp op, Pipe pipe) {
    double busy = spec.interval(pipe) * op.repeat() * spec.weight(op.kind());
    reserve(pipe, busy);
    double readyAt = cycle + busy - spec.interval(pipe) + spec.latency(pipe);
    Result result = new Result(readyAt, Math.max(readyAt, cycle + spec.guardLatency), pipe);
    op.writes().forEach(value -> results.put(value, result));
  }

  private void reserve(Pipe pipe, double busy) {
    int index = pipe.ordinal();
    if (open.pipeCycles[index] == 0) {
      open.allowedFor[index] = Math.max(0, pipeFree[index] - open.start);
    }
    open.pipeCycles[index] += busy;
    pipeFree[index] = cycle + busy;
  }

  private void addTransaction(MachineOp op) {
    memoryFree = cycle + spec.memoryIssueCycles;
    reserve(Pipe.REQUEST, spec.interval(Pipe.REQUEST));
    int entry = scoreboard.entry(op);
    int set = entry < 0 ? 0 : 1 << entry;
    settled &= ~set;
    // A load from further away must not be held back by a later wait.
    open.needCut |= (set & ~scoreboard.prompt()) == 0 ? set : -1;
    double lead = cycle - open.start - open.transactions.size() * spec.issueCycles;
    open.transactions.add(context.transaction(op, entry, (int) lead));
    op.writes().forEach(results::remove);
  }

  private void close(double end) {
    Bundle.PipeUse pipes = null;
    for (int pipe = 0; pipe < pipeFree.length; pipe++) {
      double busy = open.pipeCycles[pipe];
      if (busy > 0) {
        pipes =
            new Bundle.PipeUse(
                pipe, Ticks.nearest(busy), Ticks.nearest(open.allowedFor[pipe]), pipes);
      }
    }
    double reading = spec.thirdOperandCycles * Math.max(open.evenReads, open.oddReads);
    bundles.add(
        new Bundle(
            context.nextBundleId(),
            open.firstId,
            open.awaits,
            Arrays.copyOf(open.leeway, scoreboard.size()),
            open.instructions,
            Ticks.nearest(Math.max(open.issueCycles, reading)),
            Ticks.nearest(end - open.start),
            context.allocate(open.instructions),
            open.constantMisses,
            pipes,
            open.transactions.toArray(Bundle.Transaction[]::new)));
  }
}
