package io.github.warpsim.analytic;

/**
 * The model at one thread count. GOPS and gigabytes are 10^9.
 *
 * @param threads n, the threads running or ready
 * @param hitRate the fraction of accesses served on the chip
 * @param accessCycles t_avg, the mean latency of an access
 * @param utilisation eta, the busy fraction of the processing elements if bandwidth were unlimited
 * @param gops performance
 * @param gigabytesPerSecond the off-chip bandwidth used
 * @param gigabytesPerSecondNeeded the bandwidth that would be used if it were unlimited
 * @param intensity operations per off-chip byte, the roofline's x; infinite if nothing misses
 * @param watts power; 0 unless the machine's energies are given
 * @param limit what bounds performance here
 */
public record OperatingPoint(
    int threads,
    double hitRate,
    double accessCycles,
    double utilisation,
    double gops,
    double gigabytesPerSecond,
    double gigabytesPerSecondNeeded,
    double intensity,
    double watts,
    Limit limit) {

  /** Returns the energy efficiency; not finite unless the machine's energies are given. */
  public double gopsPerWatt() {
    return gops / watts;
  }
}
