package io.github.warpsim.cache.internal;

import io.github.warpsim.cache.ReplacementPolicy;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The policies that evict a set's oldest line.
 *
 * <p>NVIDIA's own rule is not published. {@link #nearlyLeastRecentlyUsed} gives what the H100's L1
 * is seen to do: a loop a little too large keeps some hits, so warps that thrash together do not
 * stay in step, and the faster ones come to fit.
 */
public abstract class Recency implements ReplacementPolicy {
  private static final int EVICTIONS_PER_LAPSE = 8;

  private final boolean renewsOnUse;
  private final @Nullable SplittableRandom lapses;

  private Recency(boolean renewsOnUse, @Nullable SplittableRandom lapses) {
    this.renewsOnUse = renewsOnUse;
    this.lapses = lapses;
  }

  /** Evicts the line that has gone unused for longest. */
  public static Recency leastRecentlyUsed(int sets, int ways) {
    return of(sets, ways, true, null);
  }

  /** Evicts the least recently used line, but one time in eight any line. */
  public static Recency nearlyLeastRecentlyUsed(int sets, int ways) {
    return of(sets, ways, true, new SplittableRandom(2));
  }

  /** Evicts the line that came in first: using a line does not keep it longer, as in Fermi's L1. */
  public static Recency firstInFirstOut(int sets, int ways) {
    return of(sets, ways, false, null);
  }

  private static Recency of(
      int sets, int ways, boolean renewsOnUse, @Nullable SplittableRandom lapses) {
    return ways <= Packed.MAX_WAYS
        ? new Packed(sets, renewsOnUse, lapses)
        : new Stamped(sets, ways, renewsOnUse, lapses);
  }

  @Override
  public final void touched(int set, int way) {
    if (renewsOnUse) {
      filled(set, way);
    }
  }

  @Override
  public final int victim(int set, int ways) {
    return lapses != null && lapses.nextInt(EVICTIONS_PER_LAPSE) == 0
        ? lapses.nextInt(ways)
        : oldest(set, ways);
  }

  /** Returns, quickly and with no effect, the way that a full set would probably give up. */
  public int likelyVictim(int set, int ways) {
    return ways <= Packed.MAX_WAYS ? oldest(set, ways) : 0;
  }

  /** Returns all its state, for a {@link ReadAhead}. */
  public abstract long[] words();

  /** Returns the oldest among the first {@code count} ways of a set. */
  abstract int oldest(int set, int count);

  /** A set's ways as the hexadecimal digits of one word, with the youngest lowest. */
  private static final class Packed extends Recency {
    static final int MAX_WAYS = 16;
    private static final long ONES = 0x1111_1111_1111_1111L;

    private final long[] orders;

    Packed(int sets, boolean renewsOnUse, @Nullable SplittableRandom lapses) {
      super(renewsOnUse, lapses);
      orders = new long[sets];
      Arrays.fill(orders, 0xFEDC_BA98_7654_3210L);
    }

    @Override
    public void filled(int set, int way) {
      long order = orders[set];
      long differences = order ^ way * ONES;
      // The lowest zero digit is the first to borrow. The mask covers it and all younger ones.
      long zeros = (differences - ONES) & ~differences & ONES << 3;
      long moved = zeros ^ zeros - 1;
      orders[set] = order & ~moved | order << 4 & moved | way;
    }

    @Override
    int oldest(int set, int count) {
      return (int) (orders[set] >>> 4 * (count - 1)) & 0xF;
    }

    @Override
    public long[] words() {
      return orders;
    }
  }

  /** A time stamp for each way. */
  private static final class Stamped extends Recency {
    private final long[] renewedAt;
    private final int ways;
    private long clock;

    Stamped(int sets, int ways, boolean renewsOnUse, @Nullable SplittableRandom lapses) {
      super(renewsOnUse, lapses);
      this.renewedAt = new long[sets * ways];
      this.ways = ways;
    }

    @Override
    public void filled(int set, int way) {
      renewedAt[set * ways + way] = ++clock;
    }

    @Override
    int oldest(int set, int count) {
      int first = set * ways;
      int oldest = 0;
      for (int way = 1; way < count; way++) {
        oldest = renewedAt[first + way] < renewedAt[first + oldest] ? way : oldest;
      }
      return oldest;
    }

    @Override
    public long[] words() {
      return renewedAt;
    }
  }
}
