package io.github.warpsim.analytic;

import java.util.List;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A model evaluated at every thread count, so that its landmarks do not depend on any plot. */
public final class ValleyCurve {
  /** Only rounding error makes the equations dip by less. */
  private static final double TOLERANCE = 1e-9;

  private final ValleyModel model;
  private final Regions regions;
  private final OptionalInt wallThreads;
  private final OptionalInt saturationThreads;

  ValleyCurve(ValleyModel model) {
    this.model = model;
    double[] gops = new double[model.maxThreads()];
    int wall = 0;
    int saturation = 0;
    for (int threads = gops.length; threads >= 1; threads--) {
      OperatingPoint point = model.at(threads);
      gops[threads - 1] = point.gops();
      wall = point.limit() == Limit.BANDWIDTH ? threads : wall;
      saturation = point.utilisation() == 1 ? threads : saturation;
    }
    boolean measured = model.customLocality().isPresent();
    regions =
        new Regions(gops, index -> index + 1, measured ? Regions.MEASURED_TOLERANCE : TOLERANCE);
    wallThreads = wall == 0 ? OptionalInt.empty() : OptionalInt.of(wall);
    saturationThreads = saturation == 0 ? OptionalInt.empty() : OptionalInt.of(saturation);
  }

  /** Returns the model that this is the curve of. */
  public ValleyModel model() {
    return model;
  }

  /** Returns the shape, peak, floor and recovery. With measured hit rates, a dip of 2% is noise. */
  public Regions regions() {
    return regions;
  }

  /** Returns the bandwidth wall: the first thread count that bandwidth limits, if any. */
  public OptionalInt wallThreads() {
    return wallThreads;
  }

  /** Returns the first thread count with a utilisation of 1, if any. */
  public OptionalInt saturationThreads() {
    return saturationThreads;
  }

  /**
   * Returns points to plot, in order of threads: the landmarks, {@code steps} spaced evenly and
   * {@code steps} spaced geometrically, so that the curve is smooth on either kind of axis.
   */
  public List<OperatingPoint> points(int steps) {
    Range.COUNT.check("steps", steps);
    int max = model.maxThreads();
    SortedSet<Integer> threads = new TreeSet<>();
    geometricSteps(max, steps).forEach(threads::add);
    for (long step = 1; step <= steps; step++) {
      threads.add((int) Math.max(1, step * max / steps));
    }
    threads.add(regions.best().threads());
    regions.peak().map(Sample::threads).ifPresent(threads::add);
    regions.floor().map(Sample::threads).ifPresent(threads::add);
    regions.recovery().map(Sample::threads).ifPresent(threads::add);
    wallThreads.ifPresent(threads::add);
    saturationThreads.ifPresent(threads::add);
    return threads.stream().map(model::at).toList();
  }

  static IntStream geometricSteps(int max, int steps) {
    return IntStream.rangeClosed(0, steps)
        .map(step -> (int) Math.round(Math.pow(max, (double) step / steps)))
        .distinct();
  }
}
