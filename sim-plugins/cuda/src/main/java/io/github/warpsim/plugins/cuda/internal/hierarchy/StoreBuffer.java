package io.github.warpsim.plugins.cuda.internal.hierarchy;

/**
 * The lines most recently stored to, on their way out of an SM. Another store to one of them joins
 * it and costs the L2 nothing more. On the H100 that happens to successive stores of up to 30
 * lines, such as those of a structure's fields, unless other warps' stores come between.
 */
final class StoreBuffer {
  /** The answer of {@link #join} when the line is not here. */
  static final int ABSENT = -1;

  // Lines are found by hash, with so many more buckets than lines that few are lost to a clash.
  private static final int BUCKET_BITS = 7;

  private final int capacity;
  private final int lingerCycles;
  private final long[] lines = new long[1 << BUCKET_BITS];
  private final long[] numbers = new long[1 << BUCKET_BITS];
  private final double[] leavesAt = new double[1 << BUCKET_BITS];
  private final int[] indices = new int[1 << BUCKET_BITS];
  private long stores;

  StoreBuffer(int capacity, int lingerCycles) {
    this.capacity = capacity;
    this.lingerCycles = lingerCycles;
    drain();
  }

  /** Returns the index in the outbox of a store to this line that has not left, or absent. */
  int join(long line, double cycle) {
    int bucket = bucketOf(line);
    if (lines[bucket] != line || stores - numbers[bucket] >= capacity || leavesAt[bucket] < cycle) {
      return ABSENT;
    }

    return indices[bucket];
  }

  /** Holds a store until a little after the cycle at which it could leave. */
  void hold(long line, int index, double cycle) {
    int bucket = bucketOf(line);
    lines[bucket] = line;
    numbers[bucket] = ++stores;
    leavesAt[bucket] = cycle + lingerCycles;
    indices[bucket] = index;
  }

  /** Keeps a store that was joined until a little after the given cycle. */
  void prolong(long line, double cycle) {
    int bucket = bucketOf(line);
    leavesAt[bucket] = Math.max(leavesAt[bucket], cycle + lingerCycles);
  }

  /** Returns whether a store of so many lines fits. One that does not lets every other go. */
  boolean admits(int count) {
    if (count > capacity) {
      drain();
    }
    return count <= capacity;
  }

  /** Lets every store go. */
  void drain() {
    stores += capacity;
  }

  private static int bucketOf(long line) {
    return (int) (line * 0x9E3779B97F4A7C15L >>> Long.SIZE - BUCKET_BITS);
  }
}
