package io.github.warpsim.memory.internal.space;

import static io.github.warpsim.core.internal.exec.Bits.join;

import io.github.warpsim.core.internal.space.AtomicOperation;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.Site;

/** Applies atomics, lane by lane from the lowest. */
final class AtomicUpdates {
  /** Memory that an atomic can update. */
  interface Target {
    /** Returns the word that holds an address. */
    int word(WarpAccess access, int lane, long address);

    /** Stores two or four bytes. */
    void set(WarpAccess access, int lane, long address, int bytes, int value);
  }

  static final Target ON_CHIP =
      new Target() {
        @Override
        public int word(WarpAccess access, int lane, long address) {
          return access.backing[LaneCopies.onChipIndex(access, lane, address)];
        }

        @Override
        public void set(WarpAccess access, int lane, long address, int bytes, int value) {
          int index = LaneCopies.onChipIndex(access, lane, address);
          access.backing[index] = Words.insert(access.backing[index], address, bytes, value);
        }
      };

  private AtomicUpdates() {}

  /**
   * Returns whether memory changed.
   *
   * @param keepOld whether the old values replace the operands in the access
   */
  static boolean apply(WarpAccess access, Target target, boolean keepOld) {
    boolean changed = false;
    for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      if (access.elementBytes > Long.BYTES) {
        changed |= exchange(access, target, lane, keepOld);
        continue;
      }
      for (int at = 0; at < access.bytes; at += access.elementBytes) {
        changed |=
            access.elementBytes == Long.BYTES
                ? applyWide(access, target, lane, at, keepOld)
                : applyNarrow(access, target, lane, at, keepOld);
      }
    }
    return changed;
  }

  static int ofWord(AtomicOperation update, int old, int operand, int comparand) {
    return (int) update.apply(join(old, 0), join(operand, 0), join(comparand, 0));
  }

  /**
   * Applies an atomic of one word for each lane to shared memory, and returns whether that changed.
   * The old values go to the plane after the comparand's, if there is one.
   */
  static boolean applyToShared(WarpAccess access) {
    int[] shared = access.backing;
    int[] data = access.data;
    int operands = access.frame + access.planes[0];
    int comparands = access.frame + access.planes[1];
    int results =
        access.site.operation() == Site.Operation.ATOMIC ? access.frame + access.planes[2] : -1;
    int difference = 0;
    for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      int index = (int) access.address(lane) >> 2;
      int old = shared[index];
      int value = ofWord(access.update, old, data[operands + lane], data[comparands + lane]);
      shared[index] = value;
      difference |= value ^ old;
      if (results >= 0) {
        data[results + lane] = old;
      }
    }
    return difference != 0;
  }

  /** A 128-bit atomic is an exchange, or a compare-and-swap that needs all four words to match. */
  private static boolean exchange(WarpAccess access, Target target, int lane, boolean keepOld) {
    long address = access.address(lane);
    int words = access.words();
    boolean matches = true;
    for (int word = 0; word < words; word++) {
      matches &= target.word(access, lane, address + 4L * word) == access.word(lane, words + word);
    }
    boolean stores = matches || !access.site.instruction().has("cas");
    boolean changed = false;
    for (int word = 0; word < words; word++) {
      int old = target.word(access, lane, address + 4L * word);
      int value = stores ? access.word(lane, word) : old;
      target.set(access, lane, address + 4L * word, Integer.BYTES, value);
      changed |= value != old;
      if (keepOld) {
        access.setWord(lane, word, old);
      }
    }
    return changed;
  }

  private static boolean applyNarrow(
      WarpAccess access, Target target, int lane, int at, boolean keepOld) {
    int bytes = access.elementBytes;
    long address = access.address(lane) + at;
    int word = at >> 2;
    int old = Words.extract(target.word(access, lane, address), address, bytes);
    int operand = Words.extract(access.word(lane, word), at, bytes);
    int compare = Words.extract(access.word(lane, access.words() + word), at, bytes);
    long result = access.update.apply(join(old, 0), join(operand, 0), join(compare, 0));
    int value = Words.extract((int) result, 0, bytes);
    target.set(access, lane, address, bytes, value);
    if (keepOld) {
      access.setWord(lane, word, Words.insert(access.word(lane, word), at, bytes, old));
    }
    return value != old;
  }

  private static boolean applyWide(
      WarpAccess access, Target target, int lane, int at, boolean keepOld) {
    long address = access.address(lane) + at;
    int word = at >> 2;
    int comparand = access.words() + word;
    long old = join(target.word(access, lane, address), target.word(access, lane, address + 4));
    long value =
        access.update.apply(
            old,
            join(access.word(lane, word), access.word(lane, word + 1)),
            join(access.word(lane, comparand), access.word(lane, comparand + 1)));
    target.set(access, lane, address, 4, (int) value);
    target.set(access, lane, address + 4, 4, (int) (value >>> 32));
    if (keepOld) {
      access.setWord(lane, word, (int) old);
      access.setWord(lane, word + 1, (int) (old >>> 32));
    }
    return value != old;
  }
}
