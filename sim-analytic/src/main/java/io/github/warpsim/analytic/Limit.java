package io.github.warpsim.analytic;

/** What keeps a machine from going faster. */
public enum Limit {
  /** Too few threads are ready to keep the processing elements busy. */
  LATENCY,
  /** Every processing element is busy. */
  COMPUTE,
  /** The misses need more bytes per second than the chip can fetch. */
  BANDWIDTH
}
