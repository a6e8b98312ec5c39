package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.Dim3;

/**
 * Where the lanes of a warp are in their block. An <em>index</em> here is a 32-bit value that is
 * linear in {@code threadIdx}: it is given by its value in lane 0 and its slope along each axis.
 */
public final class WarpShape {
  /** Equal for warps of a block whose lanes lie alike relative to lane 0. */
  public final int id;

  // Each lane's threadIdx.
  final int[] threadX;
  final int[] threadY;
  final int[] threadZ;

  private final int count;
  private final int width;

  // A box round the lanes, relative to lane 0.
  private final int leastX;
  private final int greatestX;
  private final int leastY;
  private final int greatestY;
  private final int greatestZ;

  WarpShape(Dim3 block, int warpSize, int warp) {
    threadX = new int[warpSize];
    threadY = new int[warpSize];
    threadZ = new int[warpSize];
    int last = (int) Math.min(warpSize, block.count() - (long) warp * warpSize) - 1;
    for (int lane = 0, thread = warp * warpSize; lane <= last; lane++, thread++) {
      threadX[lane] = thread % block.x();
      threadY[lane] = thread / block.x() % block.y();
      threadZ[lane] = thread / block.x() / block.y();
    }
    count = last + 1;
    width = block.x();
    greatestZ = threadZ[last] - threadZ[0];
    leastY = greatestZ == 0 ? 0 : -threadY[0];
    greatestY = (greatestZ == 0 ? threadY[last] : block.y() - 1) - threadY[0];
    boolean oneRow = greatestZ == 0 && greatestY == 0;
    leastX = oneRow ? 0 : -threadX[0];
    greatestX = (oneRow ? threadX[last] : block.x() - 1) - threadX[0];
    boolean wholeRows = threadX[0] == 0 && (greatestZ == 0 || threadY[0] == 0);
    id = oneRow ? -1 : wholeRows ? (greatestZ == 0 ? -2 : -3) : warp;
  }

  /** Returns an index's value in a lane. */
  public int valueIn(int lane, int first, int x, int y, int z) {
    return first
        + x * (threadX[lane] - threadX[0])
        + y * (threadY[lane] - threadY[0])
        + z * (threadZ[lane] - threadZ[0]);
  }

  /** Returns whether a signed index may wrap round between lane 0 and another. */
  public static boolean mayWrap(Path path, int first, int x, int y, int z) {
    WarpShape shape = path.warp.shape;
    return first + shape.least(x, y, z) < Integer.MIN_VALUE
        || first + shape.greatest(x, y, z) > Integer.MAX_VALUE;
  }

  /** Returns the lanes in which a signed index is below a limit, which is at most 2^31. */
  public static int lanesBelow(Path path, int first, int x, int y, int z, long limit) {
    WarpShape shape = path.warp.shape;
    long least = first + shape.least(x, y, z);
    long greatest = first + shape.greatest(x, y, z);
    if (least >= Integer.MIN_VALUE && greatest < limit) {
      return -1;
    }
    if (least < Integer.MIN_VALUE || greatest > Integer.MAX_VALUE) {
      return shape.testEach(first, x, y, z, limit);
    }
    return least >= limit ? 0 : shape.testRows(first, x, y, z, limit);
  }

  /** In each row of lanes, an index that does not wrap round passes the limit at most once. */
  private int testRows(int first, int x, int y, int z, long limit) {
    int lanes = 0;
    for (int start = 0; start < count; start += width - threadX[start]) {
      long room = limit - valueIn(start, first, x, y, z);
      long row = (1L << Math.min(width - threadX[start], count - start)) - 1;
      long below =
          x == 0
              ? -room >> Long.SIZE - 1
              : x > 0
                  ? firstLanes(-floorDivide(-room, x))
                  : ~firstLanes(floorDivide(-room, -(long) x) + 1);
      lanes |= (int) (row & below) << start;
    }
    return lanes;
  }

  private static long floorDivide(long dividend, long divisor) {
    return divisor == 1 ? dividend : Math.floorDiv(dividend, divisor);
  }

  private static long firstLanes(long count) {
    return (1L << Math.max(0, Math.min(count, Integer.SIZE))) - 1;
  }

  private int testEach(int first, int x, int y, int z, long limit) {
    int lanes = 0;
    for (int lane = 0; lane < count; lane++) {
      lanes |= (int) (valueIn(lane, first, x, y, z) - limit >>> Long.SIZE - 1) << lane;
    }
    return lanes;
  }

  private long least(long x, long y, long z) {
    return x * (x < 0 ? greatestX : leastX)
        + y * (y < 0 ? greatestY : leastY)
        + (z < 0 ? z * greatestZ : 0);
  }

  private long greatest(long x, long y, long z) {
    return x * (x < 0 ? leastX : greatestX)
        + y * (y < 0 ? leastY : greatestY)
        + (z < 0 ? 0 : z * greatestZ);
  }
}
