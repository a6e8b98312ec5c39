package io.github.warpsim.cli.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextTest {
  @Test
  void escapesAndReorderingMarksAreReplacedButScriptsStay() {
    String reorder = Character.toString(0x202E);
    assertThat(Text.clean("a\033[2J\r" + reorder + "\tядро 核"))
        .isEqualTo("a\uFFFD[2J\uFFFD\uFFFD ядро 核");
  }

  @Test
  void figuresKeepThreeDigitsAndTheRightUnit() {
    assertThat(Text.time(19_840)).isEqualTo("19.8 us");
    assertThat(Text.time(999_900)).isEqualTo("1 ms");
    assertThat(Text.bytes(4 << 20)).isEqualTo("4 MiB");
    assertThat(Text.rate(8e6, 20_000)).isEqualTo("400 GB/s");
  }

  @Test
  void wrappedLinesHangUnderTheirLead() {
    assertThat(Text.wrap("Fix: ", "word ".repeat(30)).lines())
        .containsExactly(
            "Fix: " + "word ".repeat(19).strip(), "     " + "word ".repeat(11).strip());
  }
}
