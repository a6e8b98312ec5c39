package io.github.warpsim.ptx;

import static io.github.warpsim.ptx.Snippets.module;
import static io.github.warpsim.ptx.Snippets.sourceLines;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceLineTest {
  @ParameterizedTest
  @CsvSource({
    "/usr/local/cuda-13.0/bin/../targets/x86_64-linux/include/sm_30_intrinsics.hpp, /src/a.cu:11",
    "/opt/cuda/include/cuda_fp16.hpp, /src/a.cu:11",
    "/usr/lib/llvm-14/lib/clang/14/include/__clang_cuda_math.h, /src/a.cu:11",
    "C:\\\\Toolkit\\\\CUDA\\\\v12.4\\\\include\\\\mma.hpp, /src/a.cu:11",
    "sm_30_intrinsics.hpp, /src/a.cu:11",
    "/src/include/mine.cuh, /src/include/mine.cuh:449",
    "/src/caf\\303\\251.cuh, /src/café.cuh:449"
  })
  void inlinedCodeBelongsToTheInnermostLineOfTheUsers(String header, String expected) {
    Program program =
        module(
            """
            .entry k() {
              .loc 1 81 5
              .loc 1 11 5, function_name $L__info_string0, inlined_at 1 81 5
              membar.gl;
              .loc 2 449 9, function_name $L__info_string1+4, inlined_at 1 11 5
              ret;
            }
            .file 1 "/src/a.cu", 0, 0
            .file 2 "%s"
            """
                .formatted(header));
    assertThat(sourceLines(program)).containsExactly("/src/a.cu:11", expected);
  }

  @Test
  void tritonListsTheCallersInAComment() {
    Program program =
        module(
            """
            .file 1 "/src/k.py"
            .file 2 "/env/site-packages/triton/language/standard.py"
            .entry k() {
              .loc 1 57 16 // k.py:57:16
              membar.gl;
              .loc 2 170 27 // standard.py:170:27 @[ standard.py:191:40 @[ k.py:58:29 ] ]
              ret;
            }""");
    assertThat(sourceLines(program)).containsExactly("/src/k.py:57", "/src/k.py:58");
  }

  @Test
  void codeWithoutALineStaysWithItsNeighbour() {
    Program program =
        module(".file 1 \"a.cu\" .entry k() { membar.gl; .loc 1 7 1 membar.gl; .loc 1 0 1 ret; }");
    assertThat(sourceLines(program)).containsExactly("a.cu:7", "a.cu:7", "a.cu:7");
  }

  @Test
  void aLibrarysOwnKernelKeepsItsLines() {
    Program program =
        module(
            ".file 1 \"/usr/include/cub/scan.cuh\" .entry k() { .loc 1 7 1 membar.gl; .loc 1 9 1 ret; }");
    assertThat(sourceLines(program))
        .containsExactly("/usr/include/cub/scan.cuh:7", "/usr/include/cub/scan.cuh:9");
  }
}
