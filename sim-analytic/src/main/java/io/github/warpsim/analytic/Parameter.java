package io.github.warpsim.analytic;

import static io.github.warpsim.analytic.Parameter.Owner.MACHINE;
import static io.github.warpsim.analytic.Parameter.Owner.WORKLOAD;

import java.util.Arrays;
import java.util.Optional;

/**
 * A number that the valley model depends on. The defaults are the example called set A, with every
 * extension switched off.
 */
public enum Parameter {
  /** N_PE: simple cores, each running one thread at a time. */
  PROCESSING_ELEMENTS(MACHINE, "processingElements", Range.COUNT, 1024),
  /** S: the size of the cache that all threads share. */
  CACHE_BYTES(MACHINE, "cacheBytes", Range.NOT_NEGATIVE, 16 << 20),
  /** N_max: the thread contexts that the register file holds. */
  MAX_THREADS(MACHINE, "maxThreads", Range.THREADS, 65536),
  /** CPI_exe: the cycles for which an instruction occupies its processing element. */
  CPI(MACHINE, "cpi", Range.POSITIVE, 1),
  /** f: the clock. */
  CLOCK_HZ(MACHINE, "clockHz", Range.POSITIVE, 1e9),
  /** t_c: the latency of a hit in the shared cache. */
  HIT_CYCLES(MACHINE, "hitCycles", Range.NOT_NEGATIVE, 1),
  /** t_m: the whole latency of a miss; that of a hit is not added. */
  MISS_CYCLES(MACHINE, "missCycles", Range.NOT_NEGATIVE, 200),
  /** BW_max: off-chip bandwidth; positive infinity is unlimited. */
  BANDWIDTH(
      MACHINE, "bandwidthBytesPerSecond", Range.POSITIVE_OR_UNLIMITED, Double.POSITIVE_INFINITY),
  /** b: the bytes fetched from off the chip by each miss. */
  OPERAND_BYTES(MACHINE, "operandBytes", Range.POSITIVE, 4),
  /** K: first-level caches, each private to an equal share of the threads; 0 is one level. */
  PRIVATE_CACHES(MACHINE, "privateCaches", Range.COUNT_OR_NONE, 0),
  /** S_1: the size of each private cache. */
  PRIVATE_CACHE_BYTES(MACHINE, "privateCacheBytes", Range.NOT_NEGATIVE, 0),
  /** t_1: the latency of a hit in a private cache. */
  PRIVATE_HIT_CYCLES(MACHINE, "privateHitCycles", Range.NOT_NEGATIVE, 1),
  /** W_leak: the power drawn while doing nothing. */
  LEAKAGE_WATTS(MACHINE, "leakageWatts", Range.NOT_NEGATIVE, 0),
  /** e_ex: the energy of executing one instruction. */
  JOULES_PER_OPERATION(MACHINE, "joulesPerOperation", Range.NOT_NEGATIVE, 0),
  /** e_c: the energy of an access that hits. */
  JOULES_PER_HIT(MACHINE, "joulesPerHit", Range.NOT_NEGATIVE, 0),
  /** e_mem: the energy of an access that misses. */
  JOULES_PER_MISS(MACHINE, "joulesPerMiss", Range.NOT_NEGATIVE, 0),

  /** r_m: the fraction of instructions that access memory. */
  MEMORY_FRACTION(WORKLOAD, "memoryFraction", Range.FRACTION, 0.2),
  /** The locality exponent of equation (0): larger is better, and 1 never hits. */
  ALPHA(WORKLOAD, "alpha", Range.ONE_OR_MORE, 7),
  /** The locality scale of equation (0): smaller is better. */
  BETA_BYTES(WORKLOAD, "betaBytes", Range.POSITIVE, 12288),
  /** A constant hit rate, which takes the place of equation (0). It has no default: NaN. */
  HIT_RATE(WORKLOAD, "hitRate", Range.FRACTION, Double.NaN),
  /** k: the independent accesses that a thread waits for together. */
  LOADS_IN_FLIGHT(WORKLOAD, "loadsInFlight", Range.ONE_OR_MORE, 1),
  /**
   * d: the cycles per instruction that a thread waits for anything but memory, such as the result
   * of its last instruction, while its processing element is free to run others.
   */
  STALL_CYCLES(WORKLOAD, "stallCycles", Range.NOT_NEGATIVE, 0),
  /** sigma: the fraction of accesses that go to data common to all threads. */
  SHARED_FRACTION(WORKLOAD, "sharedFraction", Range.FRACTION, 0),
  /** Z: the size of the data common to all threads. */
  SHARED_BYTES(WORKLOAD, "sharedBytes", Range.NOT_NEGATIVE, 0);

  /** What a parameter describes. */
  public enum Owner {
    /** The hardware. */
    MACHINE,
    /** The program that runs on it. */
    WORKLOAD
  }

  private final Owner owner;
  private final String key;
  private final Range range;
  private final double defaultValue;

  Parameter(Owner owner, String key, Range range, double defaultValue) {
    this.owner = owner;
    this.key = key;
    this.range = range;
    this.defaultValue = defaultValue;
  }

  /** Returns the parameter with this {@link #key}, if there is one. */
  public static Optional<Parameter> forKey(String key) {
    return Arrays.stream(values()).filter(parameter -> parameter.key.equals(key)).findFirst();
  }

  /** Returns whether this describes the machine or the workload. */
  public Owner owner() {
    return owner;
  }

  /** Returns the name used in model files and messages. */
  public String key() {
    return key;
  }

  /** Returns the value in set A. */
  double defaultValue() {
    return defaultValue;
  }

  double check(double value) {
    return range.check(key, value);
  }
}
