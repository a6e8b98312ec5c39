package io.github.warpsim.engine;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.internal.exec.Sm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Deals the grid's blocks to the SMs that have room, at the chip's pace. */
abstract class Dispatcher {
  final Pace pace;
  final @Nullable SplittableRandom shuffle;

  /** An SM is made when it is first asked for. */
  final @Nullable Sm[] sms;

  /** How many blocks have been dispatched, and the cycle at which the next can be. */
  long dealt;

  double freeAt;

  private long blocks;
  private final IntFunction<Sm> factory;
  private final List<SmGroup> groups = new ArrayList<>();
  private final List<SmGroup> groupOfSm = new ArrayList<>();

  /**
   * How fast blocks start.
   *
   * @param blockCycles between one block and the next, over the whole chip
   * @param relaunchCycles from the end of a block to the start of the next in its place
   * @param firstCycles from a block's dispatch to its start, for the first in a place
   */
  record Pace(double blockCycles, double relaunchCycles, double firstCycles) {
    static final Pace INSTANT = new Pace(0, 0, 0);

    static Pace from(Parameters parameters) {
      return new Pace(
          parameters.cycles("launch.blockCycles"),
          parameters.cycles("launch.relaunchCycles"),
          parameters.cycles("launch.firstBlockCycles"));
    }
  }

  /** Takes how many SMs each group has, in the order of the SMs. */
  Dispatcher(
      long blocks,
      List<Integer> groupSizes,
      Pace pace,
      IntFunction<Sm> factory,
      @Nullable SplittableRandom shuffle) {
    this.blocks = blocks;
    this.pace = pace;
    this.factory = factory;
    this.shuffle = shuffle;
    for (int size : groupSizes) {
      SmGroup group = new SmGroup();
      groups.add(group);
      for (int i = 0; i < size; i++) {
        groupOfSm.add(group);
      }
    }
    sms = new Sm[groupOfSm.size()];
    freeAt = pace.firstCycles();
  }

  /**
   * Dispatches what can start before an epoch ends. A place that was freed in the last epoch is
   * refilled as of then, so the length of an epoch does not add to the gap between blocks.
   */
  final void fill(long start, long end) {
    freeAt = Math.max(freeAt, (double) (start - (end - start)));
    boolean room = true;
    while (room && dealt < blocks && freeAt < end) {
      room = dealNext();
    }
  }

  /** Dispatches the next block or cluster, and returns true, if there is room for it. */
  abstract boolean dealNext();

  /** Returns whether there is room for the next block or cluster. */
  abstract boolean hasRoom();

  final Sm sm(int index) {
    Sm sm = sms[index];
    if (sm == null) {
      sm = factory.apply(index);
      sms[index] = sm;
      groupOfSm.get(index).sms.add(sm);
    }
    return sm;
  }

  /** Starts again at cycle 0, to deal the blocks from {@code first} up to {@code end}. */
  final void assign(long first, long end) {
    dealt = first;
    blocks = end;
    freeAt = 0;
  }

  /** Returns how many blocks have not been dispatched. */
  final long queued() {
    return blocks - dealt;
  }

  /** Returns whether a block is queued and there is room for it. */
  final boolean canDispatch() {
    return dealt < blocks && hasRoom();
  }

  /** Puts the groups that have a block in a list, in order. */
  void collectActive(List<SmGroup> active) {
    active.clear();
    for (SmGroup group : groups) {
      if (group.residentBlocks() > 0) {
        active.add(group);
      }
    }
  }

  /** Returns the SMs that have had a block, in order. */
  List<Sm> used() {
    List<Sm> used = new ArrayList<>(Arrays.asList(sms));
    used.removeIf(Objects::isNull);
    return used;
  }
}
