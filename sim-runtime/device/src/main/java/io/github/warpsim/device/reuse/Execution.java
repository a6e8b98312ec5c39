package io.github.warpsim.device.reuse;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.sampling.Settling;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.List;
import java.util.Objects;

/**
 * A launch's execution, kept so that it need not be repeated.
 *
 * @param ranges how many ranges of memory each SM could add to the touches
 * @param findings all but advice
 * @param misses how often in a row its inputs were unchanged, and yet its outputs could not be
 *     redone
 * @param copiedBytes the memory that its outputs' copies take
 */
record Execution(
    Stamp.Inputs inputs,
    List<Output> outputs,
    List<Touch> touches,
    long ranges,
    List<Finding> findings,
    LaunchReport report,
    Settling<Figures> settling,
    int misses,
    long copiedBytes) {
  long checked() {
    return report.checkedInstructions().orElse(0L);
  }

  /**
   * Tells whether a repeat that is executed with no copy of its outputs has nothing to add: they
   * are updated in place, and it is not yet time to look at them again.
   */
  boolean learnsNothing() {
    for (Output output : outputs) {
      if (output.canNeverBeRedone()) {
        return Integer.bitCount(misses) > 1;
      }
    }
    return false;
  }

  Execution missedAgain() {
    return new Execution(
        inputs, outputs, touches, ranges, findings, report, settling, misses + 1, copiedBytes);
  }

  boolean outputsCanBeRedone(DeviceMemory memory) {
    for (Output output : outputs) {
      if (!output.canBeRedone(memory)) {
        return false;
      }
    }
    return true;
  }

  void redo(DeviceMemory memory) {
    inputs
        .stamps()
        .forEach(
            input -> memory.reused(Objects.requireNonNull(input.live(memory)), true, false, false));
    outputs.forEach(output -> output.redo(memory));
  }
}
