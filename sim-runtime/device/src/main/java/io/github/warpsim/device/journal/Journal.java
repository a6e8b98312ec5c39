package io.github.warpsim.device.journal;

import io.github.warpsim.core.Severity;
import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.Estimate;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.ReportedFinding;
import io.github.warpsim.runtime.report.TransferReport;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What has happened on a device so far: the makings of its report. */
@Singleton
public final class Journal {
  private static final double LEAST_SAVING = 0.02;

  private final PackedList<LaunchReport> launches = new PackedList<>(Packing.LAUNCHES);
  private final PackedList<TransferReport> transfers = new PackedList<>(Packing.TRANSFERS);
  private final PackedList<Estimate> estimates = new PackedList<>(Packing.ESTIMATES);
  private final Findings findings = new Findings();
  private final Map<Object, Object> shared = new LinkedHashMap<>();
  private final BufferAliases aliases = new BufferAliases();
  private Findings newErrors = new Findings();
  private boolean advising = true;
  private long warpInstructions;
  private List<Entry> timedEntries = List.of();

  /**
   * What a command has entered, for the timeline.
   *
   * @param from the share of the command's time that has passed when this starts
   * @param to the same when this ends
   */
  public record Entry(
      Activity.Kind kind,
      Optional<Integer> index,
      Optional<String> buffer,
      double from,
      double to) {
    Entry(Activity.Kind kind, Optional<Integer> index, Optional<String> buffer) {
      this(kind, index, buffer, 0, 1);
    }

    /** Returns it as a part of a larger command. */
    public Entry during(double newFrom, double newTo) {
      return new Entry(kind, index, buffer, newFrom, newTo);
    }
  }

  @Inject
  Journal() {}

  /** Adds a launch. One that has been {@link #share}d takes no more memory. */
  public void launched(LaunchReport launch) {
    launches.add(launch);
    warpInstructions += launch.warpInstructions();
    launch.nanos().ifPresent(nanos -> timed(Activity.Kind.LAUNCH, launches));
  }

  /** Returns an equal value that is in the report already, or else this one. */
  @SuppressWarnings("unchecked") // Each key is its own value.
  public <T> T share(T value) {
    return (T) shared.computeIfAbsent(value, first -> first);
  }

  public void transferred(Transfer kind, String buffer, long bytes, Optional<Double> duration) {
    transfers.add(new TransferReport(kind, buffer, bytes, launches.size(), duration));
    duration.ifPresent(nanos -> timed(Activity.Kind.TRANSFER, transfers));
  }

  /** Adds work that the host has computed in place of a library's kernels. */
  public void estimated(String name, long bytes, long operations, Optional<Double> duration) {
    estimates.add(
        new Estimate(name, bytes, operations, launches.size(), transfers.size(), duration));
    duration.ifPresent(nanos -> timed(Activity.Kind.ESTIMATE, estimates));
  }

  public List<Estimate> estimates() {
    return estimates.snapshot();
  }

  /** Notes a timed memset, which shows only on the timeline. */
  public void filled(String buffer) {
    timedEntries = List.of(new Entry(Activity.Kind.MEMSET, Optional.empty(), Optional.of(buffer)));
  }

  public void found(ReportedFinding finding) {
    if (finding.severity() == Severity.ADVICE && !advising) {
      return;
    }
    ReportedFinding named = aliases.applyTo(finding);
    findings.add(named);
    if (named.severity() == Severity.ERROR) {
      newErrors.add(named);
    }
  }

  public BufferAliases aliases() {
    return aliases;
  }

  /** Sets whether advice is kept from now on. */
  public void setAdvising(boolean value) {
    advising = value;
  }

  /** Returns the errors since this was last called, repeats of earlier ones included. */
  public List<ReportedFinding> takeNewErrors() {
    List<ReportedFinding> taken = newErrors.sorted();
    newErrors = new Findings();
    return taken;
  }

  /** Returns the warp instructions of all the launches so far. */
  public long warpInstructions() {
    return warpInstructions;
  }

  public int launchCount() {
    return launches.size();
  }

  public List<LaunchReport> launches() {
    return launches.snapshot();
  }

  public List<TransferReport> transfers() {
    return transfers.snapshot();
  }

  /** Returns the findings, less the advice that would save too little of its kernel's time. */
  public List<ReportedFinding> findings() {
    Map<Optional<String>, Double> nanos = new HashMap<>();
    launches.forEach(
        launch -> nanos.merge(Optional.of(launch.kernel()), launch.nanos().orElse(0), Double::sum));
    // A finding that states no saving is kept.
    return findings.sorted().stream()
        .filter(
            found ->
                found.savedNanos() == 0
                    || found.savedNanos() >= LEAST_SAVING * nanos.getOrDefault(found.kernel(), 0.0))
        .toList();
  }

  /** Returns the timed entries of the command that has just been done. */
  public List<Entry> takeTimedEntries() {
    List<Entry> taken = timedEntries;
    timedEntries = List.of();
    return taken;
  }

  /** Notes the entries of a command that has just been done in parts. */
  public void timedInParts(List<Entry> parts) {
    timedEntries = parts;
  }

  private void timed(Activity.Kind kind, List<?> entries) {
    timedEntries = List.of(new Entry(kind, Optional.of(entries.size() - 1), Optional.empty()));
  }
}
