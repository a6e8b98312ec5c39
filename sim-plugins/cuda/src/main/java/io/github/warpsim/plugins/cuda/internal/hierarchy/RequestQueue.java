package io.github.warpsim.plugins.cuda.internal.hierarchy;

/** A queue with room for so many requests. It remembers when each of the latest leaves it. */
final class RequestQueue {
  private final double[] leaves;
  private int oldest;

  RequestQueue(int capacity) {
    leaves = new double[capacity];
  }

  void add(double leavesAt) {
    leaves[oldest] = leavesAt;
    oldest = oldest + 1 == leaves.length ? 0 : oldest + 1;
  }

  /** Returns the first cycle at which there is room for another. */
  double roomAt() {
    return leaves[oldest];
  }
}
