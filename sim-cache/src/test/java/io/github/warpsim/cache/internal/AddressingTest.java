package io.github.warpsim.cache.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressingTest {
  @Property(seed = "1")
  void aDivisorDivides(
      @ForAll @LongRange(max = 1L << 60) long dividend, @ForAll @IntRange(min = 1) int divisor) {
    assertThat(new Divisor(divisor).quotient(dividend)).isEqualTo(dividend / divisor);
    assertThat(new Divisor(divisor).remainder(dividend - dividend % divisor)).isZero();
  }

  @Property(seed = "1", tries = 30)
  void noTwoLinesShareAPlace(@ForAll @IntRange(min = 1, max = 100) int slices) {
    SliceMap map = new SliceMap(slices, 4);
    long places =
        LongStream.range(0, 3000)
            .map(line -> map.indexInHome(line) * slices + map.home(line))
            .distinct()
            .count();
    assertThat(places).isEqualTo(3000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 64, 320, 4096, 65536})
  void noStrideCampsOnASlice(int stride) {
    SliceMap map = new SliceMap(80, 4);
    int[] load = new int[80];
    LongStream.range(0, 80_000).forEach(step -> load[map.home(step * stride)]++);
    assertThat(Arrays.stream(load).max().orElseThrow()).isLessThan(1150);
  }
}
