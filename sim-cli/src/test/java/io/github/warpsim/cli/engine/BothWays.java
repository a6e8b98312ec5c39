package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.core.Mode;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The same work done in the default mode and in the detailed one, on a chip of a few SMs. */
record BothWays(List<LaunchReport> sampled, List<LaunchReport> detailed) {
  private static final Pattern EXACT =
      Pattern.compile(
          "smsp__inst_executed.*|.*(requests|sectors)_pipe_lsu_mem_\\w+_op_[a-z]+\\.sum|.*(bank_conflicts|wavefronts).*|warpsim__(ptx|global|local)_\\w*");

  static Simulator.Builder chip() {
    return Simulator.builder("h100")
        .set("sm.count", "4")
        .set("l2.slices", "8")
        .set("l2.size", "512KiB")
        .set("dram.bandwidth", "300GB/s")
        .threads(1);
  }

  /** Does it both ways, and requires the same results and the same exact counts. */
  static BothWays of(Simulator.Builder builder, Function<Simulator, Object> work) {
    try (Simulator quick = builder.mode(Mode.TIMING).build();
        Simulator whole = builder.mode(Mode.DETAILED).build()) {
      assertThat(work.apply(quick)).isEqualTo(work.apply(whole));
      BothWays both = new BothWays(quick.report().launches(), whole.report().launches());
      assertThat(both.sampled).hasSameSizeAs(both.detailed);
      for (int index = 0; index < both.sampled.size(); index++) {
        Map<String, Number> found = exact(both.sampled.get(index));
        exact(both.detailed.get(index))
            .forEach((name, count) -> assertThat(found.get(name)).as(name).isEqualTo(count));
      }
      assertThat(both.detailed).allMatch(launch -> launch.timedShare().orElseThrow() == 1);
      return both;
    }
  }

  double timedShare() {
    return sampled.stream()
        .mapToDouble(launch -> launch.timedShare().orElseThrow())
        .average()
        .orElseThrow();
  }

  void requireSameTime() {
    requireTimeWithin(3);
  }

  void requireTimeWithin(int percent) {
    assertThat(nanos(sampled)).isCloseTo(nanos(detailed), withinPercentage(percent));
  }

  static ByteBuffer bytes(int... words) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * words.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(words);
    return bytes;
  }

  private static double nanos(List<LaunchReport> launches) {
    return launches.stream().mapToDouble(launch -> launch.nanos().orElseThrow()).sum();
  }

  private static Map<String, Number> exact(LaunchReport launch) {
    Map<String, Number> counts = new TreeMap<>(launch.metrics());
    counts.keySet().removeIf(name -> !EXACT.matcher(name).matches());
    counts.put("threadInstructions", launch.threadInstructions());
    return counts;
  }
}
