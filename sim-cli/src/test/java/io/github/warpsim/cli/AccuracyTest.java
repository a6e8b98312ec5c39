package io.github.warpsim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.warpsim.files.json.JsonFile;
import io.github.warpsim.files.json.JsonValue;
import io.github.warpsim.files.toolchain.Tool;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A few quick cases against the H100's recordings, each chosen for a different mechanism. The whole
 * corpus is scored by tools/accuracy.py.
 */
class AccuracyTest {
  private static final Path CORPUS = Invocation.ROOT.resolve("corpus");
  private static final int TOLERANCE_PERCENT = 15;
  private static final String TIME = "gpu__time_duration.sum";
  private static final String INSTRUCTIONS = "smsp__inst_executed.sum";
  private static final String LOCAL_LOADS = "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum";

  @ParameterizedTest(name = "{3}: {2}")
  @CsvSource({
    "launch, h100-launch, launch-copy-132x256, the start of a launch",
    "launch, h100-launch, launch-code-8k-132x128, cold code",
    "launch, h100-launch, launch-constant-1x1, cold constants",
    "launch, h100-launch, launch-store-alone, the gap between blocks",
    "issue, h100-issue, steady-exp-log-04, dependent latency",
    "issue, h100-issue, steady-network-32, the integer pipe",
    "issue, h100-issue, steady-outer-product-12, register operands",
    "issue, h100-issue, steady-root-divide-12, expansions with a slow path",
    "issue, h100-issue, steady-butterflies-32, shuffles",
    "clusters, h100-clusters, cluster-chase, distributed shared memory",
    "clusters, h100-clusters, cluster-barriers, the cluster barrier",
    "tma, h100-tma, tma-ring-serial, the latency of a tensor copy",
    "kernels, h100, reuse-chase-l2, the latency of L2",
    "kernels, h100, stream-copy-float-1mb, DRAM",
    "apps, h100-apps, learning-batch-statistics, loads that cannot overlap",
    "apps, h100-apps, stencil-align-sequences, barriers and divergence",
    "apps, h100-apps, recursion-place-queens, recursion"
  })
  void predictsWhatTheH100Did(String folder, String recording, String name, String mechanism) {
    assertClose(folder, recording, name, mechanism, TIME, INSTRUCTIONS);
  }

  @ParameterizedTest(name = "{3}: {2}")
  @CsvSource({
    "kernels, h100, occupancy-tail-132, register banks, " + TIME,
    "modern, h100-modern, bags-mean, an unrolled loop whose loads are grouped, " + TIME,
    "workloads, h100-workloads, spill-lorenz, spills, " + LOCAL_LOADS,
    "apps, h100-apps, calls-function-table, the registers that calls save, " + LOCAL_LOADS
  })
  void followsWhatPtxasMade(
      String folder, String recording, String name, String mechanism, String metric) {
    assumeTrue(Tool.find("ptxas").isPresent(), "needs ptxas");
    assertClose(folder, recording, name, mechanism, metric);
  }

  private static void assertClose(
      String folder, String recording, String name, String mechanism, String... metrics) {
    JsonValue recorded =
        JsonFile.read(CORPUS.resolve("recorded/" + recording + ".json"))
            .get("cases")
            .get(name)
            .get("metrics");
    Invocation run =
        Invocation.of(
            "run", CORPUS.resolve(folder + "/" + name + ".json"), "--no-check", "--json", "-");
    JsonValue predicted = run.json().get("launches").elements().get(0).get("metrics");
    for (String metric : metrics) {
      assertThat(predicted.get(metric).asDouble())
          .as("%s, for %s", metric, mechanism)
          .isCloseTo(recorded.get(metric).asDouble(), withinPercentage(TOLERANCE_PERCENT));
    }
  }
}
