package io.github.warpsim.cli.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.runtime.json.JsonFile;
import io.github.warpsim.runtime.json.JsonValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Textures and local memory against what an H100 did. */
class RecordedSpacesTest {
  private static final Path CORPUS = Invocation.ROOT.resolve("corpus");
  private static final JsonValue CASES =
      JsonFile.read(CORPUS.resolve("recorded/h100.json")).get("cases");

  @ParameterizedTest
  @ValueSource(strings = {"texture-fetch-1d", "texture-2d-point-clamp", "texture-2d-linear-border"})
  void texturesGiveTheRecordedValuesAndSectors(String name, @TempDir Path dump) throws IOException {
    JsonValue metrics = run(name, "--dump", dump);
    String sectors = "l1tex__t_sectors_pipe_tex_mem_texture.sum";
    assertThat(metrics.get(sectors).asDouble())
        .isCloseTo(recorded(name, sectors), withinPercentage(1));

    JsonValue output = CASES.get(name).get("outputs").get("out");
    List<JsonValue> samples = output.get("samples").elements();
    byte[] file = Files.readAllBytes(dump.resolve("out.npy"));
    int count = 1 << 22;
    FloatBuffer values =
        ByteBuffer.wrap(file)
            .position(file.length - 4 * count)
            .order(ByteOrder.LITTLE_ENDIAN)
            .asFloatBuffer();
    double norm =
        Math.sqrt(IntStream.range(0, count).mapToDouble(i -> values.get(i) * values.get(i)).sum());
    assertThat(norm).isCloseTo(output.get("norm").asDouble(), withinPercentage(0.01));
    // The recording's samples are at the places that tools/workload.py draws from this seed.
    SplittableRandom places = new SplittableRandom(7);
    for (JsonValue sample : samples) {
      assertThat(values.get((int) places.nextLong() & count - 1))
          .isCloseTo((float) sample.asDouble(), within(1e-5f));
    }
  }

  @ParameterizedTest
  @CsvSource({"local-indexed-array, 1", "local-spill, 2"})
  void localSectorsAreWithinAFactorOfTheRecording(String name, double factor) {
    JsonValue metrics = run(name);
    for (String operation : List.of("ld", "st")) {
      String sectors = "l1tex__t_sectors_pipe_lsu_mem_local_op_" + operation + ".sum";
      assertThat(metrics.get(sectors).asDouble() / recorded(name, sectors))
          .isBetween(1 / factor, factor);
    }
  }

  private static double recorded(String name, String metric) {
    return CASES.get(name).get("metrics").get(metric).asDouble();
  }

  private static JsonValue run(String name, Object... options) {
    Stream<Object> command =
        Stream.of("run", CORPUS.resolve("kernels/" + name + ".json"), "--json", "-");
    return Invocation.of(Stream.concat(command, Stream.of(options)).toArray())
        .json()
        .get("launches")
        .elements()
        .get(0)
        .get("metrics");
  }
}
