package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.cli.Invocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostThreadsTest {
  @TempDir private Path folder;

  /** Atomics whose order shows, a ticket between blocks, scattered stores, and shared tiles. */
  @ParameterizedTest
  @ValueSource(
      strings = {"atomics-one-address", "reduce-single-pass", "stride-scatter", "apps-block-scan"})
  void theirNumberChangesNeitherTheReportNorTheResults(String name) throws IOException {
    assertThat(outcome(name, 5)).isEqualTo(outcome(name, 1));
  }

  private List<Object> outcome(String name, int threads) throws IOException {
    Path workload = Invocation.ROOT.resolve("corpus/kernels/" + name + ".json");
    Path dump = folder.resolve("threads" + threads);
    Invocation run =
        Invocation.of("run", workload, "--threads", threads, "--json", "-", "--dump", dump);
    assertThat(run.status()).as(run.err()).isZero();
    List<Object> outcome =
        new ArrayList<>(List.of(run.out().substring(0, run.out().indexOf("\"host\""))));
    try (Stream<Path> files = Files.list(dump)) {
      for (Path file : files.sorted().toList()) {
        outcome.add(ByteBuffer.wrap(Files.readAllBytes(file)));
      }
    }
    return outcome;
  }
}
