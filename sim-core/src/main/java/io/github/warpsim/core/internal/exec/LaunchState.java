package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.core.spi.TimingObserver;
import io.github.warpsim.core.spi.UndefinedValues;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What all the SMs of a launch share. It changes only while no SM runs. */
public final class LaunchState {
  public final SmGeometry chip;
  public final LaunchInfo info;
  public final CompiledKernel kernel;
  public final Dim3 grid;
  public final Dim3 block;
  public final Dim3 cluster;
  public final int clusterSize;
  final boolean hasClusterBarrier;

  /** Whether the launch or its kernel states a cluster's size, even of one block. */
  public boolean explicitCluster;

  public ClusterCosts clusterCosts = ClusterCosts.NONE;
  public final int warpsPerBlock;
  public final int[] parameters;
  public final int dynamicSharedBytes;

  /** The first shared address that is not the block's. */
  public final int sharedEnd;

  /** Who is told of the launch's events. It changes when the checks run out of budget. */
  public @Nullable Observer observer;

  /** Who hears of undefined values; null while they are not followed. */
  public @Nullable UndefinedValues undefinedValues;

  /** Whether an observer needs a timed launch's events in order of time. */
  public boolean observedInStep;

  /** The closed loops by their headers, while the launch is probed for endless ones. */
  public @Nullable Map<CodeBlock, ClosedLoop> probedLoops;

  /** How many blocks have started under an observer. */
  public long blocksObserved;

  /** How many instructions for the tensor cores have run under an observer. */
  public long tensorObserved;

  /** See {@link DeviceLimits#stackBytes}. */
  public final long stackLimit;

  public final PrintfBuffer printed;

  /** Its number among the device's launches, from 1. */
  public long gridId;

  /** Those of the launch's observers that also hear its timing. */
  public List<TimingObserver> timingObservers = List.of();

  /** How many epochs have seen a thread progress or memory change. */
  public long progress;

  /** The device's cycle at the launch's cycle 0. */
  public long firstCycle;

  /** The address of a cooperative launch's barrier, or else 0. */
  public long gridWorkspace;

  /** What answers its calls of the device runtime; null if it makes none. */
  public @Nullable DeviceRuntime deviceRuntime;

  /** How long a fence for the whole device makes a warp wait; 0 in functional mode. */
  public int fenceCycles;

  /** By a warp's index in its block. */
  final WarpShape[] shapes;

  public LaunchState(
      SmGeometry chip,
      CompiledKernel kernel,
      LaunchInfo info,
      int[] parameters,
      DeviceLimits limits) {
    this.chip = chip;
    this.info = info;
    this.kernel = kernel;
    this.parameters = parameters;

    stackLimit = limits.stackBytes;
    printed = new PrintfBuffer(limits.printfBytes, info.vocabulary());
    grid = info.grid();
    block = info.block();
    cluster = info.cluster();
    clusterSize = (int) cluster.count();
    hasClusterBarrier = kernel.hasClusterBarrier();
    dynamicSharedBytes = info.resources().dynamicSharedBytes();
    sharedEnd = kernel.sharedEnd(dynamicSharedBytes);
    int warpSize = chip.warpSize();
    warpsPerBlock = (int) ((block.count() + warpSize - 1) / warpSize);
    shapes = new WarpShape[warpsPerBlock];
    for (int warp = 0; warp < warpsPerBlock; warp++) {
      shapes[warp] = new WarpShape(block, warpSize, warp);
    }
  }

  /**
   * Returns whether the blocks of a cluster, be it of one, can wait for each other or share memory.
   */
  public boolean usesClusters() {
    return clusterSize > 1 || hasClusterBarrier;
  }
}
