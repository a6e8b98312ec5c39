package io.github.warpsim.device.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.Estimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class PackedListTest {
  private final Random random = new Random(1);

  @Test
  void everyEntryComesBackInAnyOrderAndFromEarlierSnapshots() {
    requireLossless(
        Packing.ACTIVITIES,
        index ->
            activity(
                random.nextInt(3),
                random.nextInt(1 << 30),
                random.nextDouble() * 1e12,
                random.nextInt(2) + 0.1));
    requireLossless(
        Packing.ESTIMATES,
        index ->
            new Estimate(
                "gemm",
                random.nextInt(2),
                index / 999,
                random.nextInt(9),
                index,
                Optional.empty()));
  }

  @Test
  void aRoundOfALoopTakesLessThanAByte() {
    PackedList<Activity> list = new PackedList<>(Packing.ACTIVITIES);
    int rounds = 4 * PackedList.BLOCK_ENTRIES;
    for (int round = 0; round < rounds; round++) {
      list.add(activity(0, 0, round * 7654.3217, 1000));
      list.add(activity(1, round, round * 7654.3217 + 1000, 2490.5));
    }
    assertThat(list.packedBytes()).isBetween(1L, (long) rounds);
  }

  private <T> void requireLossless(Packing<T> packing, IntFunction<T> entry) {
    PackedList<T> list = new PackedList<>(packing);
    List<T> plain = new ArrayList<>();
    List<T> early = List.of();
    for (int index = 0; index < 10 * PackedList.BLOCK_ENTRIES + 5; index++) {
      early = index == PackedList.BLOCK_ENTRIES + 1 ? list.snapshot() : early;
      plain.add(entry.apply(index));
      list.add(plain.get(index));
    }
    assertThat(list).isEqualTo(plain);
    assertThat(early).isEqualTo(plain.subList(0, PackedList.BLOCK_ENTRIES + 1));
    random
        .ints(50, 0, plain.size())
        .forEach(at -> assertThat(list.get(at)).isEqualTo(plain.get(at)));
  }

  /** Stream 0 has memsets, and the others launches. */
  private static Activity activity(int stream, int index, double start, double nanos) {
    return new Activity(
        stream == 0 ? Activity.Kind.MEMSET : Activity.Kind.LAUNCH,
        Optional.of(index).filter(any -> stream > 0),
        Optional.of("flush").filter(any -> stream == 0),
        0,
        stream,
        Math.rint(start * 1000) / 1000,
        nanos);
  }
}
