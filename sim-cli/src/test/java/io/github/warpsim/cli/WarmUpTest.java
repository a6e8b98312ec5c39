package io.github.warpsim.cli;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.warpsim.cli.internal.WarmUp;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  /** In the background it would fail in silence, and only the start would be slower. */
  @Test
  void itsKernelRunsToTheEnd() {
    assertThatCode(new WarmUp()::run).doesNotThrowAnyException();
  }
}
