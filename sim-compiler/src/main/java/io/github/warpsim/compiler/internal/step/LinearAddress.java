package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.compiler.internal.ir.Linear;
import io.github.warpsim.compiler.internal.ir.Term;
import io.github.warpsim.core.internal.exec.Bits;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.SiteCursor;
import io.github.warpsim.core.internal.exec.Value;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * An address that is linear in {@code threadIdx}. Its pattern follows from the warp's shape and
 * active lanes, unless an index wraps round, so the lanes' addresses are seldom worked out.
 */
public final class LinearAddress {
  private final Linear.Part[] parts;
  private final Value first;
  private final Value[] mayWrap;

  /** Makes what the address depends on the inputs of the next effect. */
  LinearAddress(Emitter code, Linear.Sum sum) {
    parts = sum.parts().toArray(Linear.Part[]::new);
    first = code.input(sum.first());
    mayWrap = sum.parts().stream().map(part -> code.input(part.mayWrap())).toArray(Value[]::new);
    for (Linear.Part part : parts) {
      Stream.concat(Stream.of(part.index().first(), part.scale()), part.index().slopes().stream())
          .filter(Term.Read.class::isInstance)
          .forEach(code::input);
    }
  }

  /** Points some lanes of a cursor at the address plus an offset. */
  void aim(Path path, int lanes, long offset, SiteCursor cursor) {
    int lane = Integer.numberOfTrailingZeros(lanes);
    long origin = path.getLong(first, lane) + offset;
    int wraps = 0;
    for (Value flag : mayWrap) {
      wraps |= path.get(flag, lane);
    }
    long key = Bits.join(lanes, path.warp.shape.id);
    if (wraps == 0 && cursor.isAimedBy(key)) {
      cursor.moveTo(origin);
      return;
    }
    cursor.aim(lanes, addresses(path, lanes, origin));
    if (wraps == 0) {
      cursor.aimedBy(key, origin);
    }
  }

  private long[] addresses(Path path, int lanes, long origin) {
    long[] addresses = path.warp.sm.worker.laneValues;
    Arrays.fill(addresses, origin);
    for (Linear.Part part : parts) {
      int start = (int) valueOf(path, part.index().first());
      int x = (int) valueOf(path, part.index().slopes().get(0));
      int y = (int) valueOf(path, part.index().slopes().get(1));
      int z = (int) valueOf(path, part.index().slopes().get(2));
      long scale = valueOf(path, part.scale());
      for (int todo = lanes; todo != 0; todo &= todo - 1) {
        int lane = Integer.numberOfTrailingZeros(todo);
        addresses[lane] += scale * ((long) path.warp.shape.valueIn(lane, start, x, y, z) - start);
      }
    }
    return addresses;
  }

  private static long valueOf(Path path, Term term) {
    return term instanceof Term.Read read
        ? path.getLong(read.value(), path.firstLane())
        : ((Term.Constant) term).bits();
  }
}
