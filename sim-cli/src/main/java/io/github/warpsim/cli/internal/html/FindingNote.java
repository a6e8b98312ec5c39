package io.github.warpsim.cli.internal.html;

import io.github.warpsim.cli.internal.text.SourceText;
import io.github.warpsim.cli.internal.text.Text;
import io.github.warpsim.core.Severity;
import io.github.warpsim.files.json.JsonWriter;
import io.github.warpsim.runtime.report.Cause;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A finding on the page.
 *
 * @param target the id of its line or its launch; empty if it has neither
 * @param quotes its line, and the other line that is involved
 * @param causes the calls and buffers behind it, as sentences
 */
public record FindingNote(
    String severity,
    String kind,
    String where,
    String target,
    String weight,
    List<Quote> quotes,
    String message,
    List<String> causes,
    String fix) {
  private static final int LONGEST_QUOTE = 300;

  /** A line of source, with the id of its row if a launch on the page ran it. */
  public record Quote(String place, String code, String row) {}

  /** Describes a finding, and marks its lines in the launches that it links to. */
  static FindingNote mark(ReportedFinding finding, Selection selection, SourceText sources) {
    Optional<Selection.Shown> launch = selection.launchOf(finding);
    Optional<ReportedFinding.Place> own =
        finding
            .file()
            .flatMap(file -> finding.line().map(line -> new ReportedFinding.Place(file, line)));
    List<Quote> quotes = new ArrayList<>();
    own.ifPresent(place -> quotes.add(quote(place, finding.kind(), launch.stream(), sources)));
    // The other side may be in another kernel.
    finding
        .related()
        .filter(other -> !own.equals(Optional.of(other)))
        .ifPresent(
            other ->
                quotes.add(
                    quote(
                        other,
                        finding.kind() + ", other side",
                        Stream.concat(launch.stream(), selection.launches()),
                        sources)));
    String target =
        own.flatMap(place -> launch.flatMap(shown -> shown.rowOf(place)))
            .or(() -> launch.map(Selection.Shown::id))
            .orElse("");
    return new FindingNote(
        JsonWriter.nameOf(finding.severity()),
        Text.clean(finding.kind()),
        Text.clean(
            finding.place().orElse("")
                + finding.kernel().map(kernel -> " in " + kernel).orElse("")),
        target,
        weight(finding),
        quotes.stream().filter(quote -> quotes.size() > 1 || !quote.code.isEmpty()).toList(),
        Text.clean(finding.message()),
        finding.cause().map(Cause::sentences).orElse(List.of()).stream().map(Text::clean).toList(),
        Text.clean(finding.fix()));
  }

  boolean isError() {
    return severity.equals(JsonWriter.nameOf(Severity.ERROR));
  }

  private static Quote quote(
      ReportedFinding.Place place,
      String mark,
      Stream<Selection.Shown> launches,
      SourceText sources) {
    Optional<Selection.Shown> ran =
        launches.filter(one -> one.rowOf(place).isPresent()).findFirst();
    ran.ifPresent(shown -> shown.marks().put(place, mark));
    return new Quote(
        Text.clean(place.toString()),
        Text.fit(sources.line(place.file(), place.line()).orElse(""), LONGEST_QUOTE),
        ran.flatMap(shown -> shown.rowOf(place)).orElse(""));
  }

  private static String weight(ReportedFinding finding) {
    if (finding.savedNanos() > 0) {
      return Text.saving(finding);
    }
    return finding.count() > 1 ? "seen " + Text.plural(finding.count(), "time") : "";
  }
}
