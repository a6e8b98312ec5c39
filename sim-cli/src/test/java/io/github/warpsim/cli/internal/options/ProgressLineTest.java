package io.github.warpsim.cli.internal.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.cli.internal.text.Style;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private final StringWriter terminal = new StringWriter();
  private long millis;
  private final ProgressLine line =
      new ProgressLine(new PrintWriter(terminal), () -> millis * 1_000_000);

  @Test
  void shortLaunchesAreCountedInWholeLinesEverMoreSeldom() {
    while (millis < 40_000) {
      line.advanced("step", 0);
      line.advanced("step", 0.5);
      millis++;
      line.advanced("step", 1);
    }
    assertThat(terminal.toString().lines())
        .containsExactly(
            "warpsim: launch 5,000 after 5 s, step",
            "warpsim: launch 15,000 after 15 s, step",
            "warpsim: launch 35,000 after 35 s, step");
  }

  @Test
  void aLongLaunchHasABarThatLeavesNoLine() {
    line.advanced("step", 0);
    millis = 9000;
    line.advanced("step", 0.5);
    line.advanced("step", 1);
    assertThat(terminal.toString())
        .contains(" 50%  9 s")
        .endsWith(Style.ERASE_LINE)
        .doesNotContain("\n");
  }
}
