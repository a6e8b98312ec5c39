package io.github.warpsim.cli.internal.text;

import io.github.warpsim.files.json.JsonWriter;
import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.Estimate;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.TransferReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A program's transfers, estimates and launches in order, with the rounds of each loop added up.
 * There may be millions of these steps, so only two numbers are kept for each.
 */
final class Loops {
  /** The most steps in the body of a loop that is recognised as one. */
  private static final int LONGEST_LOOP = 16;

  private final Report report;

  /** For each kind of activity and each index, its place on the timeline, or -1. */
  private final Map<Activity.Kind, int[]> places = new HashMap<>();

  private final Map<List<Object>, String> copyTexts = new HashMap<>();

  /**
   * A step, with all its repeats if it is in a loop.
   *
   * @param start when it first starts
   * @param times the loop's rounds for its first step, and a plus for the others
   */
  record Row(
      String launch,
      String stream,
      Optional<Double> start,
      double nanos,
      String times,
      String text) {}

  /** Steps with the same text and stream are repeats of each other. */
  private record Step(String text, String launch, double nanos, Optional<Activity> activity) {
    String stream() {
      return activity.map(timed -> String.valueOf(timed.stream())).orElse("");
    }
  }

  /** Goes through the steps in order. */
  private final class Cursor {
    private int launched;
    private int copied;
    private int estimated;

    Step next() {
      if (estimated < report.estimates().size()
          && report.estimates().get(estimated).launchesBefore() <= launched
          && report.estimates().get(estimated).transfersBefore() <= copied) {
        return estimate(estimated++);
      }
      return copied < report.transfers().size()
              && report.transfers().get(copied).launchesBefore() <= launched
          ? copy(copied++)
          : launch(launched++);
    }
  }

  private Loops(Report report) {
    this.report = report;
    places.put(Activity.Kind.LAUNCH, new int[report.launches().size()]);
    places.put(Activity.Kind.TRANSFER, new int[report.transfers().size()]);
    places.put(Activity.Kind.ESTIMATE, new int[report.estimates().size()]);
    places.values().forEach(ofKind -> Arrays.fill(ofKind, -1));
    for (int place = 0; place < report.timeline().size(); place++) {
      Activity activity = report.timeline().get(place);
      int[] ofKind = places.get(activity.kind());
      if (ofKind != null) {
        ofKind[activity.index().orElseThrow()] = place;
      }
    }
  }

  static List<Row> of(Report report) {
    return new Loops(report).rows();
  }

  private List<Row> rows() {
    int[] kinds = kinds();
    Cursor cursor = new Cursor();
    List<Row> rows = new ArrayList<>();
    for (int at = 0; at < kinds.length; ) {
      int period = period(kinds, at);
      int repeats = repeats(kinds, at, period);
      List<Step> body = new ArrayList<>();
      double[] nanos = new double[period];
      for (int i = 0; i < period * repeats; i++, at++) {
        Step step = cursor.next();
        nanos[i % period] += step.nanos();
        if (i < period) {
          body.add(step);
        }
      }
      for (int i = 0; i < period; i++) {
        Step step = body.get(i);
        String times = repeats == 1 ? "" : i == 0 ? repeats + " x" : "+";
        Optional<Double> start = step.activity().map(Activity::start);
        rows.add(new Row(step.launch(), step.stream(), start, nanos[i], times, step.text()));
      }
    }
    return rows;
  }

  /** Returns a number for each step, which its repeats share. */
  private int[] kinds() {
    int[] kinds = new int[places.values().stream().mapToInt(ofKind -> ofKind.length).sum()];
    Map<List<String>, Integer> numbers = new HashMap<>();
    Cursor cursor = new Cursor();
    for (int at = 0; at < kinds.length; at++) {
      Step step = cursor.next();
      kinds[at] =
          numbers.computeIfAbsent(List.of(step.text(), step.stream()), first -> numbers.size());
    }
    return kinds;
  }

  private Step copy(int index) {
    TransferReport copy = report.transfers().get(index);
    String text =
        copyTexts.computeIfAbsent(
            List.of(copy.bytes(), copy.kind(), copy.buffer()),
            first ->
                "copy %s, %s (%s)"
                    .formatted(
                        Text.bytes((double) copy.bytes()),
                        JsonWriter.nameOf(copy.kind()).replace('-', ' '),
                        Text.fit(copy.buffer(), 24)));
    return new Step(text, "", copy.nanos().orElse(0.0), timed(Activity.Kind.TRANSFER, index));
  }

  private Step estimate(int index) {
    Estimate estimate = report.estimates().get(index);
    return new Step(
        estimate.label(),
        "",
        estimate.estimatedNanos().orElse(0.0),
        timed(Activity.Kind.ESTIMATE, index));
  }

  private Step launch(int index) {
    LaunchReport launch = report.launches().get(index);
    return new Step(
        Text.fit(launch.kernel(), 56),
        String.valueOf(index),
        launch.nanos().orElse(0),
        timed(Activity.Kind.LAUNCH, index));
  }

  private Optional<Activity> timed(Activity.Kind kind, int index) {
    return Optional.ofNullable(places.get(kind))
        .map(ofKind -> ofKind[index])
        .filter(place -> place >= 0)
        .map(report.timeline()::get);
  }

  /** Returns the length of the loop body, starting here, whose repeats cover the most steps. */
  private static int period(int[] kinds, int at) {
    int best = 1;
    int covered = 1;
    for (int period = 1; period <= LONGEST_LOOP; period++) {
      int repeats = repeats(kinds, at, period);
      if (repeats > 1 && repeats * period > covered) {
        best = period;
        covered = repeats * period;
      }
    }
    return best;
  }

  private static int repeats(int[] kinds, int at, int period) {
    int end = at + period;
    while (end < kinds.length && kinds[end] == kinds[end - period]) {
      end++;
    }
    return (end - at) / period;
  }
}
