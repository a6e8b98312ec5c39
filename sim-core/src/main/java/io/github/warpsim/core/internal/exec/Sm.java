package io.github.warpsim.core.internal.exec;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An SM's places for blocks. A subclass decides in which order their warps run. */
public abstract class Sm {
  public final SmState state;
  protected final @Nullable Block[] blocks;

  /** The free places, in the order in which they were freed, and when; a ring. */
  private final int[] free;

  private final double[] freedAt;
  private int firstFree;
  private int freeCount;

  /** The blocks that have been dispatched here and start with the next epoch. */
  private final int[] arrivingSlot;

  private final long[] arrivingIndex;
  private final double[] arrivingAt;
  private int arriving;

  protected Sm(SmState state, int places) {
    this.state = state;
    blocks = new Block[places];
    free = IntStream.range(0, places).toArray();
    freeCount = places;
    freedAt = new double[places];
    Arrays.fill(freedAt, Double.NEGATIVE_INFINITY);
    arrivingSlot = new int[places];
    arrivingIndex = new long[places];
    arrivingAt = new double[places];
  }

  public final int residentBlocks() {
    return blocks.length - freeCount;
  }

  public final boolean hasRoom() {
    return freeCount > 0;
  }

  /** Returns the cycle since which the next place to be used has been free. */
  public final double roomSince() {
    return freedAt[firstFree];
  }

  /** Takes a block, whose warps can run from the given cycle on. */
  public final void accept(long blockIndex, double cycle) {
    arrivingSlot[arriving] = free[firstFree];
    arrivingIndex[arriving] = blockIndex;
    arrivingAt[arriving++] = cycle;
    firstFree = (firstFree + 1) % free.length;
    freeCount--;
  }

  /** Runs one epoch on a host thread. */
  public final void runEpoch(Worker worker, long endCycle) {
    state.worker = worker;
    state.progressed = false;
    state.spun = false;
    for (int i = 0; i < arriving; i++) {
      Block block = blocks[arrivingSlot[i]];
      if (block == null) {
        block = new Block(state, arrivingSlot[i]);
        blocks[arrivingSlot[i]] = block;
      }
      block.start(arrivingIndex[i]);
      started(block, arrivingAt[i]);
    }
    arriving = 0;
    run(endCycle);
  }

  protected abstract void started(Block block, double cycle);

  protected abstract void run(long endCycle);

  /** Frees the place of a block whose warps have all ended. */
  protected final void retire(Block block, double cycle) {
    int last = (firstFree + freeCount++) % free.length;
    free[last] = block.slot();
    freedAt[last] = cycle;
  }

  /**
   * Returns whether every place that is taken holds a block that has not ended and passes a test.
   */
  public final boolean allBlocks(Predicate<Block> test) {
    int passed = 0;
    for (Block block : blocks) {
      if (block != null && block.liveWarps() > 0) {
        if (!test.test(block)) {
          return false;
        }
        passed++;
      }
    }
    return passed == residentBlocks();
  }

  /** Returns the blocks that have started and not ended. */
  public final List<Block> liveBlocks() {
    return Arrays.stream(blocks).filter(block -> block != null && block.liveWarps() > 0).toList();
  }
}
