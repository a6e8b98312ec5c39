package io.github.warpsim.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
  @ParameterizedTest
  @CsvSource({"4MiB, 4194304", "1.98GHz, 1.98e9", "200 gb/s, 2e11", ".5, 0.5", "1e18, 1e18"})
  void readsUnits(String text, double value) {
    assertThat(positive(text)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource({
    "0,      above 0",
    "-1,     a number of at least 0",
    "4MB,    binary or decimal",
    "1e999,  at most 1e18",
    "1e-300, at least 1e-18"
  })
  void refusesByKey(String text, String rule) {
    assertThatThrownBy(() -> positive(text))
        .isInstanceOf(WarpsimException.class)
        .hasMessageContainingAll("chip: key is " + text, rule);
  }

  private static double positive(String text) {
    return new Parameters("chip", Map.of("key", text)).positive("key");
  }
}
