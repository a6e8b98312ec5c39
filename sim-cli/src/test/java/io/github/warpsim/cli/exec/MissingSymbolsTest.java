package io.github.warpsim.cli.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.files.toolchain.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that need a function or a library which is not simulated. */
final class MissingSymbolsTest {
  @TempDir Path folder;

  @BeforeAll
  static void requireCompiler() {
    assumeTrue(Tool.find("cc").isPresent(), "needs a C compiler");
  }

  @ParameterizedTest
  @CsvSource({
    "libcuda.so.1,    cuGLInit,             it calls cuGLInit",
    "libcuda.so.1,    cuFromALaterRelease,  it needs cuFromALaterRelease",
    "libcudart.so.13, cudaFromALaterRelease, it needs cudaFromALaterRelease",
    "libcudart.so.13, __cudaGetProcAddress, it calls __cudaGetProcAddress",
    "libcudart.so.11.0, cudaMalloc,         built with CUDA 11",
    "libcublas.so.12, cublasZgemm_v2,       it calls cublasZgemm",
    "libcublas.so.13, cublasSgemm,          include cublas_v2.h",
    "libabsent.so.1,  absent,               it needs libabsent.so.1"
  })
  void areRefusedByNameAloneAndUnderAShell(String library, String function, String message)
      throws IOException {
    Path binary = linked(library, function, "return " + function + "();");
    for (List<?> command : List.of(List.of(binary), List.of("--", "sh", "-c", binary + "; exit"))) {
      Invocation run = Invocation.of("exec", command);
      assertThat(run.err()).contains(message).doesNotContain("static");
      assertThat(run.status()).isEqualTo(2);
    }
  }

  @Test
  void aLibraryThatIsNeitherSimulatedNorInstalledIsRefusedOnlyWhenItIsCalled() throws IOException {
    Path binary = linked("libcufft.so.99", "cufftPlan1d", "return count > 1 ? cufftPlan1d() : 7;");
    assertThat(Invocation.of("exec", binary).status()).isEqualTo(7);
    Invocation called = Invocation.of("exec", binary, "--", "call");
    assertThat(called.err()).contains("it calls cufftPlan1d", "needs a GPU");
    assertThat(called.status()).isEqualTo(2);
  }

  @Test
  void aLibraryIsMissedThroughScriptsToo() throws IOException {
    Path binary = linked("libabsent.so.1", "absent", "return absent();");
    Path inner = Files.writeString(folder.resolve("inner.sh"), binary + " 3\n");
    Path outer = Files.writeString(folder.resolve("outer.sh"), "sh " + inner + "\n");
    Invocation named = Invocation.of("exec", "--", "sh", outer);
    assertThat(named.err()).contains("it needs libabsent.so.1");
    assertThat(named.status()).isEqualTo(2);

    Files.writeString(inner, "cd " + folder + "; name=main; ./$name\n");
    Invocation computed = Invocation.of("exec", "--", "sh", outer);
    assertThat(computed.err()).contains("give that binary to warpsim exec");
    assertThat(computed.status()).isEqualTo(127);
  }

  @Test
  void aFunctionOfTheDriverIsRefusedOnlyWhenItIsCalled() throws IOException {
    Invocation run =
        Invocation.of(
            "exec", linked("libcuda.so.1", "cuGLInit", "return count > 1 ? cuGLInit() : 7;"));
    assertThat(run.err()).doesNotContain("static", "driver");
    assertThat(run.status()).isEqualTo(7);
  }

  @Test
  void aFunctionThatIsLookedUpInTheDriverIsRefusedByName() throws IOException {
    String call =
        "return ((int (*)(int))dlsym(dlopen(\"libcuda.so\", RTLD_NOW), \"cuGLInit\"))(0);";
    Invocation run = Invocation.of("exec", linked("libcuda.so.1", "unused", call));
    assertThat(run.err()).contains("it calls cuGLInit", "graphics").doesNotContain("static");
    assertThat(run.status()).isEqualTo(2);
  }

  /** Links a program with a library of one function, which is on no search path when it runs. */
  private Path linked(String library, String function, String body) throws IOException {
    Tool cc = Tool.find("cc").orElseThrow();
    Path stub =
        Files.writeString(folder.resolve("stub.c"), "int " + function + "(void) { return 0; }");
    Binaries.run(
        cc, stub, "-shared", "-fPIC", "-Wl,-soname," + library, "-o", folder.resolve("stub.so"));
    String source = "#include <dlfcn.h>\nint %s(void);\nint main(int count, char** words) { %s }";
    Path main = Files.writeString(folder.resolve("main.c"), source.formatted(function, body));
    Binaries.run(
        cc, main, folder.resolve("stub.so"), "-ldl", "-Wl,-z,now", "-o", folder.resolve("main"));
    return folder.resolve("main");
  }
}
