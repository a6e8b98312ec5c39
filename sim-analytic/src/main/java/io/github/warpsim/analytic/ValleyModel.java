package io.github.warpsim.analytic;

import static io.github.warpsim.analytic.Parameter.ALPHA;
import static io.github.warpsim.analytic.Parameter.BANDWIDTH;
import static io.github.warpsim.analytic.Parameter.BETA_BYTES;
import static io.github.warpsim.analytic.Parameter.CACHE_BYTES;
import static io.github.warpsim.analytic.Parameter.CLOCK_HZ;
import static io.github.warpsim.analytic.Parameter.CPI;
import static io.github.warpsim.analytic.Parameter.HIT_CYCLES;
import static io.github.warpsim.analytic.Parameter.HIT_RATE;
import static io.github.warpsim.analytic.Parameter.JOULES_PER_HIT;
import static io.github.warpsim.analytic.Parameter.JOULES_PER_MISS;
import static io.github.warpsim.analytic.Parameter.JOULES_PER_OPERATION;
import static io.github.warpsim.analytic.Parameter.LEAKAGE_WATTS;
import static io.github.warpsim.analytic.Parameter.LOADS_IN_FLIGHT;
import static io.github.warpsim.analytic.Parameter.MAX_THREADS;
import static io.github.warpsim.analytic.Parameter.MEMORY_FRACTION;
import static io.github.warpsim.analytic.Parameter.MISS_CYCLES;
import static io.github.warpsim.analytic.Parameter.OPERAND_BYTES;
import static io.github.warpsim.analytic.Parameter.PRIVATE_CACHES;
import static io.github.warpsim.analytic.Parameter.PRIVATE_CACHE_BYTES;
import static io.github.warpsim.analytic.Parameter.PRIVATE_HIT_CYCLES;
import static io.github.warpsim.analytic.Parameter.PROCESSING_ELEMENTS;
import static io.github.warpsim.analytic.Parameter.SHARED_BYTES;
import static io.github.warpsim.analytic.Parameter.SHARED_FRACTION;
import static io.github.warpsim.analytic.Parameter.STALL_CYCLES;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One workload on the unified machine of Guz et al., "Many-Core vs. Many-Thread Machines: Stay Away
 * From the Valley" (IEEE Computer Architecture Letters, 2009): many simple processing elements and
 * a shared cache. More threads hide more latency but leave each less cache, so performance can
 * rise, fall and rise again. Instances are immutable.
 *
 * <pre>{@code
 * ValleyModel model = ValleyModel.setA().with(Parameter.BANDWIDTH, 200e9);
 * model.at(6069).gops();             // 467.58
 * model.curve().regions().shape();   // NEVER_RECOVERS
 * }</pre>
 */
public final class ValleyModel {
  /** The largest {@link Parameter#MAX_THREADS}: a curve is evaluated at every thread count. */
  public static final int THREAD_LIMIT = 1 << 24;

  private static final double GIGA = 1e9;

  private final double[] values;
  private final @Nullable Locality measured;
  private final Locality locality;

  private ValleyModel(double[] values, @Nullable Locality measured) {
    this.values = values;
    this.measured = measured;
    requireOrdered(HIT_CYCLES, MISS_CYCLES);
    if (get(PRIVATE_CACHES) > 0) {
      requireOrdered(PRIVATE_HIT_CYCLES, HIT_CYCLES);
    }
    if (get(SHARED_FRACTION) > 0 && get(SHARED_BYTES) == 0) {
      throw new ModelException("sharedFraction needs sharedBytes, the size of the common data");
    }
    this.locality = measured != null ? measured : formula();
  }

  /** Returns the model with every parameter at its default. */
  public static ValleyModel setA() {
    return new ValleyModel(
        Arrays.stream(Parameter.values()).mapToDouble(Parameter::defaultValue).toArray(), null);
  }

  /** Returns the value of a parameter. */
  public double get(Parameter parameter) {
    return values[parameter.ordinal()];
  }

  /** Returns false for a parameter of a hit-rate function that is not the one in force. */
  public boolean uses(Parameter parameter) {
    return switch (parameter) {
      case ALPHA, BETA_BYTES -> measured == null && !uses(HIT_RATE);
      case HIT_RATE -> !Double.isNaN(get(HIT_RATE));
      default -> true;
    };
  }

  /** Returns this model with one parameter changed, as {@link #with(Map)} does. */
  public ValleyModel with(Parameter parameter, double value) {
    return with(Map.of(parameter, value));
  }

  /**
   * Returns this model with some parameters changed together. The hit rate follows whatever
   * described it last: alpha and beta, a constant, or a {@linkplain #withLocality locality}.
   *
   * @throws ModelException if a value is out of range, or two contradict each other
   */
  public ValleyModel with(Map<Parameter, Double> changes) {
    boolean powerLaw = changes.containsKey(ALPHA) || changes.containsKey(BETA_BYTES);
    boolean constant = changes.containsKey(HIT_RATE);
    if (powerLaw && constant) {
      throw new ModelException("give either hitRate, or alpha and betaBytes, but not both");
    }
    double[] changed = values.clone();
    changes.forEach((parameter, value) -> changed[parameter.ordinal()] = parameter.check(value));
    if (powerLaw) {
      changed[HIT_RATE.ordinal()] = Double.NaN;
    }
    return new ValleyModel(changed, powerLaw || constant ? null : measured);
  }

  /** Returns this model with another hit-rate function, such as a {@link HitRateTable}. */
  public ValleyModel withLocality(Locality replacement) {
    double[] changed = values.clone();
    changed[HIT_RATE.ordinal()] = Double.NaN;
    return new ValleyModel(changed, replacement);
  }

  /** Returns the hit-rate function given to {@link #withLocality}, if it is in force. */
  public Optional<Locality> customLocality() {
    return Optional.ofNullable(measured);
  }

  /** Evaluates the model at every thread count from 1 to {@link Parameter#MAX_THREADS}. */
  public ValleyCurve curve() {
    return new ValleyCurve(this);
  }

  /** Returns the machine's roofline. Every operating point lies on or under it. */
  public Roofline roofline() {
    return new Roofline(peakOperations() / GIGA, get(BANDWIDTH) / GIGA);
  }

  /** Evaluates equations (0) to (4) for {@code threads}, from 1 to the machine's maximum. */
  public OperatingPoint at(int threads) {
    if (threads < 1 || threads > maxThreads()) {
      throw new ModelException(
          "threads must be from 1 to maxThreads (" + maxThreads() + "), but is " + threads);
    }
    double privateMissRate = privateMissRate(threads);
    double missRate = Math.min(privateMissRate, missRate(get(CACHE_BYTES), threads));
    double accessCycles = accessCycles(privateMissRate, missRate);
    double utilisation = Math.min(1, threads / threadsToFill(accessCycles));
    double computeBound = peakOperations() * utilisation;
    double bytesPerOperation = get(MEMORY_FRACTION) * get(OPERAND_BYTES) * missRate;
    double bandwidthBound = get(BANDWIDTH) / bytesPerOperation;
    double operations = Math.min(computeBound, bandwidthBound);
    Limit unlessBandwidth = utilisation == 1 ? Limit.COMPUTE : Limit.LATENCY;
    return new OperatingPoint(
        threads,
        1 - missRate,
        accessCycles,
        utilisation,
        operations / GIGA,
        operations * bytesPerOperation / GIGA,
        computeBound * bytesPerOperation / GIGA,
        1 / bytesPerOperation,
        watts(operations, missRate),
        bandwidthBound < computeBound ? Limit.BANDWIDTH : unlessBandwidth);
  }

  /** Returns {@link Parameter#MAX_THREADS}. */
  public int maxThreads() {
    return (int) get(MAX_THREADS);
  }

  private double peakOperations() {
    return get(PROCESSING_ELEMENTS) * get(CLOCK_HZ) / get(CPI);
  }

  private Locality formula() {
    double hitRate = get(HIT_RATE);
    return Double.isNaN(hitRate)
        ? new PowerLaw(get(ALPHA), get(BETA_BYTES))
        : (cacheBytes, threads) -> 1 - hitRate;
  }

  /** Each private cache serves its own share of the threads, and needs its own common data. */
  private double privateMissRate(int threads) {
    double caches = get(PRIVATE_CACHES);
    return caches == 0 ? 1 : missRate(get(PRIVATE_CACHE_BYTES), threads / caches);
  }

  /** Common data has the first claim on a cache; the threads' own data share what is left. */
  private double missRate(double cacheBytes, double threads) {
    double sharedFraction = get(SHARED_FRACTION);
    if (sharedFraction == 0) {
      return locality.missRate(cacheBytes, threads);
    }
    double held = Math.min(cacheBytes, get(SHARED_BYTES));
    return sharedFraction * (1 - held / get(SHARED_BYTES))
        + (1 - sharedFraction) * locality.missRate(cacheBytes - held, threads);
  }

  /** Equation (1). With no private caches, their miss rate is 1 and the first term is 0. */
  private double accessCycles(double privateMissRate, double missRate) {
    return (1 - privateMissRate) * get(PRIVATE_HIT_CYCLES)
        + (privateMissRate - missRate) * get(HIT_CYCLES)
        + missRate * get(MISS_CYCLES);
  }

  /** n_full: while one thread waits, its processing element needs others to run. */
  private double threadsToFill(double accessCycles) {
    double waitPerInstruction =
        accessCycles * get(MEMORY_FRACTION) / get(LOADS_IN_FLIGHT) + get(STALL_CYCLES);
    return get(PROCESSING_ELEMENTS) * (1 + waitPerInstruction / get(CPI));
  }

  private double watts(double operations, double missRate) {
    double perAccess = (1 - missRate) * get(JOULES_PER_HIT) + missRate * get(JOULES_PER_MISS);
    return get(LEAKAGE_WATTS)
        + operations * (get(JOULES_PER_OPERATION) + get(MEMORY_FRACTION) * perAccess);
  }

  private void requireOrdered(Parameter smaller, Parameter larger) {
    if (get(larger) < get(smaller)) {
      throw new ModelException(
          "%s must be at least %s (%s), but is %s"
              .formatted(
                  larger.key(),
                  smaller.key(),
                  Range.plain(get(smaller)),
                  Range.plain(get(larger))));
    }
  }
}
