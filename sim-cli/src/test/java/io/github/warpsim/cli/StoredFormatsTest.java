package io.github.warpsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.files.json.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of version 1, as users keep them. Every release must read them, so never edit these. */
class StoredFormatsTest {
  private static final Path STORED = Invocation.ROOT.resolve("sim-cli/src/test/resources/version1");
  private static final Path LAST_BLOCK = Invocation.ROOT.resolve("examples/check/last_block.json");

  @TempDir Path folder;

  @Test
  void aWorkloadGivesItsExpectedOutputs() {
    JsonValue report = Invocation.of("run", STORED.resolve("workload.json"), "--json", "-").json();
    assertThat(report.get("launches").elements()).hasSize(4);
    assertThat(report.get("findings").elements()).isEmpty();
  }

  @Test
  void anArchitectureChangesItsBase() {
    assertThat(Invocation.of("arch", "show", STORED.resolve("architecture.json")).out())
        .startsWith("half: ")
        .containsPattern("l2.size +25MiB +a guess")
        .containsPattern("sm.count +114 +the PCIe card");
  }

  @Test
  void queuesGivenInCyclesAreReadInRequests() {
    assertThat(Invocation.of("arch", "show", STORED.resolve("queues.json")).out())
        .containsPattern("l1.queueRequests +128 ")
        .containsPattern("sm.storeQueueRequests +4 ");
  }

  @Test
  void suppressionsAcceptTheirFinding() {
    Invocation run =
        Invocation.of(
            "run", LAST_BLOCK, "--check", "--suppress", STORED.resolve("suppressions.json"));
    assertThat(run.out()).contains("1 finding suppressed");
    assertThat(run.status()).isZero();
  }

  @Test
  void aModelHasItsPeak() {
    JsonValue answer = Invocation.of("valley", STORED.resolve("valley.json"), "--json", "-").json();
    assertThat(answer.get("peak").get("threads").asLong()).isEqualTo(1344);
  }

  @Test
  void aReportIsABaseline() {
    Path today = folder.resolve("today.json");
    Invocation.of("run", LAST_BLOCK, "--check", "--json", today);
    Invocation run =
        Invocation.of(
            "compare",
            STORED.resolve("sweep/point-000000.json"),
            today,
            "--fail-if",
            "new-findings=error",
            "--fail-if",
            "time > +100%");
    assertThat(run.status()).as(run.err()).isZero();
  }

  @Test
  void aFinishedSweepOpensWithItsOwnResults() throws IOException {
    Path stored = copyOfStoredSweep();
    Invocation run = storedSweep("4MiB");

    assertThat(run.out()).as(run.err()).contains("4 points: 2 ok, 2 failed", "block=32 (3.37 us)");
    assertThat(run.err()).contains("another build of warpsim finished", "nothing was run");
    for (String name : List.of("sweep.json", "results.csv", "point-000001.failed")) {
      assertThat(folder.resolve(name)).hasSameBinaryContentAs(stored.resolve(name));
    }
    assertThat(storedSweep("8MiB").err()).contains("other inputs (changed: --arch or --set)");
  }

  @Test
  void anUnfinishedSweepIsLeftWhole() throws IOException {
    Path stored = copyOfStoredSweep();
    Files.delete(folder.resolve("point-000002.json"));
    Invocation run = storedSweep("4MiB");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("3 of its 4 points from another build", "finish it with");
    assertThat(folder.resolve("point-000002.json")).doesNotExist();
    assertThat(folder.resolve("results.csv")).hasSameBinaryContentAs(stored.resolve("results.csv"));
  }

  @ParameterizedTest
  @CsvSource({
    "workload, workload.json",
    "architecture, architecture.json",
    "suppressions, suppressions.json",
    "valley, valley.json",
    "sweep-folder, sweep/sweep.json",
    "report, sweep/point-000000.json"
  })
  void theSchemasStillAllowThem(String format, String file) throws IOException {
    Schemas.assertValid(format, STORED.resolve(file));
  }

  @Test
  void aNewerVersionIsRefusedWhateverElseItHolds() throws IOException {
    Path newer =
        Files.writeString(folder.resolve("sweep.json"), "{\"novelty\": 1, \"version\": 2}");
    assertThat(
            List.of(
                Invocation.of("run", newer),
                Invocation.of("run", LAST_BLOCK, "--arch", newer),
                Invocation.of("run", LAST_BLOCK, "--suppress", newer),
                Invocation.of("valley", newer),
                Invocation.of("compare", newer, newer),
                sweep()))
        .containsOnly(
            new Invocation(
                2,
                "",
                "warpsim: %s:1: version 2 needs a newer warpsim; this one reads version 1%n"
                    .formatted(newer)));
  }

  private Path copyOfStoredSweep() throws IOException {
    Path stored = STORED.resolve("finished-sweep");
    try (Stream<Path> files = Files.list(stored)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    return stored;
  }

  private Invocation storedSweep(String size) {
    String options = "--vary arch=v100,h100 --vary block=32,4096 --set l2.size=" + size;
    return Invocation.of(
        "sweep", folder.resolve("last_block.json"), List.of(options.split(" ")), "--out", folder);
  }

  private Invocation sweep() {
    return Invocation.of("sweep", LAST_BLOCK, "--vary", "arch=v100", "--out", folder);
  }
}
