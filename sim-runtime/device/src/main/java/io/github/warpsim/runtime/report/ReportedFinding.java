package io.github.warpsim.runtime.report;

import io.github.warpsim.core.Severity;
import java.util.Optional;

/**
 * Something to fix. Repeats of one kind at one place, in any launch of a kernel, are one finding.
 *
 * @param kernel the kernel's C++ name; absent for a finding about the host
 * @param launch the index of the first launch that showed it
 * @param message what happened
 * @param fix what to do about it
 * @param related the other line involved, such as the store that a load races with
 * @param count how many times it was seen
 * @param savedNanos for advice, the time that following it would save
 * @param savingTimed true if that was found by timing the launches again; absent if it is an upper
 *     bound
 * @param cause the calls and buffers behind an error or a warning in a kernel
 */
public record ReportedFinding(
    String kind,
    Severity severity,
    Optional<String> kernel,
    Optional<Integer> launch,
    Optional<String> file,
    Optional<Integer> line,
    String message,
    String fix,
    Optional<Place> related,
    long count,
    double savedNanos,
    Optional<Boolean> savingTimed,
    Optional<Cause> cause) {
  /** A line of a file. */
  public record Place(String file, int line) {
    @Override
    public String toString() {
      return file + ":" + line;
    }
  }

  /** Returns a finding about the host's code, which has no place yet. */
  public static ReportedFinding ofHost(String kind, Severity severity, String message, String fix) {
    return new ReportedFinding(
        kind,
        severity,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        message,
        fix,
        Optional.empty(),
        1,
        0,
        Optional.empty(),
        Optional.empty());
  }

  /** Returns this finding at a line of a file. */
  public ReportedFinding at(String otherFile, int otherLine) {
    return new ReportedFinding(
        kind,
        severity,
        kernel,
        launch,
        Optional.of(otherFile),
        Optional.of(otherLine),
        message,
        fix,
        related,
        count,
        savedNanos,
        savingTimed,
        cause);
  }

  /** Returns this finding in other words. */
  public ReportedFinding withWords(
      String otherMessage, String otherFix, Optional<Cause> otherCause) {
    return new ReportedFinding(
        kind,
        severity,
        kernel,
        launch,
        file,
        line,
        otherMessage,
        otherFix,
        related,
        count,
        savedNanos,
        savingTimed,
        otherCause);
  }

  /** Returns this finding with another count and saving. */
  public ReportedFinding withTotals(long otherCount, double otherSavedNanos) {
    return withTotals(otherCount, otherSavedNanos, savingTimed);
  }

  /**
   * Returns this finding with the count and saving of a repeat added. A bound in either makes the
   * sum one.
   */
  public ReportedFinding plus(ReportedFinding repeat) {
    return withTotals(
        count + repeat.count,
        savedNanos + repeat.savedNanos,
        savingTimed.flatMap(timed -> repeat.savingTimed));
  }

  private ReportedFinding withTotals(
      long otherCount, double otherSavedNanos, Optional<Boolean> timed) {
    return new ReportedFinding(
        kind,
        severity,
        kernel,
        launch,
        file,
        line,
        message,
        fix,
        related,
        otherCount,
        otherSavedNanos,
        timed,
        cause);
  }

  /** Returns the place as {@code file:line}, if there is one. */
  public Optional<String> place() {
    return file.map(name -> name + line.map(number -> ":" + number).orElse(""));
  }
}
