package io.github.warpsim.cli.ascend;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.core.Dim3;
import io.github.warpsim.runtime.CacheStart;
import io.github.warpsim.runtime.DeviceModule;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * The kernels of examples/ascend/speed.asc come out in the order of Huawei's published times, and
 * within a factor of two of them. Long streams run a part of their data, and are scaled up.
 */
class PublishedTimesTest {
  private static final int MI = 1 << 20;

  /** The chip's own times for what we model as equal differ by up to this factor. */
  private static final double TIE = 1.03;

  private final Simulator chip = Simulator.builder("ascend").caches(CacheStart.COLD).build();
  private final DeviceModule module =
      chip.load(Invocation.ROOT.resolve("examples/ascend/speed.ptx"));
  private final Pointer in = chip.memory().malloc("in", 8L * MI);
  private final Pointer out = chip.memory().malloc("out", 8L * MI);
  private final List<Result> results = new ArrayList<>();

  private record Result(double published, double simulated) {}

  @AfterEach
  void close() {
    chip.close();
  }

  @Test
  void emptyKernels() {
    Map.of(1, 1.221, 32, 1.557, 64, 2.173, 128, 3.141, 1024, 16.422)
        .forEach((blocks, published) -> time(published, 1, "empty", blocks, 2048));
    assertAgreement();
  }

  @Test
  void copies() {
    time(6.262, 1, "copy", 64, 2048, out, in, MI);
    time(8.649, 1, "copy", 64, 1024, out, in, MI);
    assertAgreement();
  }

  @Test
  void transposes() {
    time(36.337, 1, "transpose_direct", 64, 2048, out, in);
    time(28.190, 1, "transpose_two_tiles", 512, 2048, out, in);
    time(27.113, 1, "transpose_two_tiles", 64, 2048, out, in);
    assertAgreement();
    time(23.912, 1, "transpose_tile", 64, 1024, out, in);
    time(15.152, 1, "transpose_padded", 64, 1024, out, in);
    time(12.074, 1, "transpose_double", 64, 1024, out, in);
    assertAgreement();
    assertThat(fixes("bank-conflict", "transpose_tile")).singleElement().asString().contains("34");
    assertThat(fixes("bank-conflict", "transpose_padded")).isEmpty();
  }

  @Test
  void halfPairs() {
    time(86.478, 16, "add_half", 64, 1024, out, in, in.plus(4L * MI), MI);
    time(45.371, 16, "add_half2", 64, 1024, out, in, in.plus(4L * MI), MI);
    assertAgreement();
    assertThat(fixes("vector-width", "add_half")).singleElement().asString().contains("half2");
    assertThat(fixes("vector-width", "add_half2")).isEmpty();
  }

  @Test
  void structs() {
    Map.of(
            "4_4", 27889, "4_2", 46657, "4_1", 81223, "8_8", 17417, "8_4", 21288, "16_16", 32984,
            "16_4", 38354, "32_32", 60901, "32_4", 77791)
        .forEach((shape, time) -> time(time, 1024, "structs_" + shape, 1, 2048, out, in, MI / 2));
    assertAgreement();
    assertThat(fixes("vector-width", "structs_16_16"))
        .singleElement()
        .asString()
        .contains("8-byte");
    assertThat(fixes("uncoalesced", "structs_16_16")).isEmpty();
  }

  @Test
  void gathers() {
    int count = 16 * 1024;
    Pointer index =
        chip.memory().upload("index", new SplittableRandom(1).ints(count, 0, 2 * MI).toArray());
    time(10.831, 1, "gather", 4, 2048, out, in, index, count);
    time(6.569, 1, "gather", 8, 2048, out, in, index, count);
    time(4.500, 1, "gather", 16, 1024, out, in, index, count);
    time(3.696, 1, "gather", 32, 512, out, in, index, count);
    time(4.133, 1, "gather", 64, 256, out, in, index, count);
    assertAgreement();
  }

  @Test
  void bankConflicts() {
    Map.of(0, 1078, 4, 1081, 8, 1107, 256, 3760, 512, 3760)
        .forEach(
            (stride, cycles) -> {
              module.kernel("bank_reads").launch(LaunchConfig.of(1, 32), in, out, stride / 4);
              results.add(new Result(cycles, chip.memory().downloadInts(in, 1)[0]));
            });
    assertAgreement();
  }

  @Test
  void atomics() {
    time(87.60, 1, "count_unused", 1, 1024, in, 1);
    time(159.88, 1, "count_unused", 1, 2048, in, 1);
    time(351.47, 1, "count_unused", 8, 1024, in, 1);
    time(421.59, 1, "count_used", 1, 2048, in, 1, out);
    assertThat(results).allSatisfy(PublishedTimesTest::assertClose);
    results.clear();
    time(111.30, 1, "count_used", 48, 256, in, 1024, out);
    time(2233.62, 1, "count_used", 48, 256, in, 32, out);
    assertAgreement();
  }

  @Test
  void tableLookUpsGiveThePublishedVectorCountsAndAdviceOnTheirPaths() {
    int count = 65536;
    float[] places = new float[count];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < count; i++) {
      places[i] = random.nextFloat();
    }
    Object[] arguments = {
      out, chip.memory().upload("places", places), chip.memory().malloc("table", 32768), count
    };
    LaunchConfig smallestCache = new LaunchConfig(Dim3.of(1), Dim3.of(1024), 216 * 1024);
    for (String kernel : List.of("look_up_plain", "look_up_hints")) {
      LaunchReport launch = module.kernel(kernel).launch(smallestCache, arguments);
      assertThat(launch.metric("DCache Read Vector")).isEqualTo(2048);
      assertThat(launch.metric("DCache Write Vector")).isEqualTo(6144);
    }
    module.kernel("look_up_uncached").launch(smallestCache, arguments);
    assertThat(fixes("cache-thrashing", "look_up_plain"))
        .singleElement()
        .asString()
        .contains("\"places\" with asc_ldcg", "\"out\" with asc_stcg");
    assertThat(fixes("cache-thrashing", "look_up_hints")).isEmpty();
    assertThat(fixes("uncached-reuse", "look_up_uncached")).hasSize(1);
  }

  /** Takes the published microseconds, and how many times as much data they were measured on. */
  private void time(
      double published, int scale, String kernel, int blocks, int threads, Object... arguments) {
    LaunchConfig config = LaunchConfig.of(blocks, threads);
    double start = scale == 1 ? 0 : module.kernel("empty").launch(config).nanos().orElseThrow();
    double nanos = module.kernel(kernel).launch(config, arguments).nanos().orElseThrow();
    results.add(new Result(published, (start + (nanos - start) * scale) / 1000));
  }

  private void assertAgreement() {
    for (Result result : results) {
      assertClose(result);
      assertThat(results)
          .filteredOn(other -> other.published() > TIE * result.published())
          .as("those that should be slower than %s", result)
          .allMatch(other -> other.simulated() > result.simulated());
    }
    results.clear();
  }

  private static void assertClose(Result result) {
    assertThat(result.simulated()).isBetween(result.published() / 2, result.published() * 2);
  }

  private List<String> fixes(String kind, String kernel) {
    return chip.report().findings().stream()
        .filter(
            finding -> finding.kind().equals(kind) && finding.kernel().equals(Optional.of(kernel)))
        .map(ReportedFinding::fix)
        .toList();
  }
}
