package io.github.warpsim.compiler.internal.ptxas;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.internal.machine.MachineOp;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.ptx.internal.ModuleCalls;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The estimate of registers, spills, and the registers that calls save. */
class RegistersTest {
  /** Forty values that stay live round a loop. */
  private static final String CROWDED =
      Snippet.times(40, "xor.b32 r#, t, 1#;")
          + "mov.u32 u, t; L:"
          + Snippet.times(40, "mad.lo.s32 r#, r#, u, n; xor.b32 u, u, r#;")
          + "setp.ne.s32 p, u, n; @p bra L;";

  private static final String FUNCTION =
      """
      .func (.param .b32 result) f(.param .b32 argument) {
        .reg .b32 a, b, c;
        ld.param.b32 a, [argument];
        { .param .b32 in; .param .b32 out; st.param.b32 [in], a; call.uni (out), %s, (in); ld.param.b32 b, [out]; }
        add.s32 c, a, b;
        st.param.b32 [result], c;
        ret;
      }
      """;

  @Test
  void theEstimateCoversWhatIsLiveAndKeepsToTheLimit() {
    Snippet free = new Snippet(CROWDED);
    Snippet bounded = new Snippet("", ".maxntid 1024 .minnctapersm 2", CROWDED);
    assertThat(PtxasModel.estimateRegisters(free.kernel)).isBetween(44, 56);
    assertThat(PtxasModel.estimateRegisters(bounded.kernel)).isEqualTo(32);
  }

  @ParameterizedTest
  @CsvSource({".maxnreg 0", ".maxntid 1024 .minnctapersm 32"})
  void noDirectiveLeavesAKernelWithoutRegisters(String directives) {
    assertThat(PtxasModel.estimateRegisters(new Snippet("", directives, CROWDED).kernel))
        .isEqualTo(16);
  }

  @Test
  void nothingSpillsUnlessSomethingLimitsTheRegisters() {
    List<MachineOp> ops = Snippet.all(new Snippet(CROWDED).code(new RegisterBudget(40)));
    assertThat(Snippet.count(ops, OpClass.SPILL_STORE)).isZero();
  }

  @Test
  void whatDoesNotFitIsLoadedAndStoredInTheLoop() {
    List<MachineOp> loop =
        new Snippet("", ".maxnreg 32", CROWDED).code(new RegisterBudget(32)).blocks().get(1);
    assertThat(Snippet.count(loop, OpClass.SPILL_STORE)).isBetween(12L, 24L);
    assertThat(Snippet.count(loop, OpClass.SPILL_LOAD)).isGreaterThanOrEqualTo(12);
  }

  @ParameterizedTest
  @CsvSource({"f, 3", "other, 0"})
  void onlyARecursiveFunctionSavesItsReturnAddressAndWhatItKeeps(String callee, int saved) {
    Program program =
        new Snippet(
                ".extern .func (.param .b32 r) other(.param .b32 a);" + FUNCTION.formatted(callee),
                "",
                "")
            .program;
    Function function = program.functions().get("f");
    List<MachineOp> ops =
        Snippet.all(
            PtxasModel.assemble(
                new ModuleCalls(program),
                function,
                Snippet.flow(function),
                new RegisterBudget(32)));
    assertThat(Snippet.count(ops, OpClass.SPILL_STORE)).isEqualTo(saved);
    assertThat(Snippet.count(ops, OpClass.SPILL_LOAD)).isEqualTo(saved);
  }
}
