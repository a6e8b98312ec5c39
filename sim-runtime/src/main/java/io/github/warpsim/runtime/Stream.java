package io.github.warpsim.runtime;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Severity;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.runtime.internal.shared.Names;
import io.github.warpsim.runtime.report.ReportedFinding;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The device's one queue of work, as the host sees it. A launch has really finished when its call
 * returns, but the host may count on that, and learns of a fault, only once it has synchronised.
 */
@Singleton
final class Stream {
  private final DeviceMemory memory;
  private final Journal journal;
  private long launchesAwaited;
  private @Nullable Fault fault;
  private boolean faultSeen;

  private record Fault(CudaError error, String message) {}

  @Inject
  Stream(DeviceMemory memory, Journal journal) {
    this.memory = memory;
    this.journal = journal;
  }

  /** Notes that a launch was stopped. As on a GPU, the device is of no use from then on. */
  void faulted(String kernel, List<Finding> findings) {
    fault = new Fault(CudaError.LAUNCH_FAILURE, kernel + " was stopped");
    for (Finding finding : findings) {
      CudaError error = errorOf(finding);
      if (error != null) {
        fault =
            new Fault(error, kernel + " failed at " + finding.source() + ": " + finding.message());
        return;
      }
    }
  }

  boolean hasFaulted() {
    return fault != null;
  }

  /** Waits for the device. A fault is thrown here, and by every call after this one. */
  void synchronize() {
    launchesAwaited = memory.launches();
    faultSeen = fault != null;
    requireHealthy();
  }

  void requireHealthy() {
    if (faultSeen && fault != null) {
      throw new CudaException(fault.error(), fault.message());
    }
  }

  /** Checks an access by the CPU: it cannot reach the device, and must not race with a kernel. */
  void hostAccess(Span span, boolean writes) {
    String name = Names.quote(span.name());
    if (span.side() == Span.Side.DEVICE) {
      throw new CudaException(
          CudaError.INVALID_VALUE, "the host cannot reach " + name + " on the device; copy it");
    }
    Allocation pinned = span.allocation();
    if (pinned == null) {
      return;
    }
    boolean written = pinned.lastWritten() > launchesAwaited;
    if (written || (writes && pinned.lastRead() > launchesAwaited)) {
      journal.found(
          ReportedFinding.ofHost(
              "unsynchronized-zero-copy",
              Severity.WARNING,
              "the host %s zero-copy buffer %s while a kernel that %s it may still be running"
                  .formatted(writes ? "writes" : "reads", name, written ? "writes" : "reads"),
              "call cudaDeviceSynchronize() between the launch and the access"));
    }
  }

  private static @Nullable CudaError errorOf(Finding finding) {
    return switch (finding.kind()) {
      case "out-of-bounds" -> CudaError.ILLEGAL_ADDRESS;
      case "misaligned-address" -> CudaError.MISALIGNED_ADDRESS;
      case "hang" -> CudaError.LAUNCH_TIMEOUT;
      case "trap" ->
          finding.message().contains("assert") ? CudaError.ASSERT : CudaError.LAUNCH_FAILURE;
      default -> null;
    };
  }
}
