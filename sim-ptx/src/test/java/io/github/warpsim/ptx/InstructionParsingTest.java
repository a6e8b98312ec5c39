package io.github.warpsim.ptx;

import static io.github.warpsim.ptx.Snippets.instruction;
import static io.github.warpsim.ptx.Snippets.kernel;
import static io.github.warpsim.ptx.Snippets.module;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstructionParsingTest {
  @Test
  void keepsGuardModifiersAndOperands() {
    Instruction load = instruction("@!%p1 ld.global.L2::128B.v2.f32 {%r1, _}, [%rd2+-8];");
    assertThat(load.guard())
        .isEqualTo(new Instruction.Guard(new Operand.Register(0, "%p1", Type.PRED), true));
    assertThat(load.modifiers()).containsExactly("global", "L2::128B", "v2", "f32");
    assertThat(load.operands())
        .containsExactly(
            new Operand.Vector(
                List.of(new Operand.Register(1, "%r1", Type.B32), new Operand.Sink())),
            new Operand.Address(new Operand.Register(2, "%rd2", Type.B64), -8));
  }

  @Test
  void modifiersMayStartWithADigit() {
    Instruction fetch = instruction("tex.2d.v4.f32.f32 {%r1,%r2,%r3,%r4}|%p1, [%rd1, {%r5, %r6}];");
    assertThat(fetch.mnemonic()).isEqualTo("tex.2d.v4.f32.f32");
    assertThat(fetch.operand(0)).isInstanceOf(Operand.Pair.class);
    assertThat(fetch.operand(1)).isInstanceOf(Operand.Coordinates.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1 + 2 * 3; 7",
        "(1 + 2) * 3; 9",
        "10 - 3 - 2; 5",
        "0x1e+1; 31",
        "017; 15",
        "0b101; 5",
        "1 << 4 | 1; 17",
        "-8 >> 1; -4",
        "(.u64) -8 >> 60; 15",
        "-1 < 0; 1",
        "-1 < 0U; 0",
        "7 % 4; 3",
        "!5; 0",
        "~0; -1",
        "0 ? 1 : 2; 2",
        "WARP_SZ - 1; 31",
        "0xFFFFFFFFFFFFFFFF; -1",
        "0f3F800000; 1065353216",
        "-0f00000000; 2147483648",
        "1.5 > .5; 1",
        "25e-2 * 4 == 1.0; 1"
      })
  void foldsConstants(String expression, long bits) {
    Operand value = instruction("mov.b64 %rd1, " + expression + ";").operand(1);
    assertThat(((Operand.Immediate) value).bits()).isEqualTo(bits);
  }

  @Test
  void namesSpecialRegisters() {
    assertThat(instruction("mov.u32 %r1, %tid.y;").operand(1))
        .isEqualTo(new Operand.Special("tid.y"));
    assertThat(instruction("mov.u32 %r1, WARP_SZ;").operand(1))
        .isEqualTo(new Operand.Special("WARP_SZ"));
  }

  @Test
  void aVectorRegisterIsItsComponents() {
    Function function = kernel(".reg .v2 .f32 v; ld.v2.f32 v, [%rd1]; mov.f32 %r1, v.y;");
    Operand.Vector whole = (Operand.Vector) function.instructions().get(0).operand(0);
    assertThat(whole.elements()).hasSize(2).endsWith(function.instructions().get(1).operand(1));
  }

  @Test
  void videoSelectorsJoinTheModifiers() {
    assertThat(instruction("vmad.s32.s32.s32 %r1, -%r2.h0, %r3.b1, %r4;").modifiers())
        .endsWith("neg@1", "h0@1", "b1@2");
  }

  @Test
  void blocksHaveTheirOwnRegistersAndLabels() {
    String assembly = "{ .reg .b32 t; bra DONE; mov.b32 t, 0; DONE: }";
    List<Instruction> code = kernel(assembly + assembly).instructions();
    assertThat(code.get(0).operand(0)).isEqualTo(new Operand.Label("DONE", 2));
    assertThat(code.get(2).operand(0)).isEqualTo(new Operand.Label("DONE", 4));
    assertThat(code.get(1).operand(0)).isNotEqualTo(code.get(3).operand(0));
    assertThat(code.get(4).opcode()).isEqualTo("ret");
  }

  @Test
  void branchTablesBecomeLabels() {
    Instruction branch = instruction("T: .branchtargets A, B; brx.idx %r1, T; A: exit; B: ret;");
    assertThat(branch.operand(1))
        .isEqualTo(
            new Operand.Vector(List.of(new Operand.Label("A", 1), new Operand.Label("B", 2))));
  }

  @Test
  void everyCallHasThreeOperands() {
    Program program =
        module(
            """
            .func f() { ret; }
            .func g();
            .alias g, f;
            .entry k() { .reg .b64 p; .param .b32 a; .param .b32 r;
              call.uni g;
              P: .callprototype (.param .b32 _) _ (.param .align 4 .b8 _[4]);
              call (r), p, (a), P;
              T: .calltargets f, g;
              call p, T;
            }""");
    List<Instruction> calls = program.kernels().get(0).instructions().subList(0, 3);
    assertThat(calls).allSatisfy(call -> assertThat(call.operands()).hasSize(3));
    assertThat(calls.get(0).operand(1)).isEqualTo(new Operand.FunctionName("g"));
    assertThat(program.functions().values()).allMatch(Function::defined);
  }

  @Test
  void findsNoUnrollInItsBlockOnly() {
    Function function = kernel("mov.b32 %r1, 0; L: .pragma \"nounroll\"; @%p1 bra L; ret;");
    assertThat(function.noUnroll(1, 2)).isTrue();
    assertThat(function.noUnroll(0, 1)).isFalse();
    assertThat(module(".pragma \"nounroll\"; .entry k() {}").kernels().get(0).noUnroll(0, 1))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ':',
      value = {
        "@%p1 add.s32 %r1, %r2, 4: %p1 %r2: %r1",
        "st.v2.b32 [%rd1], {%r1, %r2}: %rd1 %r1 %r2: ''",
        "setp.eq.and.s32 %p1|%p2, %r1, %r2, !%p3: %r1 %r2 %p3: %p1 %p2",
        "bar.warp.sync %r1: %r1: ''",
        "bar.red.popc.u32 %r1, %r2, %p1: %r2 %p1: %r1",
        "nanosleep.u32 %r1: %r1: ''",
        "wgmma.mma_async {%r1, %r2}, %rd1, %rd2: %r1 %r2 %rd1 %rd2: %r1 %r2"
      })
  void knowsWhatIsReadAndWritten(String text, String reads, String writes) {
    Instruction instruction = instruction(text + ";");
    assertThat(names(RegisterUse.reads(instruction))).isEqualTo(reads);
    assertThat(names(RegisterUse.writes(instruction))).isEqualTo(writes);
  }

  private static String names(List<Operand.Register> registers) {
    return String.join(" ", registers.stream().map(Operand.Register::name).toList());
  }
}
