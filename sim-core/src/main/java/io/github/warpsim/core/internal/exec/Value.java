package io.github.warpsim.core.internal.exec;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A virtual register of 32 or 64 bits. The compiler decides whether it varies between the lanes of
 * a path, and gives it a place in the frame; after that it does not change.
 */
public final class Value {
  public final int id;
  public final boolean wide;

  /** Whether each lane has its own. Otherwise the path holds it once, as a scalar. */
  public boolean varying;

  /**
   * Whether it is a guard that has a bit for each lane, so that lanes differ even if it is a
   * scalar.
   */
  public boolean laneMask;

  /** Its scalar's index, or where the lanes' low words start; -1 if it lives only in JVM locals. */
  public int slot = -1;

  /** Where the lanes' high words start, if it is wide and varying. */
  public int highSlot = -1;

  public Value(int id, boolean wide) {
    this.id = id;
    this.wide = wide;
  }

  /** Returns where the words of some varying values start, low words before high ones. */
  public static int[] planes(List<Value> values) {
    return values.stream()
        .flatMapToInt(v -> v.wide ? IntStream.of(v.slot, v.highSlot) : IntStream.of(v.slot))
        .toArray();
  }
}
