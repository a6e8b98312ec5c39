package io.github.warpsim.cli.internal.text;

import io.github.warpsim.core.spi.Transfer;
import io.github.warpsim.files.json.JsonWriter;
import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.Estimate;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.TransferReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** A report on one screen: what to do, then where the time went. */
public final class TerminalReport {
  private static final int MOST_KERNELS = 6;
  private static final double LEAST_OVERLAP = 0.01;

  private final Report report;
  private final Coverage coverage;
  private final Style style;
  private final boolean all;
  private final SourceText sources;

  /** With {@code all}, nothing is left out to save space. */
  public TerminalReport(Report report, Coverage coverage, Style style, boolean all) {
    this.coverage = coverage;
    this.report = report;
    this.style = style;
    this.all = all;
    this.sources = new SourceText(report);
  }

  /** Returns the text. */
  public String render() {
    List<KernelTotals> kernels = KernelTotals.of(report);
    List<KernelTotals> costliest = kernels.stream().sorted(KernelTotals.COSTLIEST_FIRST).toList();
    StringBuilder text = new StringBuilder();
    text.append(
        report.findings().isEmpty()
            ? Text.wrap("", coverage.verdict(report)) + "\n"
            : new FindingsText(sources, style).render(report.findings(), all));
    if (!report.findings().isEmpty()) {
      coverage
          .beyondBudget(report)
          .ifPresent(
              gap -> text.append(Text.wrap("", "Not looked for: " + gap + ".")).append('\n'));
    }
    if (!report.processes().isEmpty()) {
      text.append(new ProgramText(report, style, all).render());
    }
    if (report.launches().size() > 1) {
      text.append(kernelTable(kernels, costliest)).append('\n');
    }
    if (!report.transfers().isEmpty()) {
      text.append(transferTable()).append('\n');
    }
    if (!report.estimates().isEmpty()) {
      text.append(estimateTable()).append('\n');
    }
    for (KernelTotals kernel : all ? kernels : costliest.stream().limit(1).toList()) {
      LaunchReport launch = kernel.longest();
      text.append(new LaunchText(launch, Headroom.of(report, launch), sources, style).render(all))
          .append('\n');
    }
    return text.append(style.faint(Text.wrap("", footer()).stripTrailing()))
        .append('\n')
        .toString();
  }

  /** Returns how far an architecture can be trusted, in a few words. */
  public static String trust(String validation) {
    return validation.equals("hardware") ? "checked against hardware" : "follows documents only";
  }

  /** Returns the span of a report's timeline, and how much of its work ran beside other work. */
  public static String total(Report report) {
    double span = report.totalNanos();
    double estimated = Estimate.totalNanos(report.estimates());
    double overlapped = 0;
    double busyUntil = 0;
    for (Activity activity : report.timeline()) {
      overlapped += Math.max(0, Math.min(busyUntil, activity.end()) - activity.start());
      busyUntil = Math.max(busyUntil, activity.end());
    }
    return Text.time(span)
        + " in all"
        + (estimated > 0 ? ", with " + Text.time(estimated) + " of estimates" : "")
        + (overlapped > span * LEAST_OVERLAP
            ? ", with " + Text.time(overlapped) + " of work overlapped"
            : "");
  }

  /** The kernels stay in the order of the program, even when only the costliest are shown. */
  private String kernelTable(List<KernelTotals> kernels, List<KernelTotals> costliest) {
    List<KernelTotals> shown =
        costliest.stream().limit(all ? Long.MAX_VALUE : MOST_KERNELS).toList();
    boolean timed = report.mode().isTimed();
    ToDoubleFunction<KernelTotals> share = KernelTotals.shareAmong(kernels);
    Table table = new Table("lrrrrrl");
    List<String> heading =
        List.of("kernel", "launches", "instructions", "time", "share", "occupancy", "limited by");
    table.row(timed ? heading : heading.subList(0, 3));
    for (KernelTotals kernel : kernels.stream().filter(k -> all || shown.contains(k)).toList()) {
      LaunchReport longest = kernel.longest();
      List<String> row =
          List.of(
              Text.fit(kernel.name(), 36),
              String.valueOf(kernel.launches().size()),
              Text.count((double) kernel.instructions()),
              longest.nanos().isPresent() ? Text.time(kernel.nanos()) : "-",
              longest.nanos().isPresent() ? Text.percent(share.applyAsDouble(kernel)) : "-",
              Text.percent(longest.occupancy().fraction()),
              longest.bottleneck().orElse(""));
      table.row(timed ? row : row.subList(0, 3));
    }
    int hidden = kernels.size() - shown.size();
    return table.render("", style)
        + (hidden > 0
            ? "and " + Text.plural(hidden, "cheaper kernel") + "; --all shows them.\n"
            : "");
  }

  private String transferTable() {
    Map<Transfer, LongSummaryStatistics> sizes = new LinkedHashMap<>();
    Map<Transfer, DoubleSummaryStatistics> times = new LinkedHashMap<>();
    for (TransferReport copy : report.transfers()) {
      sizes.computeIfAbsent(copy.kind(), kind -> new LongSummaryStatistics()).accept(copy.bytes());
      times
          .computeIfAbsent(copy.kind(), kind -> new DoubleSummaryStatistics())
          .accept(copy.nanos().orElse(0.0));
    }
    Table table = new Table("lr").row("transfer", "copies", "size", "time", "rate");
    sizes.forEach(
        (kind, copies) -> {
          double bytes = (double) copies.getSum();
          double nanos = Objects.requireNonNull(times.get(kind)).getSum();
          table.row(
              JsonWriter.nameOf(kind).replace('-', ' '),
              String.valueOf(copies.getCount()),
              Text.bytes(bytes),
              nanos > 0 ? Text.time(nanos) : "-",
              nanos > 0 ? Text.rate(bytes, nanos) : "-");
        });
    return table.render("", style);
  }

  /** The costliest come first. */
  private String estimateTable() {
    List<List<Estimate>> byName =
        new ArrayList<>(
            report.estimates().stream()
                .collect(
                    Collectors.groupingBy(Estimate::name, LinkedHashMap::new, Collectors.toList()))
                .values());
    byName.sort(Comparator.comparingDouble(calls -> -Estimate.totalNanos(calls)));
    int shown = all ? byName.size() : Math.min(byName.size(), MOST_KERNELS);
    Table table =
        new Table("lr")
            .row("computed on the host", "calls", "size", "operations", "roofline estimate");
    for (List<Estimate> calls : byName.subList(0, shown)) {
      table.row(
          Text.fit(calls.get(0).name(), 40),
          String.valueOf(calls.size()),
          Text.bytes(calls.stream().mapToDouble(call -> (double) call.bytes()).sum()),
          Text.count(calls.stream().mapToDouble(call -> (double) call.operations()).sum()),
          report.mode().isTimed() ? Text.time(Estimate.totalNanos(calls)) : "-");
    }
    return table.render("", style)
        + (shown < byName.size()
            ? "and " + (byName.size() - shown) + " more; --all shows them.\n"
            : "");
  }

  private String timedShare() {
    double all = 0;
    double timed = 0;
    for (LaunchReport launch : report.launches()) {
      double instructions = launch.nanos().isPresent() ? (double) launch.warpInstructions() : 0;
      all += instructions;
      timed += instructions * launch.timedShare().orElse(1.0);
    }
    return timed < all
        ? Text.percent(timed / all) + " of the instructions timed (--mode detailed times all); "
        : "";
  }

  private String footer() {
    String changes =
        report.overrides().entrySet().stream()
            .map(Object::toString)
            .collect(Collectors.joining(", "));
    int work =
        Math.max(report.timeline().size(), report.launches().size() + report.transfers().size());
    String outcome = (work > 1 ? total(report) + "; " : "") + timedShare();
    return "%s (%s)%s: %ssimulated in %s s."
        .formatted(
            report.arch(),
            trust(report.validation()),
            changes.isEmpty() ? "" : " with " + changes,
            report.mode().isTimed() ? outcome : "results only; ",
            Text.figure(report.host().seconds()));
  }
}
