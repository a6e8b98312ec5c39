package io.github.warpsim.runtime.report;

import io.github.warpsim.core.spi.Transfer;
import java.util.Optional;

/**
 * One copy.
 *
 * @param buffer the name of the device's end, or for a copy within one side the destination's
 * @param launchesBefore how many launches came earlier, which places it among them
 * @param nanos its duration; absent in functional mode
 */
public record TransferReport(
    Transfer kind, String buffer, long bytes, int launchesBefore, Optional<Double> nanos) {

  /** Returns it as it stands in a report that has some more launches before it. */
  public TransferReport after(int launches) {
    return new TransferReport(kind, buffer, bytes, launches + launchesBefore, nanos);
  }
}
