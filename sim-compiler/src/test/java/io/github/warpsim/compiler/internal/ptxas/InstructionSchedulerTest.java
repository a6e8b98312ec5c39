package io.github.warpsim.compiler.internal.ptxas;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.internal.machine.MachineCode;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstructionSchedulerTest {
  private static final String SUM = "ld.global.f32 r#, [g+#00]; add.f32 u, u, r#;";
  private static final String COUNTED =
      "mov.u32 u, 0; mov.u32 i, 0; mov.u64 l0, g; L: %s add.s64 l0, l0, 4096; add.s32 i, i, %s; setp.lt.s32 p, i, n; @p bra L;";

  private static String shape(String body, int registers) {
    Snippet snippet = new Snippet(body);
    return snippet.shape(Snippet.all(snippet.code(new RegisterBudget(registers))));
  }

  @Test
  void loadsRiseAboveTheirUses() {
    assertThat(shape("mov.u32 u, t;" + Snippet.times(4, SUM), 32)).isEqualTo("LLLLffffS");
  }

  @Test
  void registersLimitTheLoadsInFlight() {
    String body = "mov.u32 u, t;" + Snippet.times(40, SUM);
    assertThat(shape(body, 64).indexOf('f')).isEqualTo(40);
    assertThat(shape(body, 24).indexOf('f')).isBetween(16, 21);
  }

  @ParameterizedTest
  @CsvSource({
    "st.global.f32 [l0], ld.global.f32, LfSLS",
    "st.global.f32 [l0], ld.global.nc.f32, LLfSS",
    "st.global.f32 [g+64], ld.global.f32, LLfSS",
    "st.shared.f32 [t], ld.global.f32, LLSfS"
  })
  void aLoadPassesAStoreOnlyIfItCannotAlias(String store, String load, String expected) {
    String body =
        "mov.b64 l0, {t, n}; ld.global.f32 f0, [g+4]; mul.f32 f1, f0, f0;"
            + store
            + ", f1;"
            + load
            + " u, [g+8];";
    assertThat(shape(body, 32)).isEqualTo(expected);
  }

  @Test
  void nothingCrossesTheBranchInsideADivision() {
    String body =
        "ld.global.f32 f0, [g+4]; div.rn.f32 f1, f0, t; ld.global.f32 f2, [g+8]; add.f32 u, f1, f2;";
    assertThat(shape(body, 32)).endsWith("fLfS");
  }

  @Test
  void guardedCopiesHaveAllTheirLoadsInFlightTogether() {
    String copy =
        "setp.gt.s32 p, t, #; @p bra L#; ld.global.f32 r#, [g+#00]; st.shared.f32 [t+#00], r#; L#:";
    assertThat(shape(Snippet.times(3, copy), 32)).isEqualTo("LLLSSSS");
  }

  @Test
  void aShortCountedLoopIsUnrolledFourTimes() {
    Snippet snippet =
        new Snippet(COUNTED.formatted(Snippet.times(2, SUM.replace("[g", "[l0")), "1"));
    List<MachineCode.Pass> passes = snippet.code().unrolled().get(1);
    assertThat(passes)
        .extracting(pass -> snippet.shape(pass.blocks().get(0)))
        .containsExactly("", "", "", "LLLLLLLLffffffff");
    assertThat(passes)
        .extracting(pass -> snippet.shape(pass.onLeaving()))
        .containsExactly("LLff", "LLLLffff", "LLLLffffLLff", "");
    assertThat(passes)
        .extracting(pass -> Snippet.count(pass.blocks().get(0), OpClass.BRANCH))
        .containsExactly(0L, 0L, 0L, 1L);
  }

  @Test
  void soIsOneWhoseOnlyBranchBecameAGuard() {
    String body = "ld.global.f32 f0, [l0]; setp.gt.f32 q, f0, u; @q bra M; mul.f32 u, u, f0; M:";
    List<MachineCode.Pass> passes =
        new Snippet(COUNTED.formatted(body, "1")).code().unrolled().get(1);
    assertThat(passes).hasSize(4).allMatch(pass -> pass.blocks().size() == 3);
  }

  @Test
  void aLoadThatIsNotNeededForLongStartsLate() {
    String body =
        "ld.global.f32 u, [g+4];"
            + Snippet.times(120, "mul.rn.f32 u, u, u;")
            + "ld.global.f32 f0, [g+8]; add.f32 u, u, f0;";
    assertThat(shape(body, 32)).startsWith("Lff");
  }

  @Test
  void otherLoopsAreNot() {
    String sum = SUM.replace("[g", "[l0");
    assertThat(new Snippet(COUNTED.formatted(Snippet.times(16, sum), "1")).code().unrolled())
        .isEmpty();
    assertThat(new Snippet(COUNTED.formatted(Snippet.times(2, sum), "t")).code().unrolled())
        .isEmpty();
    assertThat(
            new Snippet(COUNTED.formatted(".pragma \"nounroll\";" + Snippet.times(2, sum), "1"))
                .code()
                .unrolled())
        .isEmpty();
  }
}
