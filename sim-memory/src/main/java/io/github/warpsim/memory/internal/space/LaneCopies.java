package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.StateSpace;
import java.util.Arrays;

/** Moves a checked access's data between registers and an array of words. */
final class LaneCopies {
  private static final int SHORTEST_RUN = 8;

  private LaneCopies() {}

  /** Returns whether the lanes are adjacent and cover one run of memory in their order. */
  static boolean isOneRun(WarpAccess access) {
    return access.pattern.stride() == access.bytes && areAdjacent(access.mask());
  }

  static boolean areAdjacent(int lanes) {
    int shifted = lanes >>> Integer.numberOfTrailingZeros(lanes);
    return (shifted & shifted + 1) == 0;
  }

  /** Works out {@link WarpAccess#runLanes}. Short runs are not worth a copy each. */
  static int runLanes(WarpAccess access) {
    LanePattern pattern = access.pattern;
    if (pattern.mask() != -1) {
      return 0;
    }
    int starts = WarpView.LANES;
    for (int lane = 1; lane < WarpView.LANES && starts % SHORTEST_RUN == 0; lane++) {
      starts |= pattern.offset(lane) - pattern.offset(lane - 1) == access.bytes ? 0 : lane;
    }
    return starts % SHORTEST_RUN == 0 ? Integer.lowestOneBit(starts) : 0;
  }

  /** Returns how many lanes each of an access's equal runs of memory has, which may be 1. */
  static int lanesPerRun(WarpAccess access) {
    return access.runLanes > 0
        ? access.runLanes
        : isOneRun(access) ? Integer.bitCount(access.mask()) : 1;
  }

  /** Loads from an array in which the access's base is the given byte. */
  static void load(WarpAccess access, int[] source, int base) {
    int run = access.runLanes;
    if (run == 0 || access.bytes != Integer.BYTES) {
      loadLanes(access, source, base);
      return;
    }
    int plane = access.frame + access.planes[0];
    for (int lane = 0; lane < WarpView.LANES; lane += run) {
      System.arraycopy(
          source, base + (int) access.pattern.offset(lane) >> 2, access.data, plane + lane, run);
    }
  }

  private static void loadLanes(WarpAccess access, int[] source, int base) {
    if (access.bytes < Integer.BYTES) {
      loadNarrow(access, source, base);
      return;
    }
    int mask = access.mask();
    int first = Integer.numberOfTrailingZeros(mask);
    if (access.bytes == Integer.BYTES && isOneRun(access)) {
      int plane = access.frame + access.planes[0];
      System.arraycopy(source, base >> 2, access.data, plane + first, Integer.bitCount(mask));
      return;
    }
    if (isOneRun(access)) {
      deinterleave(access, source, base >> 2);
      return;
    }
    for (int word = 0; word < access.bytes >> 2; word++) {
      gather(
          access.pattern,
          source,
          (base >> 2) + word,
          access.data,
          access.frame + access.planes[word]);
    }
  }

  /** Loads one run of elements that have an even number of words, two words at a time. */
  private static void deinterleave(WarpAccess access, int[] source, int from) {
    int[] target = access.data;
    int first = access.frame + Integer.numberOfTrailingZeros(access.mask());
    int count = Integer.bitCount(access.mask());
    int words = access.words();
    for (int word = 0; word < words; word += 2) {
      int low = first + access.planes[word];
      int high = first + access.planes[word + 1];
      for (int i = 0, at = from + word; i < count; i++, at += words) {
        target[low + i] = source[at];
        target[high + i] = source[at + 1];
      }
    }
  }

  private static void gather(LanePattern pattern, int[] source, int from, int[] target, int plane) {
    if (pattern.mask() != -1) {
      for (int todo = pattern.mask(); todo != 0; todo &= todo - 1) {
        int lane = Integer.numberOfTrailingZeros(todo);
        target[plane + lane] = source[from + ((int) pattern.offset(lane) >> 2)];
      }
    } else if (pattern.stride() == 0) {
      Arrays.fill(target, plane, plane + WarpView.LANES, source[from]);
    } else {
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        target[plane + lane] = source[from + ((int) pattern.offset(lane) >> 2)];
      }
    }
  }

  private static void loadNarrow(WarpAccess access, int[] source, int base) {
    LanePattern pattern = access.pattern;
    int[] target = access.data;
    int plane = access.frame + access.planes[0];
    int field = Words.extract(-1, 0, access.bytes);
    for (int todo = pattern.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      int at = base + (int) pattern.offset(lane);
      target[plane + lane] = source[at >> 2] >>> Byte.SIZE * at & field;
    }
  }

  static void loadLocal(WarpAccess access) {
    for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      long address = access.address(lane);
      for (int word = 0; word < access.words(); word++) {
        int value = access.backing[onChipIndex(access, lane, address + 4L * word)];
        access.setWord(
            lane, word, access.bytes < 4 ? Words.extract(value, address, access.bytes) : value);
      }
    }
  }

  /** Stores to shared or local memory. Where lanes store to one address, the highest wins. */
  static void storeOnChip(WarpAccess access) {
    if (access.space == StateSpace.SHARED && access.bytes >= Integer.BYTES && !access.compare) {
      storeShared(access);
      return;
    }
    int mask = access.mask();
    int[] target = access.backing;
    int difference = 0;
    for (int word = 0; word < access.words(); word++) {
      for (int todo = mask; todo != 0; todo &= todo - 1) {
        int lane = Integer.numberOfTrailingZeros(todo);
        long address = access.address(lane) + 4L * word;
        int index = onChipIndex(access, lane, address);
        int value = access.word(lane, word);
        if (access.bytes < Integer.BYTES) {
          value = Words.insert(target[index], address, access.bytes, value);
        }
        difference |= target[index] ^ value;
        target[index] = value;
      }
    }
    access.changed = difference != 0;
  }

  private static void storeShared(WarpAccess access) {
    LanePattern pattern = access.pattern;
    int mask = pattern.mask();
    int base = (int) access.base >> 2;
    int run = access.bytes == Integer.BYTES ? lanesPerRun(access) : 1;
    if (run == 1) {
      for (int word = 0; word < access.words(); word++) {
        scatter(
            pattern, access.data, access.frame + access.planes[word], access.backing, base + word);
      }
      return;
    }
    int plane = access.frame + access.planes[0];
    int end = WarpView.LANES - Integer.numberOfLeadingZeros(mask);
    for (int lane = Integer.numberOfTrailingZeros(mask); lane < end; lane += run) {
      System.arraycopy(
          access.data, plane + lane, access.backing, base + ((int) pattern.offset(lane) >> 2), run);
    }
  }

  private static void scatter(LanePattern pattern, int[] source, int plane, int[] target, int to) {
    for (int todo = pattern.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      target[to + ((int) pattern.offset(lane) >> 2)] = source[plane + lane];
    }
  }

  /** Returns the index in the access's backing of the word that holds a lane's address. */
  static int onChipIndex(WarpAccess access, int lane, long address) {
    int word = (int) address >> 2;
    return access.space == StateSpace.LOCAL ? word * WarpView.LANES + lane : word;
  }
}
