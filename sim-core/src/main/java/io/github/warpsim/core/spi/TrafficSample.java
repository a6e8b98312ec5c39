package io.github.warpsim.core.spi;

/**
 * A sample of a launch's global and local traffic: the first requests of its first SM, in the order
 * of their issue. Implemented by the simulator only.
 */
public interface TrafficSample {
  /** Visits each line of each sampled request. */
  void forEach(Visitor visitor);

  /** Returns the mean cycles from a sampled load's issue to its result, queueing included. */
  double meanLoadCycles();

  /** Receives one line of a request. */
  interface Visitor {
    /** Takes the line's address, and its wanted words as {@link Request#words} gives them. */
    void visit(Site site, long line, int words);
  }
}
