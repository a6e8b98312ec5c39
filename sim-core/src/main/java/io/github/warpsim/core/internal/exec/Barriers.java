package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.SourceLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A block's named barriers. A warp has arrived once all its lanes that have not exited have, and a
 * barrier with no count expects every warp that has not exited (PTX ISA, {@code barrier}).
 */
public final class Barriers {
  public static final int COUNT = 16;

  /** The expectation of a barrier that names no thread count. */
  public static final int WHOLE_BLOCK = 0;

  private final Block block;
  private final LaunchState launch;

  /** The barriers below this number are all that have been used. */
  private int used;

  private final @Nullable Barrier[] barriers = new Barrier[COUNT];

  /** A barrier instruction. */
  public interface Arrival extends Waitable {
    /** Returns whether all the threads of the block must execute this very instruction. */
    boolean wantsWholeBlock();

    /** Returns whether it says how many threads take part, and so may leave some warps out. */
    boolean namesThreads();

    /** Gives a waiting path the outcome of a reduction over the threads that arrived. */
    void release(Path path, int threads, int trueVotes);
  }

  private static final class Barrier {
    final int[] lanes;
    int warps;
    int expectedWarps;
    int threads;
    int trueVotes;
    @Nullable Arrival first;
    @Nullable Warp firstWarp;
    int firstLane;

    /** The calls that were in progress when the first thread arrived. */
    final List<CallSite> firstCalls = new ArrayList<>();

    Barrier(int warpCount) {
      lanes = new int[warpCount];
    }
  }

  Barriers(Block block, LaunchState launch) {
    this.block = block;
    this.launch = launch;
  }

  void reset() {
    for (int number = 0; number < used; number++) {
      Barrier barrier = barriers[number];
      if (barrier != null) {
        Arrays.fill(barrier.lanes, 0);
        clear(barrier);
      }
    }
  }

  /** A path arrives; it has been parked already unless it goes on without waiting. */
  public void arrive(Path path, Arrival arrival, int number, int expectedWarps, int trueVotes) {
    Barrier barrier = barriers[number];
    if (barrier == null) {
      barrier = new Barrier(block.warps.length);
      barriers[number] = barrier;
      used = Math.max(used, number + 1);
    }
    Warp warp = path.warp;
    checkConvergence(barrier, number, path, arrival);
    Observer observer = launch.observer;
    if (observer != null) {
      boolean waits = path.state == Path.State.AT_BARRIER;
      observer.barrierReached(warp, path.mask, number, waits, arrival.instruction());
    }
    barrier.expectedWarps = expectedWarps;
    barrier.threads += Integer.bitCount(path.mask);
    barrier.trueVotes += trueVotes;
    barrier.lanes[warp.index()] |= path.mask;
    count(barrier, number, warp);
  }

  /**
   * Threads at two different {@code __syncthreads()} release each other only by accident. That is
   * barrier 0; a numbered one is how specialised warps meet on purpose.
   */
  private static void checkConvergence(Barrier barrier, int number, Path path, Arrival arrival) {
    Arrival first = barrier.first;
    if (first == null || barrier.firstWarp == null) {
      barrier.first = arrival;
      barrier.firstWarp = path.warp;
      barrier.firstLane = path.firstLane();
      barrier.firstCalls.clear();
      for (int level = 0; level < path.depth; level++) {
        barrier.firstCalls.add(path.calls[level]);
      }
    } else if ((first != arrival || path.depth > 0)
        && number == 0
        && first.wantsWholeBlock()
        && arrival.wantsWholeBlock()) {
      List<SourceLine> waiting = route(barrier.firstCalls, first.instruction());
      List<SourceLine> arriving =
          route(Arrays.asList(path.calls).subList(0, path.depth), arrival.instruction());
      if (!waiting.equals(arriving)) {
        reportDivergence(path, arriving, barrier.firstWarp.thread(barrier.firstLane), waiting);
      }
    }
  }

  /**
   * Returns the lines by which a thread came to a barrier, from the kernel's own inwards. The
   * compiler may copy a barrier, but the copies have one route.
   */
  private static List<SourceLine> route(List<CallSite> calls, Instruction barrier) {
    List<SourceLine> lines = new ArrayList<>();
    for (int level = 0; level <= calls.size(); level++) {
      Instruction step = level < calls.size() ? calls.get(level).from().last() : barrier;

      int outermost = lines.size();
      // What lies further in than the user's line is a library's own affair.
      boolean outside = false;
      for (SourceLine.Frame frame : step.source().stack()) {
        SourceLine line = new SourceLine(frame.file(), frame.line());
        if (outside) {
          lines.add(outermost, line);
        }
        outside |= line.equals(step.source());
      }
      lines.add(step.source());
    }
    return lines;
  }

  /** Names the lines at which the two routes part. */
  private static void reportDivergence(
      Path path, List<SourceLine> arriving, Dim3 waiter, List<SourceLine> waiting) {
    int at =
        Math.min(
            Arrays.mismatch(arriving.toArray(), waiting.toArray()),
            Math.min(arriving.size(), waiting.size()) - 1);
    String message =
        String.format(
            "%s reached this barrier while thread %s waited at the one at %s",
            path.warp.describe(path.firstLane()), waiter, waiting.get(at));
    String fix = "move the barrier out of the branch, so that every thread reaches the same one";
    path.warp.sm.findings.accept(
        Finding.error("barrier-divergence", arriving.get(at), message, fix)
            .withRelated(waiting.get(at)));
  }

  void lanesExited(Warp warp) {
    for (int number = 0; number < used; number++) {
      Barrier barrier = barriers[number];
      if (barrier != null && barrier.first != null) {
        count(barrier, number, warp);
      }
    }
  }

  private void count(Barrier barrier, int number, Warp warp) {
    int arrived = barrier.lanes[warp.index()];
    if (arrived != 0 && (warp.liveLanes() & ~arrived) == 0) {
      barrier.lanes[warp.index()] = 0;
      barrier.warps++;
      warp.arrivals++;
    }
    int expected = barrier.expectedWarps == WHOLE_BLOCK ? block.liveWarps() : barrier.expectedWarps;
    if (barrier.warps > 0 && barrier.warps >= expected) {
      release(barrier, number);
    }
  }

  private void release(Barrier barrier, int number) {
    Observer observer = launch.observer;
    if (observer != null) {
      observer.barrierReleased(block, number);
    }
    for (Warp warp : block.warps) {
      // A warp with only some of its lanes here has not arrived, and waits for the next round.
      if (barrier.lanes[warp.index()] == 0) {
        release(barrier, number, warp);
      }
    }
    clear(barrier);
  }

  private static void release(Barrier barrier, int number, Warp warp) {
    for (int i = 0; i < warp.paths.count(); i++) {
      Path path = warp.paths.get(i);
      if (path.state == Path.State.AT_BARRIER
          && path.waitingFor == number
          && path.waitingAt instanceof Arrival arrival) {
        arrival.release(path, barrier.threads, barrier.trueVotes);
        warp.wake(path);
      }
    }
  }

  private static void clear(Barrier barrier) {
    barrier.warps = 0;
    barrier.threads = 0;
    barrier.trueVotes = 0;
    barrier.first = null;
  }
}
