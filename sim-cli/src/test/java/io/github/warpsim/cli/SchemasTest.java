package io.github.warpsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemasTest {
  @ParameterizedTest
  @CsvSource({
    "workload,     examples,       \"launches\"",
    "workload,     corpus/kernels, \"launches\"",
    "valley,       examples/valley, \"version\"",
    "architecture, sim-plugins,    \"parameters\"",
  })
  void theProjectsOwnFilesAreValid(String format, String folder, String tellingKey)
      throws IOException {
    List<Path> checked = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Invocation.ROOT.resolve(folder))) {
      for (Path file :
          files
              .filter(f -> f.toString().endsWith(".json") && !f.toString().contains("/target/"))
              .toList()) {
        if (Files.readString(file).contains(tellingKey)) {
          Schemas.assertValid(format, file);
          checked.add(file);
        }
      }
    }
    assertThat(checked).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "workload     | {\"version\": 1, \"source\": \"a.ptx\", \"launches\": [{\"kernel\": \"k\", \"grid\": 0, \"block\": 1}]}",
        "architecture | {\"version\": 1, \"extends\": \"h100\", \"parameter\": {}}",
        "report       | {\"version\": 1, \"arch\": \"h100\"}",
      })
  void aWrongFileIsNot(String format, String text, @TempDir Path folder) throws IOException {
    assertThat(Schemas.violations(format, Files.writeString(folder.resolve("a.json"), text)))
        .isNotEmpty();
  }
}
