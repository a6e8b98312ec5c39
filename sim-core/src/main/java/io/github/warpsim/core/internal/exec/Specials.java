package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.internal.space.Addresses;
import io.github.warpsim.core.spi.BlockView;
import io.github.warpsim.ptx.StateSpace;

/** The special registers and parameters, for generated code. */
public final class Specials {
  private Specials() {}

  public static int threadX(Path path, int lane) {
    return path.warp.shape.threadX[lane];
  }

  public static int threadY(Path path, int lane) {
    return path.warp.shape.threadY[lane];
  }

  public static int threadZ(Path path, int lane) {
    return path.warp.shape.threadZ[lane];
  }

  public static int blockIndex(Path path, int axis) {
    Block block = path.warp.block;
    return axis == 0 ? block.x : axis == 1 ? block.y : block.z;
  }

  public static int blockSize(Path path, int axis) {
    return along(path.warp.launch().block, axis);
  }

  public static int gridSize(Path path, int axis) {
    return along(path.warp.launch().grid, axis);
  }

  public static int clusterSize(Path path, int axis) {
    return along(path.warp.launch().cluster, axis);
  }

  public static int clusterIndex(Path path, int axis) {
    return blockIndex(path, axis) / clusterSize(path, axis);
  }

  public static int clusterCount(Path path, int axis) {
    return gridSize(path, axis) / clusterSize(path, axis);
  }

  public static int indexInCluster(Path path, int axis) {
    return blockIndex(path, axis) % clusterSize(path, axis);
  }

  public static int clusterRank(Path path) {
    return path.warp.block.clusterRank();
  }

  public static int clusterBlocks(Path path) {
    return path.warp.launch().clusterSize;
  }

  public static boolean explicitCluster(Path path) {
    return path.warp.launch().explicitCluster;
  }

  /** Returns the address that a place in the block's own shared memory has in its cluster. */
  public static long ownShared(Path path, long offset) {
    return offset + ((long) clusterRank(path) << BlockView.SHARED_OFFSET_BITS);
  }

  /** Returns the rank of the block that a shared or generic address names. */
  public static int rankOf(long address) {
    return (int) address >>> BlockView.SHARED_OFFSET_BITS;
  }

  /** Returns whether a generic address is in the block's own shared memory. */
  public static boolean inOwnShared(Path path, long address) {
    return Addresses.spaceOf(address) == StateSpace.SHARED
        && Addresses.rankOf(address) == clusterRank(path);
  }

  private static int along(Dim3 extent, int axis) {
    return axis == 0 ? extent.x() : axis == 1 ? extent.y() : extent.z();
  }

  /** Returns the lanes below, at and above this one, each if its flag is 1. */
  public static int laneMask(int lane, int below, int at, int above) {
    return (1 << lane) - 1 & -below | at << lane | -2 << lane & -above;
  }

  /** Returns a word of the address that cooperative groups find in %envreg1 and %envreg2. */
  public static int gridWorkspace(Path path, int shift) {
    return (int) (path.warp.launch().gridWorkspace >>> shift);
  }

  public static long gridId(Path path) {
    return path.warp.launch().gridId;
  }

  public static int warpSlot(Path path) {
    return path.warp.slot();
  }

  public static int sm(Path path) {
    return path.warp.sm.index;
  }

  public static int dynamicSharedBytes(Path path) {
    return path.warp.launch().dynamicSharedBytes;
  }

  public static int totalSharedBytes(Path path) {
    LaunchState launch = path.warp.launch();
    Parameters chip = launch.info.parameters();
    int unit = chip.has("shared.unit") ? chip.integer("shared.unit") : 1;
    return (launch.sharedEnd - Addresses.FIRST_SHARED + unit - 1) / unit * unit;
  }

  public static int parameter(Path path, int word) {
    return path.warp.launch().parameters[word];
  }

  /**
   * Returns a word of shared memory whose address has been checked. With the constant part of the
   * index apart, HotSpot checks the bounds once for all the loads from one base.
   */
  public static int sharedWord(int[] shared, int base, int words) {
    return shared[(base >> 2) + words];
  }

  public static long sharedWide(int[] shared, int base, int words) {
    return Bits.join(shared[(base >> 2) + words], shared[(base >> 2) + words + 1]);
  }

  /** Returns the local address of a variable in the current function's frame. */
  public static long local(Path path, int offset) {
    return (long) path.localFrame + offset;
  }

  /** Returns whether a generic address lies in the given number of bytes from a start. */
  public static boolean within(long address, long start, long bytes) {
    return Long.compareUnsigned(address - start, bytes) < 0;
  }

  /** Returns whether a generic address is in the space with the given ordinal. */
  public static boolean inSpace(long address, int space) {
    return Addresses.spaceOf(address).ordinal() == space;
  }
}
