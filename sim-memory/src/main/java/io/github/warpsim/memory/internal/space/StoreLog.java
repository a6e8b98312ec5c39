package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.internal.exec.Bits;
import io.github.warpsim.core.internal.space.AtomicOperation;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.WarpView;
import java.util.Arrays;

/** An SM's global stores and atomics of one epoch, in order and in flat arrays. */
final class StoreLog {
  /** Receives the log's contents. */
  interface Visitor {
    /** A run of bytes: one or two in the low bits of a word, or whole words. */
    void store(Allocation buffer, long offset, int bytes, int[] words, int from);

    /** Words that go so many bytes apart. */
    default void storeSpaced(
        Allocation buffer, long offset, int stride, int[] words, int from, int count) {
      for (int i = 0; i != count; i++) {
        store(buffer, offset + (long) stride * i, Integer.BYTES, words, from + i);
      }
    }

    void atomic(WarpAccess access);

    /** One lane's part of a reduction of words. */
    void reduce(Allocation buffer, long offset, AtomicOperation update, int operand);
  }

  /** Stands for the bytes of a run in a store of evenly spaced words. */
  private static final int SPACED = 0;

  private static final int SPACED_HEADER = 4;

  /** Every launch starts new logs, so they grow quickly up to about this size. */
  private static final int SMALL_WORDS = 1 << 12;

  /** The same in a reduction, which has an offset (two words) and an operand for each lane. */
  private static final int REDUCED = -1;

  /** The operations of the reductions, by entry. */
  private AtomicOperation[] updates = {};

  /** For each entry: an atomic, or the buffer stored to. */
  private Object[] owners = new Object[16];

  /** For each entry, where it starts in {@link #words}. */
  private int[] starts = new int[17];

  /**
   * A store is the bytes of a run, and then each run's offset (two words) and data; or {@link
   * #SPACED}, the first offset, the stride and the data.
   */
  private int[] words = new int[256];

  private int size;

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  void addAtomic(WarpAccess access) {
    add(access, 0);
  }

  /** Logs the given lanes of a store, which are all in one buffer. */
  void addStore(Allocation buffer, WarpAccess access, int lanes) {
    int count = Integer.bitCount(lanes);
    int firstLane = Integer.numberOfTrailingZeros(lanes);
    long first = access.address(firstLane) - buffer.start();
    long stride = access.pattern.stride();
    // Lanes may be in different pages, so successive stores ask for those of different lanes.
    int lane = size + Integer.numberOfTrailingZeros(Integer.rotateRight(lanes, size));
    buffer.prepare(access.address(lane % WarpView.LANES) - buffer.start());
    int run = lanes == access.mask() ? LaneCopies.lanesPerRun(access) : 1;
    if (run > 1 && (access.bytes >= Integer.BYTES || coversWords(access, run))) {
      addRuns(buffer, access, run);
    } else if (access.bytes == Integer.BYTES
        && stride == (int) stride
        && LaneCopies.areAdjacent(lanes)) {
      int at = add(buffer, SPACED_HEADER + count);
      words[at] = SPACED;
      words[putOffset(at + 1, first)] = (int) stride;
      int plane = access.frame + access.planes[0];
      System.arraycopy(access.data, plane + firstLane, words, at + SPACED_HEADER, count);
    } else {
      addLanes(buffer, access, lanes, access.bytes);
    }
  }

  /** Logs a reduction of one word for each lane, which are all in one buffer. */
  void addReduction(Allocation buffer, WarpAccess access) {
    addLanes(buffer, access, access.mask(), REDUCED);
    if (updates.length < size) {
      updates = Arrays.copyOf(updates, owners.length);
    }
    updates[size - 1] = access.update;
  }

  /** Tells whether each run of narrow elements is whole words. */
  private static boolean coversWords(WarpAccess access, int run) {
    long ends = access.base | (long) run * access.bytes;
    for (int lane = run; access.runLanes > 0 && lane < WarpView.LANES; lane += run) {
      ends |= access.pattern.offset(lane);
    }
    return ends % Integer.BYTES == 0;
  }

  private void addLanes(Allocation buffer, WarpAccess access, int lanes, int header) {
    int laneWords = access.words();
    int at = add(buffer, 1 + (2 + laneWords) * Integer.bitCount(lanes));
    long base = access.base - buffer.start();
    words[at++] = header;
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      at = putOffset(at, base + access.pattern.offset(lane));
      for (int word = 0; word < laneWords; word++) {
        words[at++] = access.word(lane, word);
      }
    }
  }

  private void addRuns(Allocation buffer, WarpAccess access, int run) {
    int runs = access.runLanes > 0 ? WarpView.LANES >> Integer.numberOfTrailingZeros(run) : 1;
    int runWords = run * access.bytes >> 2;
    int at = add(buffer, 1 + runs * (2 + runWords));
    words[at++] = run * access.bytes;
    int lane = Integer.numberOfTrailingZeros(access.mask());
    for (int done = 0; done < runs; done++, lane += run, at += runWords) {
      at = putOffset(at, access.address(lane) - buffer.start());
      if (access.bytes == Integer.BYTES) {
        System.arraycopy(access.data, access.frame + access.planes[0] + lane, words, at, run);
      } else if (access.bytes < Integer.BYTES) {
        packNarrow(access, lane, run, at);
      } else {
        interleave(access, lane, run, at);
      }
    }
  }

  private void packNarrow(WarpAccess access, int firstLane, int run, int at) {
    int from = access.frame + access.planes[0] + firstLane;
    for (int i = 0; i < run; i++) {
      int place = i * access.bytes;
      words[at + (place >> 2)] =
          Words.insert(words[at + (place >> 2)], place, access.bytes, access.data[from + i]);
    }
  }

  private void interleave(WarpAccess access, int firstLane, int run, int at) {
    int laneWords = access.words();
    for (int word = 0; word < laneWords; word++) {
      int from = access.frame + access.planes[word] + firstLane;
      for (int i = 0; i < run; i++) {
        words[at + i * laneWords + word] = access.data[from + i];
      }
    }
  }

  private long offset(int at) {
    return Bits.join(words[at], words[at + 1]);
  }

  private int putOffset(int at, long offset) {
    words[at] = (int) offset;
    words[at + 1] = (int) (offset >>> 32);
    return at + 2;
  }

  /** Starts an entry of the given length, and returns where its words go. */
  private int add(Object owner, int length) {
    if (size == owners.length) {
      owners = Arrays.copyOf(owners, 2 * size);
      starts = Arrays.copyOf(starts, 2 * size + 1);
    }
    int start = starts[size];
    if (start + length > words.length) {
      int needed = start + length;
      words =
          Arrays.copyOf(words, needed + Math.max(needed / 2, Math.min(3 * needed, SMALL_WORDS)));
    }
    owners[size++] = owner;
    starts[size] = start + length;
    return start;
  }

  private void visitStore(Allocation buffer, int start, int end, Visitor visitor) {
    int bytes = words[start];
    if (bytes == SPACED) {
      int from = start + SPACED_HEADER;
      visitor.storeSpaced(buffer, offset(start + 1), words[start + 3], words, from, end - from);
      return;
    }
    for (int at = start + 1; at < end; at += 2 + (bytes + 3 >> 2)) {
      visitor.store(buffer, offset(at), bytes, words, at + 2);
    }
  }

  private void visitReduction(Allocation buffer, int entry, Visitor visitor) {
    for (int at = starts[entry] + 1; at < starts[entry + 1]; at += 3) {
      visitor.reduce(buffer, offset(at), updates[entry], words[at + 2]);
    }
  }

  /** Visits the entries from the given one on. */
  void visit(int from, Visitor visitor) {
    for (int entry = from; entry < size; entry++) {
      if (!(owners[entry] instanceof Allocation buffer)) {
        visitor.atomic((WarpAccess) owners[entry]);
      } else if (words[starts[entry]] == REDUCED) {
        visitReduction(buffer, entry, visitor);
      } else {
        visitStore(buffer, starts[entry], starts[entry + 1], visitor);
      }
    }
  }
}
