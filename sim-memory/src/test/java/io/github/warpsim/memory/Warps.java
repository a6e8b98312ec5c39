package io.github.warpsim.memory;

import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds the requests of the rules' tests. */
final class Warps {
  static final long BASE = 0x1000_0000_0000L;

  private Warps() {}

  static Lanes load(int bytes, IntToLongFunction offset) {
    return request(-1, bytes, false, offset);
  }

  static Lanes request(int mask, int bytes, boolean writes, IntToLongFunction offset) {
    Lanes lanes = new Lanes();
    lanes.reset(mask, bytes, writes);
    IntStream.range(0, 32).forEach(lane -> lanes.setAddress(lane, BASE + offset.applyAsLong(lane)));
    return lanes;
  }

  /**
   * Returns a request of any width: strided, paired, permuted or scattered, with some lanes off.
   */
  static Lanes random(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int bytes = 1 << random.nextInt(5);
    int mask = random.nextBoolean() ? -1 : random.nextInt() | 1 << random.nextInt(32);
    long start = random.nextBoolean() ? 0 : random.nextInt(64);
    long stride = random.nextBoolean() ? 1 : random.nextInt(70);
    int bits = random.nextInt(32);
    int range = 1 << random.nextInt(1, 12);
    IntToLongFunction element =
        switch (random.nextInt(4)) {
          case 0 -> lane -> start + stride * lane;
          case 1 -> lane -> start + stride * (lane & bits);
          case 2 -> lane -> start + (lane ^ bits);
          default -> lane -> random.nextInt(range);
        };
    return request(mask, bytes, random.nextBoolean(), lane -> bytes * element.applyAsLong(lane));
  }

  /** Returns the active lanes of each group of the given size that has any. */
  static Collection<List<Integer>> groups(Lanes lanes, int size) {
    return IntStream.range(0, 32)
        .filter(lane -> (lanes.mask() >>> lane & 1) != 0)
        .boxed()
        .collect(Collectors.groupingBy(lane -> lane / size))
        .values();
  }
}
