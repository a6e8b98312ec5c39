package io.github.warpsim.cli.internal.html;

import io.github.warpsim.core.spi.BankLayout;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.LineDetails;
import io.github.warpsim.runtime.report.Report;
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
    for (LineDetails line : LineDetails.of(profile)) {
      String place = key(line.file(), line.line());
      launch.ptx().put(place, line.ptx());
      launch
          .pictures()
          .put(
              place,
              line.accesses().stream().map(access -> AccessPicture.of(access, banks)).toList());
    }
    longest.put(key, launch);
  }

  synchronized Launch of(Report report, LaunchReport launch) {
    return longest.getOrDefault(List.of(report.arch(), launch.entry()), Launch.NONE);
  }

  /** A report shortens the folders in a file's name. */
  static String key(String file, int line) {
    return file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1) + ":" + line;
  }
}
