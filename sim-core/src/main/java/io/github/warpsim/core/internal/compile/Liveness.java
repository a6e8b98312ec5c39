package io.github.warpsim.core.internal.compile;

import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.internal.ir.Op;
import io.github.warpsim.ptx.ControlFlow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Which values are live between blocks. Values that never leave their block cost nothing here. */
final class Liveness {
  private final ControlFlow flow;

  /** The values that some block reads before it writes them; sets hold indices in this list. */
  private final List<Value> shared = new ArrayList<>();

  private final Map<Value, Integer> indices = new IdentityHashMap<>();
  private final BitSet[] liveIn;
  private final BitSet[] written;

  Liveness(ControlFlow flow, List<List<Op>> blocks) {
    this.flow = flow;
    liveIn = blocks.stream().map(this::readFirst).toArray(BitSet[]::new);
    written = blocks.stream().map(this::written).toArray(BitSet[]::new);
    boolean changed = true;
    while (changed) {
      changed = false;
      for (int block = blocks.size() - 1; block >= 0; block--) {
        BitSet through = out(block);
        through.andNot(written[block]);
        through.andNot(liveIn[block]);
        changed |= !through.isEmpty();
        liveIn[block].or(through);
      }
    }
  }

  private BitSet readFirst(List<Op> ops) {
    BitSet read = new BitSet();
    Set<Value> set = new HashSet<>();
    for (Op op : ops) {
      for (Value value : op.reads()) {
        if (!set.contains(value)) {
          if (indices.putIfAbsent(value, shared.size()) == null) {
            shared.add(value);
          }
          read.set(Objects.requireNonNull(indices.get(value)));
        }
      }
      set.addAll(op.writes());
    }
    return read;
  }

  private BitSet written(List<Op> ops) {
    BitSet set = new BitSet();
    for (Op op : ops) {
      for (Value value : op.writes()) {
        Integer index = indices.get(value);
        if (index != null) {
          set.set(index);
        }
      }
    }
    return set;
  }

  private BitSet out(int block) {
    BitSet live = new BitSet();
    for (int successor : flow.blocks().get(block).successors()) {
      live.or(liveIn[successor]);
    }
    return live;
  }

  List<Value> liveIn(int block) {
    return values(liveIn[block]);
  }

  List<Value> liveOut(int block) {
    return values(out(block));
  }

  /**
   * Returns the values that one of some blocks writes and that are live into one of some others.
   */
  List<Value> carried(BitSet writers, BitSet readers) {
    BitSet set = union(written, writers);
    set.and(union(liveIn, readers));
    return values(set);
  }

  private static BitSet union(BitSet[] sets, BitSet blocks) {
    BitSet union = new BitSet();
    for (int block = blocks.nextSetBit(0); block >= 0; block = blocks.nextSetBit(block + 1)) {
      union.or(sets[block]);
    }
    return union;
  }

  private List<Value> values(BitSet set) {
    List<Value> values = new ArrayList<>();
    for (int index = set.nextSetBit(0); index >= 0; index = set.nextSetBit(index + 1)) {
      values.add(shared.get(index));
    }
    return values;
  }
}
