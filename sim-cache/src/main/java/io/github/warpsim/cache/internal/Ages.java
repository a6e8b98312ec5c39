package io.github.warpsim.cache.internal;

import java.util.Arrays;

/** The order in which the ways of each set were last renewed. */
interface Ages extends Foreseeable {
  void renew(int set, int way);

  /** Returns the oldest among the first {@code count} ways of a set. */
  int oldest(int set, int count);

  static Ages of(int sets, int ways) {
    return ways <= Packed.MAX_WAYS ? new Packed(sets, ways) : new Stamped(sets, ways);
  }

  /** A set's ways as the hexadecimal digits of one word, with the youngest lowest. */
  final class Packed implements Ages {
    static final int MAX_WAYS = 16;

    private static final long ONES = 0x1111_1111_1111_1111L;

    private final long[] orders;
    private final int ways;

    Packed(int sets, int ways) {
      this.ways = ways;
      orders = new long[sets];
      Arrays.fill(orders, 0xFEDC_BA98_7654_3210L);
    }

    @Override
    public void renew(int set, int way) {
      long order = orders[set];
      long differences = order ^ way * ONES;
      // The lowest zero digit is the first to borrow. The mask covers it and all younger ones.
      long zeros = (differences - ONES) & ~differences & ONES << 3;
      long moved = zeros ^ zeros - 1;
      orders[set] = order & ~moved | order << 4 & moved | way;
    }

    @Override
    public int oldest(int set, int count) {
      return (int) (orders[set] >>> 4 * (count - 1)) & 0xF;
    }

    @Override
    public int likelyVictim(int set) {
      return oldest(set, ways);
    }
  }

  /** A time stamp for each way. */
  final class Stamped implements Ages {
    private final long[] renewedAt;
    private final int ways;
    private long clock;

    Stamped(int sets, int ways) {
      this.renewedAt = new long[sets * ways];
      this.ways = ways;
    }

    @Override
    public void renew(int set, int way) {
      renewedAt[set * ways + way] = ++clock;
    }

    @Override
    public int oldest(int set, int count) {
      int first = set * ways;
      int oldest = 0;
      for (int way = 1; way < count; way++) {
        oldest = renewedAt[first + way] < renewedAt[first + oldest] ? way : oldest;
      }
      return oldest;
    }

    /** A search would cost more than it saves. */
    @Override
    public int likelyVictim(int set) {
      return 0;
    }
  }
}
