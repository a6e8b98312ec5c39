package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.Barriers;
import io.github.warpsim.core.internal.exec.Bits;
import io.github.warpsim.core.internal.exec.Block;
import io.github.warpsim.core.internal.exec.CodeBlock;
import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Sm;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.exec.Warp;
import io.github.warpsim.core.internal.step.Clocks;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.Instruction;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Executes a block's warps together, well ahead of the timer, and keeps their legs for it to
 * replay. Their registers are then in the host's cache, where thousands of warps that take turns
 * are not. The timer sees the same legs as {@link InStep} would give it, unless the kernel races,
 * so this serves every kernel whose threads cannot tell the time or each other's order.
 */
final class RunAhead implements Execution {
  /** A warp stops when the timer is this many words behind. */
  private static final int LEAD_WORDS = 512;

  /** A leg is a word of its block and outcome, one of its length, and then its requests. */
  private static final int HEADER_WORDS = 2;

  private static final Set<String> TIMED_OPCODES =
      Set.of("membar", "fence", "mbarrier", "cp", "wgmma", "nanosleep");

  private final Sm sm;
  private final WarpTimer[] timers;
  private final Consumer<WarpTimer> waker;
  private final int warpsPerBlock;

  /**
   * For each place, in the timer's time: the warps that have not exited, and those at a barrier.
   */
  private final int[] live;

  private final int[] arrived;

  /** The waker is told when a warp that had to wait can go on. */
  RunAhead(Sm sm, WarpTimer[] timers, Consumer<WarpTimer> waker) {
    this.sm = sm;
    this.timers = timers;
    this.waker = waker;
    warpsPerBlock = sm.state.launch.warpsPerBlock;
    live = new int[timers.length / warpsPerBlock];
    arrived = new int[live.length];
  }

  /** Returns whether nothing that a kernel does depends on when it is done, races apart. */
  static boolean suits(CompiledKernel kernel) {
    return kernel.sites().stream().map(AccessSite::site).allMatch(RunAhead::suits)
        && kernel.instructions().stream().allMatch(RunAhead::suits)
        && kernel.blocks().stream().allMatch(RunAhead::suits);
  }

  private static boolean suits(Site site) {
    return site.operation() == Site.Operation.REDUCTION
        || (site.operation() != Site.Operation.ATOMIC && site.ordering() == Site.Ordering.WEAK);
  }

  private static boolean suits(Instruction instruction) {
    return !TIMED_OPCODES.contains(instruction.opcode()) && Clocks.clockOf(instruction) == null;
  }

  private static boolean suits(CodeBlock block) {
    return !(block.terminator instanceof Barriers.Arrival barrier && barrier.namesThreads())
        && Arrays.stream(block.steps).noneMatch(Step::callsOut);
  }

  @Override
  public void startBlock(int slot, long index) {
    live[slot] = warpsPerBlock;
    sm.startBlock(slot, index);
    execute(slot);
  }

  @Override
  public boolean startLeg(WarpTimer timer) {
    if (timer.atBarrier) {
      return false;
    }
    if (timer.nextLeg == timer.traceEnd) {
      execute(timer.blockSlot);
      if (timer.nextLeg == timer.traceEnd) {
        return false; // Its lanes wait for each other for ever.
      }
    }
    timer.blockId = Bits.low(timer.trace[timer.nextLeg]);
    timer.traceStart = timer.nextLeg + HEADER_WORDS;
    timer.nextLeg = timer.traceStart + (int) timer.trace[timer.nextLeg + 1];
    return true;
  }

  @Override
  public int finishLeg(WarpTimer timer, long cycle) {
    int outcome = Bits.high(timer.trace[timer.traceStart - HEADER_WORDS]);
    int slot = timer.blockSlot;
    if ((outcome & Outcome.EXITED) != 0) {
      live[slot]--;
    } else if ((outcome & Outcome.ARRIVED) != 0) {
      arrived[slot]++;
      timer.atBarrier = true;
    } else {
      return outcome;
    }
    if (arrived[slot] > 0 && arrived[slot] == live[slot]) {
      release(slot);
    }
    return timer.atBarrier ? Outcome.withNextBlock(outcome, Outcome.NO_BLOCK) : outcome;
  }

  private void release(int slot) {
    arrived[slot] = 0;
    for (int warp = slot * warpsPerBlock; warp < (slot + 1) * warpsPerBlock; warp++) {
      if (timers[warp].atBarrier) {
        timers[warp].atBarrier = false;
        waker.accept(timers[warp]);
      }
    }
  }

  /** Runs a block until each of its warps has exited, waits, or is far enough ahead. */
  private void execute(int slot) {
    Block block = sm.block(slot);
    for (Warp warp : block.warps) {
      dropReplayed(timers[warp.slot()]);
    }
    for (boolean moved = true; moved && block.liveWarps() > 0; ) {
      moved = false;
      for (Warp warp : block.warps) {
        moved |= execute(warp, timers[warp.slot()]);
      }
    }
    if (block.liveWarps() == 0) {
      sm.recycle(block);
    }
  }

  private static boolean execute(Warp warp, WarpTimer timer) {
    int before = timer.traceEnd;
    while (timer.traceEnd - timer.nextLeg < LEAD_WORDS) {
      Path path = warp.runBody();
      if (path == null) {
        break;
      }
      int at = timer.traceEnd;
      int length = path.trace.length();
      timer.traceEnd = at + HEADER_WORDS + length;
      if (timer.traceEnd > timer.trace.length) {
        timer.trace = Arrays.copyOf(timer.trace, timer.traceEnd + timer.traceEnd / 4);
      }
      System.arraycopy(path.trace.words(), 0, timer.trace, at + HEADER_WORDS, length);
      int blockId = path.block.id;
      int outcome = Outcome.finish(path);
      if ((outcome & Outcome.ARRIVED) != 0) {
        outcome = Outcome.withNextBlock(outcome, warp.paths.get(0).block.id);
      }
      timer.trace[at] = Bits.join(blockId, outcome);
      timer.trace[at + 1] = length;
    }
    return timer.traceEnd != before;
  }

  /** Moves what the timer has yet to finish to the front of its trace. */
  private static void dropReplayed(WarpTimer timer) {
    int done = timer.inLeg ? timer.traceStart - HEADER_WORDS : timer.nextLeg;
    if (done < timer.traceEnd) {
      System.arraycopy(timer.trace, done, timer.trace, 0, timer.traceEnd - done);
    }
    timer.traceStart -= done;
    timer.nextLeg -= done;
    timer.traceEnd -= done;
  }
}
