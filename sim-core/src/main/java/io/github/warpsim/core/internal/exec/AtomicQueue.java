package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.internal.space.SmSpaces;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.DataCache;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An SM's atomics. Unless it is a plain one that nothing watches, each works on a copy of its
 * operands: in shared memory at once, and in global memory when the epoch ends, after which its old
 * values go to the lanes' registers.
 *
 * <p>An atomic's planes are its operand, its comparand (the operand again if it has none), and then
 * its result if that is used.
 */
final class AtomicQueue {
  private static final int MOST_WORDS = 4;

  private final SmSpaces spaces;
  private final @Nullable DataCache dataCache;
  private final LaunchState launch;
  private final List<Entry> entries = new ArrayList<>();
  private final Consumer<WarpAccess> applyNext = access -> applied(nextApplied());
  private final long[] addresses = new long[WarpView.LANES];
  private int queued;
  private int done;

  @SuppressWarnings("NullAway.Init") // filled before each use
  private static final class Entry {
    final WarpAccess copy = new WarpAccess();
    Path path;
    int frame;
    int[] planes;

    Entry() {
      copy.pattern = new LanePattern();
      copy.data = new int[2 * MOST_WORDS * WarpView.LANES];
      copy.planes = IntStream.range(0, 2 * MOST_WORDS).map(word -> word * WarpView.LANES).toArray();
    }
  }

  AtomicQueue(SmSpaces spaces, @Nullable DataCache dataCache, LaunchState launch) {
    this.spaces = spaces;
    this.dataCache = dataCache;
    this.launch = launch;
  }

  /** Applies or queues a checked atomic, and returns whether memory has changed already. */
  boolean issue(Path path, WarpAccess access) {
    if (launch.observer == null && dataCache == null && spaces.updateWords(access)) {
      if (access.site.operation() == Site.Operation.ATOMIC) {
        path.lastLoadWord = access.word(Integer.numberOfTrailingZeros(access.mask()), 2);
      }
      return access.changed;
    }
    if (queued == entries.size()) {
      entries.add(new Entry());
    }
    Entry entry = entries.get(queued);
    entry.path = path;
    entry.frame = access.frame;
    entry.planes = access.planes;
    copy(access, entry.copy);
    if (access.site.operation() == Site.Operation.ATOMIC) {
      path.pendingAtomics++;
    }
    spaces.atomic(entry.copy);
    if (access.space == StateSpace.GLOBAL) {
      queued++;
      patchDataCache(entry.copy, Site.Operation.REDUCTION);
    } else {
      applied(entry);
    }
    return entry.copy.changed;
  }

  private void copy(WarpAccess access, WarpAccess copy) {
    copy.site = access.site;
    copy.warp = access.warp;
    copy.space = access.space;
    copy.bytes = access.bytes;
    copy.backing = access.backing;
    copy.holder = access.holder;
    copy.buffer = access.buffer;
    copy.inHostMemory = access.inHostMemory;
    copy.update = access.update;
    copy.elementBytes = access.elementBytes;
    copy.changed = false;
    int words = 2 * access.words();
    for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      addresses[lane] = access.address(lane);
      for (int word = 0; word < words; word++) {
        copy.setWord(lane, word, access.word(lane, word));
      }
    }
    copy.base = copy.pattern.set(access.mask(), addresses);
  }

  /** Commits the SM's stores and these atomics, and returns whether memory changed. */
  boolean commit(boolean compare) {
    boolean changed = spaces.commit(compare, applyNext);
    queued = 0;
    done = 0;
    return changed;
  }

  private Entry nextApplied() {
    return entries.get(done++);
  }

  private void applied(Entry entry) {
    WarpAccess access = entry.copy;
    patchDataCache(access, Site.Operation.ATOMIC);
    if (launch.observer != null) {
      launch.observer.atomicApplied(access, spaces);
    }
    if (access.site.operation() == Site.Operation.ATOMIC) {
      deliver(entry);
    }
  }

  /** A thread goes on past a reduction and must see it at once, but waits for any other atomic. */
  private void patchDataCache(WarpAccess access, Site.Operation when) {
    if (dataCache != null && access.space == StateSpace.GLOBAL && access.site.operation() == when) {
      dataCache.written(access, spaces);
    }
  }

  private static void deliver(Entry entry) {
    WarpAccess access = entry.copy;
    Path path = entry.path;
    int words = access.words();
    for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      for (int word = 0; word < words; word++) {
        int plane = entry.frame + entry.planes[2 * words + word];
        path.warp.registers[plane + lane] = access.word(lane, word);
      }
    }
    path.lastLoadWord = access.word(Integer.numberOfTrailingZeros(access.mask()), 0);
    if (--path.pendingAtomics == 0 && path.state == Path.State.AWAITING_COMMIT) {
      path.warp.wake(path);
    }
  }
}
