package io.github.warpsim.device.order;

import io.github.warpsim.core.internal.footprint.ByteRange;
import io.github.warpsim.core.internal.footprint.Touch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The marks that operations have left on memory, in disjoint cells of addresses. A mark replaces
 * those that it supersedes, so repeating some work takes no more room. Marks may be postponed, and
 * then enter the cells only if something looks at them before they are cleared.
 */
final class Shadow {
  private static final int MOST_POSTPONED = 1024;

  private final NavigableMap<Long, Cell> cells = new TreeMap<>();

  /** What enters each postponed touch, in order. */
  private final Map<Repeat, Runnable> postponed = new LinkedHashMap<>();

  private boolean hasFrees;

  /** A touch as a key. Its repeats mostly share its ranges, which are too many to hash. */
  private record Repeat(Touch touch) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Repeat repeat && touch.equals(repeat.touch);
    }

    @Override
    public int hashCode() {
      List<ByteRange> ranges = touch.ranges();
      return 31 * ranges.size() + (ranges.isEmpty() ? 0 : Long.hashCode(ranges.get(0).start()));
    }
  }

  /** The addresses from the cell's key up to its end, and the marks on them. */
  private record Cell(long end, List<Entry> entries) {}

  /** A mark on all of a cell, or on those of its bytes that are set in its page's bitmap. */
  private record Entry(Mark mark, @Nullable BitSet bits) {}

  /** Takes a mark and the cell that it is in. */
  interface CellVisitor {
    void visit(Mark mark, long start, long end);
  }

  /** Returns how many marks the cells hold in all. */
  int size() {
    catchUp();
    return cells.values().stream().mapToInt(cell -> cell.entries.size()).sum();
  }

  int cellCount() {
    return cells.size();
  }

  /** Gives each wanted mark that shares a byte with a range, and the first such byte of a cell. */
  void meet(ByteRange range, Predicate<Mark> wanted, ObjLongConsumer<Mark> visitor) {
    for (Map.Entry<Long, Cell> cell : overlapping(range.start(), range.end()).entrySet()) {
      long start = Math.max(range.start(), cell.getKey());
      long end = Math.min(range.end(), cell.getValue().end);
      for (Entry entry : cell.getValue().entries) {
        long first =
            wanted.test(entry.mark) ? first(both(entry.bits, range.bits()), start, end) : -1;
        if (first >= 0) {
          visitor.accept(entry.mark, first);
        }
      }
    }
  }

  /** Returns the first address from one up to another that has a wanted mark, or else the other. */
  long next(long from, long to, Predicate<Mark> wanted) {
    long[] least = {to};
    meet(new ByteRange(from, to, null), wanted, (mark, at) -> least[0] = Math.min(least[0], at));
    return least[0];
  }

  /** Gives each mark with its cell, as far as that lies between two addresses. */
  void forEach(long from, long to, CellVisitor visitor) {
    overlapping(from, to)
        .forEach(
            (start, cell) ->
                cell.entries.forEach(
                    entry ->
                        visitor.visit(entry.mark, Math.max(from, start), Math.min(to, cell.end))));
  }

  /** Tells whether any bytes have been marked as freed since it was cleared. */
  boolean hasFrees() {
    return hasFrees;
  }

  /** Marks a touch's bytes, and takes them from the marks that are no longer needed there. */
  void add(Touch touch, Mark mark, Predicate<Mark> replaced) {
    catchUp();
    hasFrees |= mark.kind() == Touch.Kind.FREE;
    touch.ranges().forEach(range -> add(range, mark, replaced));
  }

  /**
   * Does the same when it is needed. The mark must come after every other, and so takes the place
   * of an equal touch's.
   */
  void postpone(Touch touch, Mark mark, Predicate<Mark> replaced) {
    Repeat key = new Repeat(touch);
    postponed.remove(key);
    postponed.put(key, () -> touch.ranges().forEach(range -> add(range, mark, replaced)));
    if (postponed.size() > MOST_POSTPONED) {
      catchUp();
    }
  }

  private void catchUp() {
    if (!postponed.isEmpty()) {
      postponed.values().forEach(Runnable::run);
      postponed.clear();
    }
  }

  private void add(ByteRange range, Mark mark, Predicate<Mark> replaced) {
    split(range.start());
    split(range.end());
    Entry added = new Entry(mark, range.bits());
    long previous = -1;
    for (long at = range.start(); at < range.end(); ) {
      Cell old = cells.remove(at);
      if (old == null) {
        Long next = cells.higherKey(at);
        old = new Cell(next == null ? range.end() : Math.min(next, range.end()), List.of());
      }
      List<Entry> entries = new ArrayList<>(old.entries.size() + 1);
      for (Entry entry : old.entries) {
        Entry left = replaced.test(entry.mark) ? without(entry, range.bits(), at, old.end) : entry;
        if (left != null) {
          entries.add(left);
        }
      }
      entries.add(added);
      Cell before = cells.get(previous);
      previous = before != null && before.entries.equals(entries) ? previous : at;
      cells.put(previous, new Cell(old.end, entries));
      at = old.end;
    }
  }

  void removeIf(Predicate<Mark> retired) {
    cells.values().forEach(cell -> cell.entries.removeIf(entry -> retired.test(entry.mark)));
    cells.values().removeIf(cell -> cell.entries.isEmpty());
  }

  void clear() {
    cells.clear();
    postponed.clear();
    hasFrees = false;
  }

  private Map<Long, Cell> overlapping(long start, long end) {
    catchUp();
    Map.Entry<Long, Cell> below = cells.floorEntry(start);
    return cells.subMap(
        below != null && below.getValue().end > start ? below.getKey() : start, end);
  }

  private void split(long address) {
    Map.Entry<Long, Cell> below = cells.lowerEntry(address);
    if (below != null && below.getValue().end > address) {
      Cell whole = below.getValue();
      cells.put(below.getKey(), new Cell(address, new ArrayList<>(whole.entries)));
      cells.put(address, whole);
    }
  }

  /** Returns what is left of an entry in a cell, or null. With bits, the cell lies in one page. */
  private static @Nullable Entry without(Entry entry, @Nullable BitSet bits, long start, long end) {
    if (bits == null) {
      return null;
    }
    BitSet left = new BitSet();
    left.set(ByteRange.inPage(start), ByteRange.inPage(end - 1) + 1);
    if (entry.bits != null) {
      left.and(entry.bits);
    }
    left.andNot(bits);
    return left.isEmpty() ? null : new Entry(entry.mark, left);
  }

  private static @Nullable BitSet both(@Nullable BitSet a, @Nullable BitSet b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    BitSet common = (BitSet) a.clone();
    common.and(b);
    return common;
  }

  /** Returns the first address of a range whose bit is set, or -1. */
  private static long first(@Nullable BitSet bits, long start, long end) {
    if (bits == null) {
      return start < end ? start : -1;
    }
    int bit = bits.nextSetBit(ByteRange.inPage(start));
    long address = start - ByteRange.inPage(start) + bit;
    return bit >= 0 && address < end ? address : -1;
  }
}
