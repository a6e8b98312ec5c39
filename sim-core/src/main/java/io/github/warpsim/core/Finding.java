package io.github.warpsim.core;

import io.github.warpsim.ptx.SourceLine;
import org.jspecify.annotations.Nullable;

/**
 * Something to fix in the simulated code.
 *
 * @param kind such as {@code uncoalesced}; plugins may add their own
 * @param severity how much it matters
 * @param source the line to change
 * @param message what happened
 * @param fix what to do about it
 * @param related the other line involved, such as the store that a load races with
 * @param count how many times it was seen
 * @param savedNanos for advice, the time that following it would save
 * @param savingTimed whether that was found by timing the launch again; if not it is an upper bound
 */
public record Finding(
    String kind,
    Severity severity,
    SourceLine source,
    String message,
    String fix,
    @Nullable SourceLine related,
    long count,
    double savedNanos,
    boolean savingTimed) {
  /** Returns a finding that the code is wrong. */
  public static Finding error(String kind, SourceLine source, String message, String fix) {
    return new Finding(kind, Severity.ERROR, source, message, fix, null, 1, 0, false);
  }

  /** Returns a finding that the code is legal, but probably a mistake. */
  public static Finding warning(String kind, SourceLine source, String message, String fix) {
    return new Finding(kind, Severity.WARNING, source, message, fix, null, 1, 0, false);
  }

  /** Returns a finding that the code could be faster. */
  public static Finding advice(
      String kind, SourceLine source, String message, String fix, double savedNanos) {
    return new Finding(kind, Severity.ADVICE, source, message, fix, null, 1, savedNanos, false);
  }

  /** Returns this finding with the other line involved. */
  public Finding withRelated(SourceLine other) {
    return new Finding(kind, severity, source, message, fix, other, count, savedNanos, savingTimed);
  }

  /** Returns this finding at another line. */
  public Finding withSource(SourceLine other) {
    return new Finding(
        kind, severity, other, message, fix, related, count, savedNanos, savingTimed);
  }

  /** Returns this finding as seen so many times. */
  public Finding withCount(long times) {
    return new Finding(
        kind, severity, source, message, fix, related, times, savedNanos, savingTimed);
  }

  /** Returns this advice with a saving that was found by timing the launch again. */
  public Finding withTimedSaving(double nanos) {
    return new Finding(kind, severity, source, message, fix, related, count, nanos, true);
  }
}
