package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * An access that goes by its index, or by a linear form, must do what one that goes by its lanes'
 * addresses does.
 */
class IndexingTest {
  private static final int THREADS = 96;
  private static final int WORDS = 1024;

  /** The pointers are shifted so that the first thread's element is the middle of each array. */
  private static final String COPY =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry copy(.param .u64 from, .param .u64 to, .param .u32 first, .param .u32 step) {
        .reg .b32 %%i, %%j, %%t, %%first, %%step, %%v;
        .reg .b64 %%from, %%to, %%bytes, %%a, %%b;
        .reg .pred %%p;
        ld.param.u64 %%from, [from];
        ld.param.u64 %%to, [to];
        ld.param.u32 %%first, [first];
        ld.param.u32 %%step, [step];
        %2$s
        mov.u32 %%t, %%tid.x;
        mad.lo.u32 %%i, %%t, %%step, %%first;
        mul.wide.%1$s %%bytes, %%i, 4;
        add.s64 %%a, %%from, %%bytes;
        add.s64 %%b, %%bytes, %%to;
        ld.global.u32 %%v, [%%a+4];
        st.global.u32 [%%b], %%v;
        setp.lt.u32 %%p, %%t, 40;
        @%%p st.global.u32 [%%b+2048], %%t;
        add.u32 %3$s, %%i, 7;
        st.global.u32 [%%a+2048], %3$s;
        ret;
      }
      """;

  /** A pointer that is set twice is not known to be the same in every lane. */
  private static final String PLAIN = "add.s64 %from, %from, 0; add.s64 %to, %to, 0;";

  @ParameterizedTest
  @CsvSource({
    "s32, 0, 1",
    "s32, -50, 1",
    "s32, 100, -3",
    "s32, 5, 0",
    "u32, 0, 2",
    "u32, -200, 1",
    // The third warp has the same differences as the second, but its indices wrap round.
    "u32, -80, 1",
    "s32, 2147483568, 1"
  })
  void resultsCountersAndFaultsAreThoseOfPlainAddresses(String type, int first, int step) {
    List<Object> plain = outcome(type, PLAIN, "%i", first, step);
    assertThat(outcome(type, "", "%i", first, step)).isEqualTo(plain);
    // An index that is set only once has a linear form.
    assertThat(outcome(type, "", "%j", first, step)).isEqualTo(plain);
  }

  private static List<Object> outcome(
      String type, String start, String later, int first, int step) {
    try (Simulator gpu = Simulator.builder("h100").build()) {
      Pointer from = gpu.memory().upload("from", IntStream.range(0, 2 * WORDS).toArray());
      Pointer to = gpu.memory().upload("to", new int[2 * WORDS]);
      long shift = 4 * (WORDS - (type.equals("s32") ? first : Integer.toUnsignedLong(first)));
      Kernel kernel = gpu.loadPtx(COPY.formatted(type, start, later), "copy.ptx").kernel("copy");
      kernel.setRegisters(32);
      LaunchReport report =
          kernel.launch(LaunchConfig.of(1, THREADS), from.plus(shift), to.plus(shift), first, step);
      if (!report.completed()) {
        return List.of(gpu.report().findings().get(0).kind());
      }
      return List.of(
          report.metrics().get("l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"),
          Arrays.toString(gpu.memory().downloadInts(from, 2 * WORDS)),
          Arrays.toString(gpu.memory().downloadInts(to, 2 * WORDS)));
    }
  }
}
