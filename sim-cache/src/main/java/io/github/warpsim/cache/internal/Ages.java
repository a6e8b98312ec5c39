package io.github.warpsim.cache.internal;

/** When each way was last renewed. Only differences are compared, so the clock may wrap. */
final class Ages {
  private final int[] renewedAt;
  private final int ways;
  private int clock;

  Ages(int sets, int ways) {
    this.renewedAt = new int[sets * ways];
    this.ways = ways;
  }

  void renew(int set, int way) {
    renewedAt[set * ways + way] = ++clock;
  }

  /** Returns the oldest among the first {@code count} ways of a set. */
  int oldest(int set, int count) {
    int first = set * ways;
    // The way rides in the low bits of its age, so that the search has no branch to mispredict.
    long oldest = 0;
    for (int way = 0; way < count; way++) {
      long age = Integer.toUnsignedLong(clock - renewedAt[first + way]);
      oldest = Math.max(oldest, age << 31 | way);
    }
    return (int) oldest & Integer.MAX_VALUE;
  }
}
