package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.internal.space.SmSpaces;
import io.github.warpsim.core.spi.DataCache;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the warps of one SM share, apart from time. One host thread uses it at a time. */
@SuppressWarnings("NullAway.Init") // the worker is set as each epoch starts
public final class SmState {
  public final LaunchState launch;
  public final int index;
  public final MemoryPort memory;
  public final ClusterPort port;
  public final FindingLog findings = new FindingLog();

  /** What its threads have printed in this epoch. */
  public final StringBuilder output = new StringBuilder();

  /** The host thread that runs this epoch. */
  public Worker worker;

  /** The present cycle; in functional mode, an estimate that only grows. */
  public long cycle;

  /** The warp instructions run so far. */
  public long instructions;

  /** Whether, in this epoch, a path that does not spin has run or memory has changed. */
  public boolean progressed;

  /** Whether a path that spins has run in this epoch. */
  public boolean spun;

  /** The value of {@link #instructions} past which {@link LimitPassed} is thrown. */
  public long instructionLimit = Long.MAX_VALUE;

  /** The cycle of its first {@code griddepcontrol.wait}, if it has run one. */
  public long firstDependencyWait = Long.MAX_VALUE;

  /** The cycle at which its latest block let dependent launches start, or -1. */
  public long lastTrigger = -1;

  /** Whether any of its paths has slept on an mbarrier. */
  boolean hasSlept;

  /** The clusters whose barrier a thread of this SM has completed in this epoch. */
  final List<Cluster> completeBarriers = new ArrayList<>(0);

  private Consumer<Warp> waker = warp -> {};

  /** Stops an SM in mid-epoch, once the launch has passed the user's limit on instructions. */
  public static final class LimitPassed extends RuntimeException {
    private static final long serialVersionUID = 1;

    LimitPassed() {
      super(null, null, false, false);
    }
  }

  public SmState(LaunchState launch, int index, SmSpaces spaces, @Nullable DataCache dataCache) {
    this.launch = launch;
    this.index = index;
    port = new ClusterPort(launch);
    memory = new MemoryPort(this, spaces, dataCache);
  }

  /** Sets who is told when a warp that had nothing to run has something again. */
  public void onWake(Consumer<Warp> listener) {
    waker = listener;
  }

  /** Releases the cluster barriers that were completed in the last epoch. */
  public void releaseBarriers(long epochStart) {
    port.beginEpoch(epochStart);
    for (int i = 0; i < completeBarriers.size(); i++) {
      completeBarriers.get(i).release(launch);
    }
    completeBarriers.clear();
  }

  void woken(Warp warp) {
    waker.accept(warp);
  }

  /** Accounts for a path that starts a block. */
  void entered(Path path) {
    CodeBlock block = path.block;
    instructions += block.size;
    worker.blockRuns[block.id]++;
    worker.blockLanes[block.id] += Integer.bitCount(path.mask);
    if (instructions > instructionLimit) {
      throw new LimitPassed();
    }
    if (path.spin.spinning()) {
      spun = true;
    } else {
      progressed = true;
    }
    if (worker.recorder != null) {
      worker.recorder.blockEntered(path);
    }
    if (launch.observer != null) {
      launch.tensorObserved += block.tensorInstructions;
      int end = block.lastId() + 1;
      launch.observer.running(path.warp, path.mask, end - block.size, end);
    }
  }
}
