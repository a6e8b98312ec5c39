package io.github.warpsim.analytic;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The four sensitivity studies of the valley paper. Each is a family of models that differ in one
 * thing. The values are warpsim's choice, not the paper's.
 */
public enum Study {
  /** Better locality raises the peak and moves it right. */
  HIT_RATE,
  /** More computation per access fills the valley in. */
  INTENSITY,
  /** Longer latency deepens the valley and flattens the climb out of it. */
  LATENCY,
  /** Less bandwidth cuts off the many-thread side first. */
  BANDWIDTH;

  /**
   * One member of a family.
   *
   * @param label what sets it apart, for a legend
   * @param model the model
   */
  public record Variant(String label, ValleyModel model) {}

  /** Returns this study's variations on {@code base}. */
  public List<Variant> variants(ValleyModel base) {
    return switch (this) {
      case HIT_RATE -> hitRates(base);
      case INTENSITY -> vary(base, Parameter.MEMORY_FRACTION, 0.5, 0.2, 0.1, 0.05, 0.01);
      case LATENCY -> latencies(base);
      case BANDWIDTH -> bandwidths(base);
    };
  }

  /** Returns {@code base} with each of the values of one parameter. */
  private static List<Variant> vary(ValleyModel base, Parameter parameter, double... values) {
    return Arrays.stream(values)
        .mapToObj(v -> new Variant(parameter.key() + " " + Range.plain(v), base.with(parameter, v)))
        .toList();
  }

  private static List<Variant> hitRates(ValleyModel base) {
    List<Variant> variants = new ArrayList<>();
    variants.add(new Variant("no cache", base.with(Parameter.HIT_RATE, 0)));
    variants.addAll(vary(base, Parameter.ALPHA, 2, 4, 7, 10, 16));
    variants.add(new Variant("perfect cache", base.with(Parameter.HIT_RATE, 1)));
    return List.copyOf(variants);
  }

  /** Multiples of the base's latency, since a fixed list could fall below its hit latency. */
  private static List<Variant> latencies(ValleyModel base) {
    double[] cycles =
        Arrays.stream(new double[] {0.25, 1, 2, 5})
            .map(factor -> factor * base.get(Parameter.MISS_CYCLES))
            .map(miss -> Math.max(miss, base.get(Parameter.HIT_CYCLES)))
            .distinct()
            .toArray();
    return vary(base, Parameter.MISS_CYCLES, cycles);
  }

  /** Multiples of the base's bandwidth, or of 200 GB/s if that is unlimited. */
  private static List<Variant> bandwidths(ValleyModel base) {
    double own = base.get(Parameter.BANDWIDTH);
    double middle = Double.isFinite(own) ? own : 200e9;
    List<Variant> variants = new ArrayList<>();
    for (double bandwidth : new double[] {middle / 4, middle, middle * 3}) {
      String label = Range.plain(bandwidth / 1e9) + " GB/s";
      variants.add(new Variant(label, base.with(Parameter.BANDWIDTH, bandwidth)));
    }
    variants.add(
        new Variant("unlimited", base.with(Parameter.BANDWIDTH, Double.POSITIVE_INFINITY)));
    return List.copyOf(variants);
  }
}
