package io.github.warpsim.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class Dim3Test {
  @Test
  void aCountTooLargeForALongDoesNotWrapRound() {
    assertThat(new Dim3(1 << 21, 1 << 21, 1 << 20).count()).isEqualTo(1L << 62);
    assertThat(new Dim3(1 << 21, 1 << 21, 1 << 22).count()).isEqualTo(Long.MAX_VALUE);
  }
}
