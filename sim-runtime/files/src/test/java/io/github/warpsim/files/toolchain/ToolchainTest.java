package io.github.warpsim.files.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.warpsim.core.spi.SourceDialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolchainTest {
  private static final List<String> FLAGS = List.of("-ptx", "-lineinfo", "-DSCALE=1000");

  private final Path folder;
  private final CompileCache cache;

  ToolchainTest(@TempDir Path temporary) throws IOException {
    folder = Files.createDirectory(temporary.resolve("my kernels"));
    cache = new CompileCache(temporary.resolve("cache"));
  }

  @Test
  void aResultIsKeptUntilWhatItWasMadeOfChanges() throws IOException {
    Nvcc nvcc = new Nvcc(counting(installed("nvcc")), cache);
    Path real = Files.createDirectories(folder.resolve("real/sub")).getParent();
    Path link = Files.createSymbolicLink(folder.resolve("link"), real.resolve("sub"));
    Files.writeString(folder.resolve("k.cu"), "#error the parent of a link is that of its target");
    Files.writeString(
        real.resolve("k.cu"),
        "#include \"value.h\"\n__global__ void k(int* p) { *p = VALUE * SCALE; }\n");
    Files.writeString(folder.resolve("value.h"), "#define VALUE 7\n");
    Path options = Files.writeString(cache.folder().resolveSibling("options"), "-DSCALE=1000");
    List<String> flags = List.of("-ptx", "-I" + folder, "--options-file=" + options);
    Path source = link.resolve("../k.cu");

    assertThat(text(nvcc.compile(source, flags, null))).contains("7000");
    String runs = Files.readString(folder.resolve("runs"));
    assertThat(text(nvcc.compile(source, flags, null))).contains("7000");
    assertThat(folder.resolve("runs")).hasContent(runs);

    Files.writeString(real.resolve("value.h"), "#define VALUE 8\n");
    assertThat(text(nvcc.compile(source, flags, null))).contains("8000");
    Files.writeString(options, "-DSCALE=1001");
    assertThat(text(nvcc.compile(source, flags, null))).contains("8008");
  }

  @Test
  void aDialectRewritesHeadersAndErrorsPointAtTheOriginals() throws IOException {
    SourceDialect dialect =
        new SourceDialect() {
          @Override
          public String extension() {
            return "toy";
          }

          @Override
          public List<String> compilerFlags() {
            return List.of("-include", "toy/prelude.h");
          }

          @Override
          public Map<String, String> headers() {
            return Map.of("toy/prelude.h", "#define KERNEL __global__\n");
          }

          @Override
          public String rewrite(String file, String text) {
            return text.replace("whole", "int");
          }
        };
    Files.writeString(folder.resolve("types.h"), "typedef whole number;\n");
    Path source =
        Files.writeString(
            folder.resolve("k.toy"),
            "#include \"types.h\"\nKERNEL void k(number* p) { *p = missing; }\n");

    Nvcc nvcc = new Nvcc(installed("nvcc"), cache);
    assertThatThrownBy(() -> nvcc.compile(source, FLAGS, dialect))
        .hasMessageContainingAll(source + "(2)", "\"missing\"", "1 error");
  }

  @Test
  void aPathThatNvccsShellWouldExpandIsRefused() {
    Nvcc nvcc = new Nvcc(new Tool(folder.resolve("never-run")), cache);
    assertThatThrownBy(() -> nvcc.compile(folder.resolve("a$b.cu"), FLAGS, null))
        .hasMessageContaining("rename it");
    assertThatThrownBy(() -> nvcc.compile(folder.resolve("k.cu"), List.of("-Ia$b"), null))
        .hasMessageContaining("rename it");
  }

  @Test
  void ptxasGivesRegistersOrNothing() throws IOException {
    PtxasTool ptxas = new PtxasTool(installed("ptxas"), cache);
    String ptx =
        Files.readString(Path.of(System.getProperty("warpsim.root"), "examples/transpose.ptx"));
    assertThat(ptxas.usage(ptx, List.of("-arch=sm_90")).values())
        .hasSize(3)
        .allMatch(usage -> usage.registers() >= 8);
    assertThat(ptxas.usage("not PTX", List.of())).isEmpty();
  }

  @Test
  void targetsFollowTheChipWhereCompilersCan() {
    assertThat(Targets.nvccFlags(List.of(), true, Optional.of(20)))
        .containsExactly("-lineinfo", "-gencode=arch=compute_75,code=compute_75");
    assertThat(Targets.nvccFlags(List.of("-arch", "native"), true, Optional.of(90)))
        .containsExactly("-lineinfo", "-gencode=arch=compute_90a,code=compute_90a");
    assertThat(Targets.nvccFlags(List.of("-G", "-arch=sm_80"), true, Optional.of(90)))
        .containsExactly("-G", "-arch=sm_80");
    assertThat(Targets.ptxasTarget("sm_52", 90)).isEqualTo("-arch=sm_90");
    assertThat(Targets.ptxasTarget("sm_90a", 80)).isEqualTo("-arch=sm_90a");
  }

  private static Tool installed(String name) {
    Optional<Tool> tool = Tool.find(name);
    assumeTrue(tool.isPresent(), "needs " + name);
    return tool.orElseThrow();
  }

  /** Wraps a program in a script that leaves a mark for each run. */
  private Tool counting(Tool tool) throws IOException {
    String script =
        "#!/bin/sh\nprintf x >> '%s'\nexec '%s' \"$@\"\n"
            .formatted(folder.resolve("runs"), tool.executable());
    Path file = Files.writeString(folder.resolve("counting"), script);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return new Tool(file);
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }
}
