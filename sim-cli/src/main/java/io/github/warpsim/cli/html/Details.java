package io.github.warpsim.cli.html;

import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.BankLayout;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the page shows and a report does not keep: each line's PTX and its worst access. It listens
 * to simulators, and keeps them for each kernel's longest launch on each chip.
 */
public final class Details {
  private final Map<List<String>, Launch> longest = new HashMap<>();

  /** One launch's details, by line of source. */
  record Launch(
      double nanos, Map<String, List<String>> ptx, Map<String, List<AccessPicture>> pictures) {
    static final Launch NONE = new Launch(0, Map.of(), Map.of());
  }

  /** Makes a simulator of the chip tell this of its timed launches. */
  public Simulator.Builder listenTo(Simulator.Builder builder, Chip chip) {
    BankLayout banks = chip.newArchitecture().bankLayout();
    return builder.onProfile(
        (report, profile) -> keep(List.of(chip.name(), report.entry()), profile, banks));
  }

  private synchronized void keep(List<String> key, LaunchProfile profile, BankLayout banks) {
    double nanos = Math.rint(profile.nanos());
    if (nanos <= longest.getOrDefault(key, Launch.NONE).nanos()) {
      return;
    }
    Launch launch = new Launch(nanos, new HashMap<>(), new HashMap<>());
    for (Instruction instruction : profile.launch().instructions()) {
      launch
          .ptx()
          .computeIfAbsent(key(instruction.source()), line -> new ArrayList<>())
          .add(PtxText.of(instruction));
    }
    for (AccessSample sample : profile.samples()) {
      if (sample.space() == StateSpace.GLOBAL || sample.space() == StateSpace.SHARED) {
        launch
            .pictures()
            .computeIfAbsent(key(sample.site().source()), line -> new ArrayList<>())
            .add(AccessPicture.of(sample, banks));
      }
    }
    longest.put(key, launch);
  }

  synchronized Launch of(Report report, LaunchReport launch) {
    return longest.getOrDefault(List.of(report.arch(), launch.entry()), Launch.NONE);
  }

  private static String key(SourceLine source) {
    return key(source.file(), source.line());
  }

  /** A report shortens the folders in a file's name. */
  static String key(String file, int line) {
    return file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1) + ":" + line;
  }
}
