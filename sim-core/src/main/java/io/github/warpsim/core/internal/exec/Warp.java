package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.footprint.WarpOrdering;
import io.github.warpsim.core.internal.space.Fault;
import io.github.warpsim.core.spi.BlockView;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.SourceLine;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A resident warp. It can stop between any two steps, since all its state is here. */
@SuppressWarnings("NullAway.Init") // the SM is set when the warp starts
public final class Warp implements WarpOrdering, WarpView {
  private static final int[] NONE = {};

  public final Block block;
  public SmState sm;
  public final Paths paths = new Paths(this);

  private final int index;
  private int slot;

  /** The varying values of every frame: word by word, and within a word lane by lane. */
  public int[] registers = NONE;

  /** The lanes' stacks, interleaved by word. */
  int[] stacks = NONE;

  public final StackTops stackTops = new StackTops();

  public final WarpShape shape;

  /** Cycles that the current block's steps ask the warp to wait when it ends. */
  public int stallCycles;

  /** Which bits of its values are undefined; null until some are. */
  public @Nullable UndefinedRegisters undefined;

  /** Whether it is being woken from its sleep on an mbarrier. */
  public boolean leavesMbarrier;

  /** How many groups of {@code wgmma} products it has committed. */
  public int productGroups;

  int arrivals;

  /** The PTX instructions that it has run, while a launch's signs are watched. */
  public long executed;

  /**
   * For counting without a timer: its latest code block or -1, and its pass of an unrolled loop.
   */
  public int lastBlock;

  public int pass;

  /** The flags of {@code Touch} that its fences have set. */
  public int fenceFlags;

  /** The cycle before which it cannot go on, because of what it has waited for. */
  public long resumesAt;

  /**
   * The lanes that have arrived in the cluster barrier's current phase, and those that have yet to
   * wait.
   */
  int clusterArrived;

  int clusterUnwaited;

  private int live;
  private boolean woken;
  private @Nullable Path current;
  private @Nullable Copies copies;
  private @Nullable BulkCopies bulkCopies;

  Warp(Block block, LaunchState launch, int index) {
    this.block = block;
    this.index = index;
    shape = launch.shapes[index];
  }

  void start(SmState on, int place) {
    sm = on;
    slot = place;
    LaunchState launch = sm.launch;
    int warpSize = launch.chip.warpSize();
    int lanes = (int) Math.min(warpSize, launch.block.count() - (long) index * warpSize);
    live = (int) ((1L << lanes) - 1);
    stallCycles = 0;
    productGroups = 0;
    resumesAt = 0;
    clusterArrived = 0;
    clusterUnwaited = 0;
    undefined = null;
    fenceFlags = 0;
    executed = 0;
    lastBlock = -1;
    Arrays.fill(stacks, 0);
    stackTops.release(-1, 0);
    if (copies != null) {
      copies.clear();
    }
    paths.clear();
    current = paths.add();
    current.start(launch.kernel.entry(), live);
  }

  /** Returns the path that runs next, or null if the warp waits or has exited. */
  public @Nullable Path current() {
    return current;
  }

  /**
   * Runs steps until a path has finished the body of its block, and returns that path; or null if
   * every path waits.
   */
  public @Nullable Path runBody() {
    if (woken) {
      woken = false;
      current = paths.select();
    }
    for (Path path = current; path != null; path = current) {
      if (path.step == 0) {
        enter(path);
      }
      try {
        if (runSteps(path)) {
          return path;
        }
      } catch (Fault fault) {
        throw located(fault, path);
      }
      current = paths.select();
    }
    return null;
  }

  private void enter(Path path) {
    if (registers == NONE) {
      registers = sm.worker.takeRegisters();
      reserve(0, 0, path.block.routine);
      path.clearUnset(0, path.block.routine);
      UndefinedRegisters.markUnset(path);
    }
    sm.entered(path);
  }

  private boolean runSteps(Path path) {
    Step[] steps = sm.launch.undefinedValues == null ? path.block.steps : path.block.followingSteps;
    for (int i = path.step; i < steps.length; i++) {
      if (!steps[i].run(path)) {
        path.step = i + 1;
        return false;
      }
    }
    return true;
  }

  /** Ends the block whose body {@link #runBody} has run, and chooses the next path. */
  public void finishBlock(Path path) {
    try {
      path.block.terminator.run(path);
    } catch (Fault fault) {
      throw located(fault, path);
    }
    current = live == 0 ? null : paths.select();
  }

  private static Fault located(Fault fault, Path path) {
    Finding finding = fault.finding();
    return new Fault(fault.kind(), finding.withSource(path.withCallers(finding.source())));
  }

  @Override
  public SourceLine withCallers(SourceLine line) {
    return current == null ? line : current.withCallers(line);
  }

  /** Makes room for a function's frame at the given places. */
  public void reserve(int frame, int localFrame, Routine routine) {
    if (registers.length < frame + routine.registerWords) {
      registers = Arrays.copyOf(registers, frame + routine.registerWords + frame / 2);
    }
    reserveStack(localFrame + routine.localBytes);
  }

  void reserveStack(int bytes) {
    int stackWords = bytes / Integer.BYTES * WarpView.LANES;
    if (stacks.length < stackWords) {
      stacks = Arrays.copyOf(stacks, Math.max(stackWords, stacks.length * 3 / 2));
    }
  }

  /** Lets a path that was parked run again. */
  public void wake(Path path) {
    path.state = Path.State.READY;
    if (current == null) {
      current = path;
      woken = true;
      sm.woken(this);
    }
  }

  /** Ends a path's threads. */
  public void exit(Path path) {
    live &= ~path.mask;
    paths.remove(path);
    if (live == 0) {
      sm.worker.giveRegisters(registers);
      registers = NONE;
    }
    block.lanesExited(this, path.mask);
  }

  /** Returns {@link #undefined}, for a caller that is about to mark something in it. */
  public UndefinedRegisters markUndefined() {
    if (undefined == null) {
      undefined = new UndefinedRegisters();
    }
    return undefined;
  }

  /** Returns its asynchronous copies, for which most kernels never make room. */
  public Copies copies() {
    if (copies == null) {
      copies = new Copies(this);
    }
    return copies;
  }

  public @Nullable Copies copiesIfAny() {
    return copies;
  }

  public BulkCopies bulkCopies() {
    if (bulkCopies == null) {
      bulkCopies = new BulkCopies(this);
    }
    return bulkCopies;
  }

  public @Nullable BulkCopies bulkCopiesIfAny() {
    return bulkCopies;
  }

  /** Returns a count of the times that all its lanes have been at a block barrier. */
  public int arrivals() {
    return arrivals;
  }

  public LaunchState launch() {
    return sm.launch;
  }

  @Override
  public BlockView block() {
    return block;
  }

  @Override
  public int index() {
    return index;
  }

  @Override
  public int slot() {
    return slot;
  }

  @Override
  public int liveLanes() {
    return live;
  }

  @Override
  public Dim3 thread(int lane) {
    return new Dim3(shape.threadX[lane], shape.threadY[lane], shape.threadZ[lane]);
  }

  @Override
  public int touchFlags() {
    return fenceFlags | block.touchFlags;
  }
}
