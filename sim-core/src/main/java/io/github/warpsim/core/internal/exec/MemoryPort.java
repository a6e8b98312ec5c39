package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.internal.space.Addresses;
import io.github.warpsim.core.internal.space.SmSpaces;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.BlockView;
import io.github.warpsim.core.spi.DataCache;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way from a warp to memory. It resolves generic addresses, has each access checked, moves its
 * data, shows it to the observer and hands it to the timer.
 */
public final class MemoryPort {
  private static final StateSpace[] GENERIC_SPACES = {
    StateSpace.SHARED, StateSpace.LOCAL, StateSpace.PARAM, StateSpace.GLOBAL
  };

  public final SmSpaces spaces;
  public final @Nullable DataCache dataCache;
  private final SmState sm;

  private final AtomicQueue atomics;

  /** Null in a launch without clusters. */
  private final @Nullable DistributedMemory distributed;

  private final List<Path> fenced = new ArrayList<>();
  private final LanePattern part = new LanePattern();
  private final long[] addresses = new long[WarpView.LANES];

  MemoryPort(SmState sm, SmSpaces spaces, @Nullable DataCache dataCache) {
    this.sm = sm;
    this.spaces = spaces;
    this.dataCache = dataCache;

    atomics = new AtomicQueue(spaces, dataCache, sm.launch);
    distributed = sm.launch.clusterSize > 1 ? new DistributedMemory(this) : null;
  }

  /** Makes the access that a cursor has been aimed for. The caller has set where its data is. */
  public void access(Path path, SiteCursor cursor) {
    if (!cursor.access.isCheckedFor(cursor.pattern, cursor.base) || !repeat(path, cursor)) {
      resolve(path, cursor);
    }
  }

  /**
   * Makes a plain global access that differs from the site's last only by its base, and returns
   * true; or leaves it to the general way.
   */
  private boolean repeat(Path path, SiteCursor cursor) {
    if (sm.launch.observer != null || dataCache != null) {
      return false;
    }
    WarpAccess access = cursor.access;
    access.warp = path.warp;
    access.base = cursor.base;
    if (cursor.loadsGlobal) {
      spaces.loadGlobal(access);
      path.noteLoad(cursor.site, false, access.base, access);
    } else if (cursor.storesGlobal) {
      spaces.storeGlobal(access);
    } else {
      return false;
    }
    record(path, cursor.site, access);
    return true;
  }

  private void resolve(Path path, SiteCursor cursor) {
    LanePattern pattern = cursor.pattern;
    StateSpace space = cursor.site.space();
    if (space != StateSpace.GENERIC) {
      perform(path, cursor, space, cursor.base, pattern);
      return;
    }
    space = Addresses.spaceOf(cursor.base + pattern.lowest());
    if (pattern.highest() - pattern.lowest() >>> 31 == 0
        && space == Addresses.spaceOf(cursor.base + pattern.highest())) {
      perform(path, cursor, space, cursor.base - Addresses.window(space), pattern);
    } else {
      performBySpace(path, cursor);
    }
  }

  /** Checks a shared load whose data the caller reads for itself. */
  public void checkShared(Path path, SiteCursor cursor) {
    spaces.check(cursor.describe(path));
  }

  /** Shows the observer such a load, with a copy of its data. */
  public void showShared(Path path, SiteCursor cursor) {
    WarpAccess access = cursor.describe(path);
    access.backing = path.warp.block.shared;
    load(path, cursor.site, access);
  }

  private void performBySpace(Path path, SiteCursor cursor) {
    for (StateSpace space : GENERIC_SPACES) {
      int lanes = 0;
      for (int todo = cursor.pattern.mask(); todo != 0; todo &= todo - 1) {
        int lane = Integer.numberOfTrailingZeros(todo);
        long address = cursor.base + cursor.pattern.offset(lane);
        addresses[lane] = address - Addresses.window(space);
        lanes |= Addresses.spaceOf(address) == space ? 1 << lane : 0;
      }
      if (lanes != 0) {
        perform(path, cursor, space, part.set(lanes, addresses), part);
      }
    }
  }

  private void perform(
      Path path, SiteCursor cursor, StateSpace space, long base, LanePattern pattern) {
    if (distributed != null && space == StateSpace.SHARED) {
      distributed.access(path, cursor, base, pattern);
      return;
    }
    WarpAccess access = aim(path, cursor, space, base, pattern);
    move(path, cursor.site, access);
    record(path, cursor.site, access);
  }

  /**
   * Points a shared access at the block of the cluster that its lowest lane names, takes the rank
   * out of its base, and returns that block.
   *
   * @throws io.github.warpsim.core.internal.space.Fault if the instruction cannot reach it
   */
  public Block locate(Path path, WarpAccess access) {
    return distributed == null ? path.warp.block : DistributedMemory.locate(path, access);
  }

  static WarpAccess aim(
      Path path, SiteCursor cursor, StateSpace space, long base, LanePattern pattern) {
    WarpAccess access = cursor.access;
    Warp warp = path.warp;
    access.warp = warp;
    access.base = base;
    access.shape(space, pattern);
    access.missedLanes = -1;
    if (space == StateSpace.SHARED) {
      access.backing = warp.block.shared;
    } else if (space == StateSpace.LOCAL) {
      access.backing = warp.stacks;
      access.localEnd = Math.max(path.frameEnd(), warp.stackTops.highest());
      access.localFrame = path.localFrame;
      access.stackOffsets = path.block.routine.stackOffsets;
    }
    return access;
  }

  void move(Path path, AccessSite site, WarpAccess access) {
    Site.Operation operation = access.site.operation();
    if (operation == Site.Operation.LOAD) {
      load(path, site, access);
    } else if (operation.writes()) {
      write(path, site, access);
    }
  }

  void record(Path path, AccessSite site, WarpAccess access) {
    Worker.Recorder recorder = sm.worker.recorder;
    if (recorder != null) {
      recorder.record(path, site, access);
    }
  }

  private void load(Path path, AccessSite site, WarpAccess access) {
    spaces.check(access);
    boolean global = access.space == StateSpace.GLOBAL;
    if (global && dataCache != null) {
      access.missedLanes = dataCache.load(access, spaces);
    } else {
      spaces.load(access);
    }
    noteRead(path, site, access);
    if (sm.launch.observer != null) {
      sm.launch.observer.access(access, spaces);
    }
  }

  /** Keeps what a hang's report needs. An atomic's word is set when its result arrives. */
  private static void noteRead(Path path, AccessSite site, WarpAccess access) {
    if (access.space == StateSpace.GLOBAL || access.space == StateSpace.SHARED) {
      boolean shared = access.space == StateSpace.SHARED;
      long rank = shared ? access.holder().clusterRank() : 0;
      path.noteLoad(site, shared, access.base + (rank << BlockView.SHARED_OFFSET_BITS), access);
    }
  }

  /** Makes a store or an atomic in a space that is not generic. The timer is not told. */
  public void write(Path path, AccessSite site, WarpAccess access) {
    spaces.check(access);
    if (access.site.operation() == Site.Operation.ATOMIC) {
      noteRead(path, site, access);
    }
    if (sm.launch.observer != null) {
      sm.launch.observer.access(access, spaces);
    }
    if (access.site.operation() != Site.Operation.STORE) {
      sm.progressed |= atomics.issue(path, access);
      return;
    }
    access.compare = path.spin.spinning();
    access.changed = false;
    spaces.store(access);
    sm.progressed |= access.changed;
    if (dataCache != null && access.space == StateSpace.GLOBAL) {
      dataCache.written(access, spaces);
    }
  }

  /** Parks a path until the SM's stores and atomics are in memory, unless they are. */
  public void awaitCommit(Path path, Waitable at) {
    if (spaces.hasPending()) {
      path.park(Path.State.AWAITING_COMMIT, at);
      fenced.add(path);
    }
  }

  /** Applies the epoch's global stores and atomics, and returns whether memory changed. */
  public boolean commit() {
    if (!spaces.hasPending()) {
      return false;
    }
    if (sm.launch.observer != null) {
      sm.launch.observer.committing(sm.index);
    }
    boolean changed = atomics.commit(sm.spun);
    fenced.forEach(path -> path.warp.wake(path));
    fenced.clear();
    return changed;
  }

  /**
   * Returns a byte at a generic address as a lane sees it, with no check: 0 where there is none.
   */
  public int peek(Path path, int lane, long address) {
    StateSpace space = Addresses.spaceOf(address);
    long offset = address - Addresses.window(space);
    Block block = path.warp.block;
    int word =
        switch (space) {
          case SHARED -> wordOrZero(block.holder(offset).shared, block.offset(offset) >> 2);
          case LOCAL -> wordOrZero(path.warp.stacks, (offset >> 2) * WarpView.LANES + lane);
          case PARAM -> wordOrZero(sm.launch.parameters, offset >> 2);
          default -> spaces.word(address & ~3);
        };
    return word >>> 8 * (int) address & 0xFF;
  }

  private static int wordOrZero(int[] words, long index) {
    return index >= 0 && index < words.length ? words[(int) index] : 0;
  }
}
