package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.UndefinedRegisters;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.spi.UndefinedValues;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Type;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code shfl}. A source lane that takes no part gives 0, where PTX leaves the value undefined. */
public final class Shuffle extends Collective {
  private enum Direction {
    UP,
    DOWN,
    BFLY,
    IDX
  }

  /** The bounds of a shuffle that has no segments. */
  private static final int WHOLE_WARP = 31;

  private final Direction direction;
  private final Value offered;
  private final Value selector;
  private final Value bounds;
  private final Value result;
  private final @Nullable Value inRange;

  private Shuffle(Emitter code, Parts parts) {
    super(parts);
    offered = Objects.requireNonNull(parts.offered());
    direction =
        Direction.valueOf(code.choice("up", "down", "bfly", "idx").toUpperCase(Locale.ROOT));
    selector = code.input(code.operand(2), Type.B32);
    bounds = code.input(code.operand(3), Type.B32);
    result = resultOutput(code, Type.B32);
    // nvcc always names a predicate, and seldom reads it.
    boolean unread =
        code.operand(0) instanceof Operand.Pair pair
            && pair.second() instanceof Operand.Register flag
            && flag.type() == Type.PRED
            && !code.frame.isRead(flag);
    inRange = unread ? null : predicateOutput(code);
  }

  public static void lower(Emitter code) {
    code.allow(Set.of("sync", "up", "down", "bfly", "idx"));
    emit(code, new Shuffle(code, Parts.lower(code, code.input(code.operand(1), Type.B32))));
  }

  @Override
  protected void deliver(Path path, int lanes, int group, long[] offers) {
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      deliverTo(path, Integer.numberOfTrailingZeros(todo), group, offers);
    }
  }

  @Override
  protected boolean deliverWhole(Path path) {
    if (!offered.varying || selector.varying || bounds.varying || inRange != null) {
      return false;
    }
    int[] registers = path.warp.registers;
    int[] offers = path.warp.sm.worker.uniformWords;
    System.arraycopy(registers, path.frame + offered.slot, offers, 0, WarpView.LANES);
    int amount = path.get(selector, 0) & 31;
    int packed = path.get(bounds, 0);
    int results = path.frame + result.slot;
    if (packed == WHOLE_WARP && direction == Direction.DOWN) {
      int moved = WarpView.LANES - amount;
      System.arraycopy(offers, amount, registers, results, moved);
      System.arraycopy(offers, moved, registers, results + moved, amount);
    } else if (packed == WHOLE_WARP && direction == Direction.BFLY) {
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        registers[results + lane] = offers[lane ^ amount];
      }
    } else if (packed == WHOLE_WARP && direction == Direction.IDX) {
      Arrays.fill(registers, results, results + WarpView.LANES, offers[amount]);
    } else {
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        int source = source(lane, amount, packed);
        registers[results + lane] = offers[source < 0 ? lane : source];
      }
    }
    return true;
  }

  /** Returns the lane that another reads, or -1 if that is out of range. */
  private int source(int lane, int selected, int packed) {
    int amount = selected & 31;
    int segment = packed >> 8 & 31;
    int limit = lane & segment | packed & 31 & ~segment;
    if (direction == Direction.UP) {
      return lane - amount >= limit ? lane - amount : -1;
    }
    int source =
        direction == Direction.DOWN
            ? lane + amount
            : direction == Direction.BFLY ? lane ^ amount : lane & segment | amount & ~segment;
    return source <= limit ? source : -1;
  }

  private void deliverTo(Path path, int lane, int group, long[] offers) {
    int source = source(lane, path.get(selector, lane), path.get(bounds, lane));
    boolean valid = source >= 0;
    source = valid ? source : lane;
    path.set(result, lane, (group >>> source & 1) != 0 ? offers[source] : 0);
    if (inRange != null) {
      path.set(inRange, lane, valid ? 1 : 0);
    }
    if (path.warp.undefined != null || (group >>> source & 1) == 0) {
      follow(path, lane, source, group);
    }
  }

  private void follow(Path path, int lane, int source, int group) {
    UndefinedValues listener = path.warp.launch().undefinedValues;
    if (listener == null) {
      return;
    }
    UndefinedRegisters undefined = path.warp.markUndefined();
    long mark =
        (group >>> source & 1) != 0
            ? undefined.offers[source]
            : UndefinedRegisters.mark(
                -1, listener.absentLane(path.warp, lane, source, instruction()));
    undefined.fill(path, result, 1 << lane, mark);
    if (inRange != null) {
      undefined.fill(path, inRange, 1 << lane, 0);
    }
  }

  @Override
  public boolean followsUndefined() {
    return true;
  }
}
