package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.WarpView;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What one host thread reuses from warp to warp in a launch. No result depends on which worker runs
 * an SM: everything here is a sum or a cache.
 */
public final class Worker {
  private static final int[] NO_REGISTERS = new int[0];

  public final Counters counters;

  /** For each block: how often it ran, and with how many lanes in all. */
  public final long[] blockRuns;

  public final long[] blockLanes;

  /** Room for a step to gather a value from each lane. */
  public final long[] laneValues = new long[WarpView.LANES];

  /** Room for a load that gives every lane the same words. */
  public final int[] uniformWords = new int[8 * WarpView.LANES];

  /** Turns accesses into requests, in timing mode. */
  public @Nullable Recorder recorder;

  private final @Nullable SiteCursor[] cursors;
  private final ArrayDeque<int[]> spareRegisters = new ArrayDeque<>();
  private final ArrayDeque<Block> spareBlocks = new ArrayDeque<>();

  /** Keeps what the timer needs to know of a block's accesses. */
  public interface Recorder {
    void blockEntered(Path path);

    /** Records shared loads at distances from the first, whose cursor has been aimed. */
    void recordShared(Path path, AccessSite[] sites, long[] distances, SiteCursor first);

    void record(Path path, AccessSite site, WarpAccess access);

    /** Records how many times an instruction has a cost that its operands or its guard decide. */
    void recordCount(Path path, int instructionId, int count);

    /** Ends a block run that no timer will see, and counts what the timer would have issued. */
    void finishUntimed(Path path);
  }

  public Worker(CompiledKernel kernel) {
    counters = new Counters(kernel.instructions().size());
    blockRuns = new long[kernel.blocks().size()];
    blockLanes = new long[blockRuns.length];
    cursors = new SiteCursor[kernel.sites().size()];
  }

  /** Adds the block runs that another has counted. */
  public void addRuns(Worker other) {
    for (int block = 0; block < blockRuns.length; block++) {
      blockRuns[block] += other.blockRuns[block];
      blockLanes[block] += other.blockLanes[block];
    }
  }

  /** Tells the {@link Recorder#recordCount recorder}, if there is one. */
  public void recordCount(Path path, int instructionId, int count) {
    if (recorder != null) {
      recorder.recordCount(path, instructionId, count);
    }
  }

  public SiteCursor cursor(AccessSite site) {
    SiteCursor cursor = cursors[site.index()];
    if (cursor == null) {
      cursor = new SiteCursor(site);
      cursors[site.index()] = cursor;
    }
    return cursor;
  }

  /** Compiled code sets every value before it reads it, so old registers need no clearing. */
  int[] takeRegisters() {
    int[] spare = spareRegisters.pollFirst();
    return spare == null ? NO_REGISTERS : spare;
  }

  Block takeBlock(LaunchState launch) {
    Block spare = spareBlocks.pollFirst();
    return spare == null ? new Block(launch) : spare;
  }

  void giveBlock(Block block) {
    spareBlocks.addFirst(block);
  }

  void giveRegisters(int[] registers) {
    spareRegisters.addFirst(registers);
  }
}
