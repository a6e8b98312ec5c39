package io.github.warpsim.analytic;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The landmarks of a curve of performance against threads.
 *
 * <p>The dip at a point is how far it lies below the lower of the highest points on its two sides.
 * There is a valley if the largest dip exceeds a tolerance.
 */
public final class Regions {
  /** A tolerance for measured curves, whose noise is not a valley. */
  public static final double MEASURED_TOLERANCE = 0.02;

  private static final int NONE = -1;

  private final Shape shape;
  private final @Nullable Sample peak;
  private final @Nullable Sample floor;
  private final @Nullable Sample recovery;
  private final Sample best;

  Regions(double[] gops, IntUnaryOperator threadsAt, double tolerance) {
    int last = gops.length - 1;
    int top = firstMaximum(gops);
    int floorIndex = deepestDip(gops, tolerance);
    int peakIndex = NONE;
    int recoveryIndex = NONE;
    if (floorIndex != NONE) {
      peakIndex = lastMaximum(gops, floorIndex);
      recoveryIndex = firstReaching(gops, floorIndex, gops[peakIndex]);
      shape = recoveryIndex == NONE ? Shape.NEVER_RECOVERS : Shape.VALLEY;
    } else if (gops[last] < gops[top] * (1 - tolerance)) {
      peakIndex = lastMaximum(gops, last);
      shape = Shape.DECLINE;
    } else {
      shape = Shape.NO_VALLEY;
    }
    peak = sample(gops, threadsAt, peakIndex);
    floor = sample(gops, threadsAt, floorIndex);
    recovery = sample(gops, threadsAt, recoveryIndex);
    best = new Sample(threadsAt.applyAsInt(top), gops[top]);
  }

  /**
   * Finds the regions of a measured curve.
   *
   * @param samples one or more, in any order
   * @param tolerance the fraction by which the curve may dip or fall and still count as rising
   */
  public static Regions of(List<Sample> samples, double tolerance) {
    Range.FRACTION.check("tolerance", tolerance);
    if (samples.isEmpty()) {
      throw new ModelException("a curve needs at least one sample");
    }
    List<Sample> sorted = samples.stream().sorted(Comparator.comparing(Sample::threads)).toList();
    double[] gops = sorted.stream().mapToDouble(Sample::gops).toArray();
    return new Regions(gops, index -> sorted.get(index).threads(), tolerance);
  }

  /** Returns the curve's overall form. */
  public Shape shape() {
    return shape;
  }

  /** Returns the end of the many-core region; empty if the curve never falls. */
  public Optional<Sample> peak() {
    return Optional.ofNullable(peak);
  }

  /** Returns the first point with the largest dip; empty if there is no valley. */
  public Optional<Sample> floor() {
    return Optional.ofNullable(floor);
  }

  /** Returns the start of the many-thread region: the first point past the floor at peak height. */
  public Optional<Sample> recovery() {
    return Optional.ofNullable(recovery);
  }

  /** Returns the point with the greatest performance and, of those, the fewest threads. */
  public Sample best() {
    return best;
  }

  /** Returns the fraction of the peak's performance that is lost at the floor; 0 with no valley. */
  public double depth() {
    return peak == null || floor == null ? 0 : 1 - floor.gops() / peak.gops();
  }

  /** Returns the region that a thread count lies in. */
  public Region regionOf(int threads) {
    if (peak == null) {
      return Region.RISING;
    }
    if (threads <= peak.threads()) {
      return Region.MANY_CORE;
    }
    if (floor == null) {
      return Region.DECLINE;
    }
    return recovery != null && threads >= recovery.threads() ? Region.MANY_THREAD : Region.VALLEY;
  }

  private static int deepestDip(double[] gops, double tolerance) {
    double[] highestAfter = gops.clone();
    for (int i = gops.length - 2; i >= 0; i--) {
      highestAfter[i] = Math.max(gops[i], highestAfter[i + 1]);
    }
    int deepest = NONE;
    double largestDip = tolerance;
    double highestBefore = 0;
    for (int i = 0; i < gops.length; i++) {
      highestBefore = Math.max(highestBefore, gops[i]);
      double dip = 1 - gops[i] / Math.min(highestBefore, highestAfter[i]);
      if (dip > largestDip) {
        largestDip = dip;
        deepest = i;
      }
    }
    return deepest;
  }

  private static int firstMaximum(double[] gops) {
    return firstReaching(gops, 0, gops[lastMaximum(gops, gops.length - 1)]);
  }

  private static int lastMaximum(double[] gops, int upTo) {
    int highest = 0;
    for (int i = 1; i <= upTo; i++) {
      if (gops[i] >= gops[highest]) {
        highest = i;
      }
    }
    return highest;
  }

  private static int firstReaching(double[] gops, int from, double height) {
    for (int i = from; i < gops.length; i++) {
      if (gops[i] >= height) {
        return i;
      }
    }
    return NONE;
  }

  private static @Nullable Sample sample(double[] gops, IntUnaryOperator threadsAt, int index) {
    return index == NONE ? null : new Sample(threadsAt.applyAsInt(index), gops[index]);
  }
}
