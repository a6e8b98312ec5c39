package io.github.warpsim.device.launch;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.device.journal.Journal;
import io.github.warpsim.device.journal.RooflinePlace;
import io.github.warpsim.device.language.PythonLanguage;
import io.github.warpsim.device.module.DeviceKernel;
import io.github.warpsim.device.module.RegisterCounts;
import io.github.warpsim.device.queue.Footprint;
import io.github.warpsim.device.reuse.Repetition;
import io.github.warpsim.engine.Launch;
import io.github.warpsim.engine.LaunchResult;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Enters the engine's outcome of one launch in the journal, keeping nothing but the figures. */
record LaunchRecorder(DeviceKernel kernel, Journal journal, FindingContext context) {
  Repetition.Outcome outcome(Launch launch, LaunchResult result, List<Touch> touches) {
    // A grid that launches others leaves the chip to them, and its time goes on those calls.
    boolean launches = kernel.info().callsDeviceRuntime();
    List<Finding> findings = new ArrayList<>(result.findings());
    findings.removeIf(finding -> launches && finding.kind().equals("low-occupancy"));
    RegisterCounts.Count registers = kernel.registers();
    LaunchReport report =
        new LaunchReport(
            kernel.name(),
            kernel.entry(),
            launch.grid(),
            launch.block(),
            new LaunchReport.Registers(registers.budget().registers(), registers.from()),
            journal.share(result.occupancy()),
            result.completed(),
            result.warpInstructions(),
            result.threadInstructions(),
            Optional.of(result.checkedInstructions()),
            Optional.of(result.timedShare()).filter(share -> result.profile() != null),
            Optional.of(result.bottleneck()).filter(unit -> !unit.isEmpty()),
            utilisation(result),
            Collections.unmodifiableMap(result.stalls()),
            metrics(result),
            lines(result));
    Optional.ofNullable(result.profile())
        .flatMap(profile -> ValleyAdvice.of(report, profile))
        .ifPresent(findings::add);
    return new Repetition.Outcome(journal.share(report), findings, touches);
  }

  void record(Repetition.Outcome outcome) {
    for (Finding finding : outcome.findings()) {
      PythonLanguage.adapt(finding, kernel.module().image().vocabulary())
          .ifPresent(adapted -> journal.found(context.reported(adapted)));
    }
    journal.launched(outcome.report());
  }

  /**
   * Returns the footprint of the launch that is recorded next, with files as the report names them.
   */
  Footprint footprint(List<Touch> touches) {
    List<Touch> named = new ArrayList<>();
    for (Touch touch : touches) {
      SourceLine line = Objects.requireNonNull(touch.source());
      named.add(
          new Touch(
              touch.kind(),
              touch.flags(),
              new SourceLine(file(line), line.line()),
              touch.ranges()));
    }
    return new Footprint(named, kernel.name(), journal.launchCount());
  }

  private static Map<String, Number> metrics(LaunchResult result) {
    Map<String, Number> metrics = new TreeMap<>(result.metrics());
    LaunchProfile profile = result.profile();
    if (profile != null && result.warpInstructions() > 0) {
      double activeLanes =
          (double) result.threadInstructions() / (double) result.warpInstructions();
      metrics.putAll(RooflinePlace.metrics(profile, activeLanes));
    }
    // The journal compares each launch with earlier ones, which is slow in a tree.
    return Collections.unmodifiableMap(new LinkedHashMap<>(metrics));
  }

  private static Map<String, Double> utilisation(LaunchResult result) {
    LaunchProfile profile = result.profile();
    Map<String, Double> byUnit = new LinkedHashMap<>();
    for (Utilisation unit : profile == null ? List.<Utilisation>of() : profile.utilisation()) {
      byUnit.put(unit.unit(), unit.fraction());
    }
    return Collections.unmodifiableMap(byUnit);
  }

  private List<LaunchReport.Line> lines(LaunchResult result) {
    List<LaunchReport.Line> lines = new ArrayList<>();
    result
        .lines()
        .forEach(
            (line, metrics) ->
                lines.add(
                    journal.share(
                        new LaunchReport.Line(
                            file(line), line.line(), Collections.unmodifiableMap(metrics)))));
    return List.copyOf(lines);
  }

  private String file(SourceLine line) {
    return kernel.module().sourceNames().shorten(line.file());
  }
}
