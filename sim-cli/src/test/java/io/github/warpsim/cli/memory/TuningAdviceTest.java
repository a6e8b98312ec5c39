package io.github.warpsim.cli.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.runtime.CacheStart;
import io.github.warpsim.runtime.DeviceModule;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningAdviceTest {
  private static final Report PAIRS =
      Examples.run("tuning", Simulator.builder("h100"), CacheStart.WARM);

  @ParameterizedTest
  @CsvSource({
    "contended-atomic,  total_by_thread,     total_by_block",
    "sum-in-memory,     columns_in_memory,   columns_in_register",
    "accidental-double, decay_double,        decay_float",
    "vector-width,      copy_bytes,          copy_vectors",
    "repeated-load,     window_by_one,       window_by_eight",
    "idle-lanes,        every_fourth_thread, first_quarter"
  })
  void followingTheAdviceSilencesItAndGainsAboutWhatItSaid(
      String kind, String naive, String tuned) {
    assertThat(advice(naive)).extracting(ReportedFinding::kind).containsExactly(kind);
    assertThat(advice(tuned)).isEmpty();
    double gained = nanos(naive) - nanos(tuned);
    assertThat(advice(naive).get(0).savedNanos()).isBetween(gained / 2, gained * 2);
  }

  @Test
  void oneBlockMoreThanTheSmsIsALastWave() {
    assertThat(iterate(1, LaunchConfig.of(132, 1024), 1024)).isEmpty();
    assertThat(iterate(1, LaunchConfig.of(133, 1024), 1024))
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.kind()).isEqualTo("last-wave");
              assertThat(found.message()).contains("waves of 132, and the last has only 1");
            });
  }

  @Test
  void aHundredTinyLaunchesAreToldToMerge() {
    assertThat(iterate(99, LaunchConfig.of(1, 32), 1)).isEmpty();
    assertThat(iterate(100, LaunchConfig.of(1, 32), 1))
        .extracting(ReportedFinding::kind)
        .containsExactly("tiny-launches");
  }

  @Test
  void aLongSetUpCopyFollowsAKernelsSmallerFix() {
    try (Simulator device = Simulator.builder("h100").build()) {
      Pointer in = device.memory().upload("in", new float[1 << 21]);
      device
          .load(Examples.FOLDER.resolve("tuning.ptx"))
          .kernel("total_by_thread")
          .launch(LaunchConfig.of(32, 256), device.memory().upload("total", new float[1]), in);
      List<ReportedFinding> advice = device.report().findings();
      assertThat(advice)
          .extracting(ReportedFinding::kind)
          .containsExactly("contended-atomic", "pageable-transfer");
      assertThat(advice.get(1).savedNanos()).isGreaterThan(advice.get(0).savedNanos());
    }
  }

  private static List<ReportedFinding> iterate(int launches, LaunchConfig config, int steps) {
    try (Simulator device = Simulator.builder("h100").build()) {
      DeviceModule module = device.load(Examples.FOLDER.resolve("tuning.ptx"));
      Pointer out = device.memory().malloc("out", 1 << 20);
      for (int launch = 0; launch < launches; launch++) {
        module.kernel("decay_float").launch(config, out, steps);
      }
      return device.report().findings();
    }
  }

  private static List<ReportedFinding> advice(String kernel) {
    return PAIRS.findings().stream()
        .filter(found -> found.kernel().orElse("").equals(kernel))
        .toList();
  }

  private static double nanos(String kernel) {
    return PAIRS.launches().stream()
        .filter(launch -> launch.kernel().equals(kernel))
        .mapToDouble(launch -> launch.nanos().orElseThrow())
        .sum();
  }
}
