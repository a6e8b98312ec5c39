package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.internal.space.AtomicOperation;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Global memory as one SM sees it: as of the epoch's start, plus its own stores.
 *
 * <p>Stores go to a log. Few kernels read back what they stored in the same epoch, so the log is
 * replayed into an overlay of lines only when a load falls in a range that it has written.
 */
final class GlobalSpace {
  private final DeviceMemory memory;
  private final StoreLog log = new StoreLog();
  private final DirtyRanges dirty = new DirtyRanges();
  private final Overlay overlay = new Overlay();
  private final Committer committer = new Committer();
  private final Replayer replayer = new Replayer();
  private int replayed;

  private @Nullable Allocation lastFound;

  GlobalSpace(DeviceMemory memory) {
    this.memory = memory;
  }

  /** Copies a whole warp's consecutive words, and returns true, if they are plainly in one page. */
  boolean loadRun(WarpAccess access) {
    if (access.runLanes != WarpView.LANES
        || access.bytes != Integer.BYTES
        || dirty.mayHold(access.base)
        || !(access.buffer instanceof Allocation buffer)) {
      return false;
    }
    long offset = access.base - buffer.start();
    int[] page = buffer.page(offset, offset + Integer.BYTES * WarpView.LANES - 1);
    if (page != null) {
      int plane = access.frame + access.planes[0];
      System.arraycopy(page, Pages.index(offset), access.data, plane, WarpView.LANES);
    }
    return page != null;
  }

  void load(WarpAccess access) {
    long first = access.base + access.pattern.lowest();
    long last = access.base + access.pattern.highest() + access.bytes - 1;
    boolean stored = dirty.overlaps(first, last);
    if (stored) {
      replay();
    }
    if (access.buffer instanceof Allocation buffer) {
      long base = access.base - buffer.start();
      first -= buffer.start();
      last -= buffer.start();
      int own = stored ? overlay.locate(buffer, first, last) : Overlay.NONE;
      if (own >= 0) {
        LaneCopies.load(access, overlay.words(), own + (int) (base - first));
        return;
      }
      int[] page = own == Overlay.NONE ? buffer.page(first, last) : null;
      if (page != null) {
        LaneCopies.load(access, page, (int) base & Allocation.PAGE_BYTES - 1);
        return;
      }
      if (own == Overlay.NONE && access.bytes >= Integer.BYTES) {
        for (int word = 0; word < access.words(); word++) {
          buffer.gather(
              base + 4L * word, access.pattern, access.data, access.frame + access.planes[word]);
        }
        return;
      }
      int run =
          own == Overlay.MIXED && access.bytes == Integer.BYTES
              ? LaneCopies.lanesPerRun(access)
              : 1;
      if (run > 1) {
        loadRunsOverlaid(access, buffer, run);
        return;
      }
    }
    loadByLane(access, stored);
  }

  private void loadRunsOverlaid(WarpAccess access, Allocation buffer, int run) {
    int plane = access.frame + access.planes[0];
    int end = WarpView.LANES - Integer.numberOfLeadingZeros(access.mask());
    for (int lane = Integer.numberOfTrailingZeros(access.mask()); lane < end; lane += run) {
      overlay.getWords(
          buffer, access.address(lane) - buffer.start(), access.data, plane + lane, run);
    }
  }

  private void loadByLane(WarpAccess access, boolean stored) {
    for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      long address = access.address(lane);
      Allocation buffer = bufferOf(access, address);
      long offset = (address & ~3) - buffer.start();
      for (int word = 0; word < access.words(); word++, offset += 4) {
        int value = stored ? overlay.word(buffer, offset) : buffer.word(offset);
        access.setWord(
            lane, word, access.bytes < 4 ? Words.extract(value, address, access.bytes) : value);
      }
    }
  }

  int word(long address) {
    Allocation buffer = find(address);
    if (buffer == null) {
      return 0;
    }
    if (!dirty.overlaps(address, address + 3)) {
      return buffer.word(address - buffer.start());
    }
    replay();
    return overlay.word(buffer, address - buffer.start());
  }

  /** Copies a line at once, and returns true, if it lies in one buffer and has no pending store. */
  boolean copyLine(long address, int[] to, int at) {
    Allocation buffer = find(address);
    long last = address + Request.LINE_BYTES - 1;
    if (buffer == null || !buffer.region().contains(last) || dirty.overlaps(address, last)) {
      return false;
    }
    buffer.getWords(
        address - buffer.start(), Integer.BYTES, to, at, Request.LINE_BYTES / Integer.BYTES);
    return true;
  }

  void store(WarpAccess access) {
    markDirty(access);
    if (access.buffer instanceof Allocation buffer) {
      log.addStore(buffer, access, access.mask());
      return;
    }
    for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      log.addStore(bufferOf(access, access.address(lane)), access, 1 << lane);
    }
  }

  /** A thread waits for an atomic's result, but goes on past a reduction and must then see it. */
  void atomic(WarpAccess access) {
    if (access.site.operation() == Site.Operation.REDUCTION) {
      markDirty(access);
    }
    log.addAtomic(access);
  }

  /** Logs a reduction of one word for each lane, in one buffer, which nobody need be told of. */
  void reduce(Allocation buffer, WarpAccess access) {
    markDirty(access);
    log.addReduction(buffer, access);
  }

  private void markDirty(WarpAccess access) {
    dirty.add(
        access.base + access.pattern.lowest(),
        access.base + access.pattern.highest() + access.bytes - 1);
  }

  boolean hasPending() {
    return log.size() > 0;
  }

  private void replay() {
    log.visit(replayed, replayer);
    replayed = log.size();
  }

  boolean commit(boolean compare, Consumer<WarpAccess> applied) {
    dirty.clear();
    overlay.clear();
    committer.compare = compare;
    committer.changed = false;
    committer.applied = applied;
    log.visit(0, committer);
    log.clear();
    replayed = 0;
    return committer.changed;
  }

  private Allocation bufferOf(WarpAccess access, long address) {
    return access.buffer instanceof Allocation buffer
        ? buffer
        : Objects.requireNonNull(find(address));
  }

  private @Nullable Allocation find(long address) {
    if (lastFound == null || !lastFound.region().contains(address)) {
      lastFound = memory.find(address);
    }
    return lastFound;
  }

  /** Applies the log to the SM's own overlay. */
  private final class Replayer implements StoreLog.Visitor, AtomicUpdates.Target {
    @Override
    public void store(Allocation buffer, long offset, int bytes, int[] words, int from) {
      if (bytes < Integer.BYTES) {
        overlay.set(buffer, offset, bytes, words[from]);
      } else {
        overlay.setWords(buffer, offset, words, from, bytes >> 2);
      }
    }

    @Override
    public void reduce(Allocation buffer, long offset, AtomicOperation update, int operand) {
      overlay.set(
          buffer,
          offset,
          Integer.BYTES,
          AtomicUpdates.ofWord(update, overlay.word(buffer, offset), operand, operand));
    }

    @Override
    public void atomic(WarpAccess access) {
      if (access.site.operation() == Site.Operation.REDUCTION) {
        AtomicUpdates.apply(access, this, false);
      }
    }

    @Override
    public int word(WarpAccess access, int lane, long address) {
      Allocation buffer = bufferOf(access, address);
      return overlay.word(buffer, (address & ~3) - buffer.start());
    }

    @Override
    public void set(WarpAccess access, int lane, long address, int bytes, int value) {
      Allocation buffer = bufferOf(access, address);
      overlay.set(buffer, address - buffer.start(), bytes, value);
    }
  }

  /** Applies the log to memory. */
  private final class Committer implements StoreLog.Visitor, AtomicUpdates.Target {
    boolean compare;
    boolean changed;
    Consumer<WarpAccess> applied = access -> {};

    @Override
    public void store(Allocation buffer, long offset, int bytes, int[] words, int from) {
      changed = changed || !compare || differs(buffer, offset, bytes, words, from);
      if (bytes > Integer.BYTES) {
        putWords(buffer, offset, Integer.BYTES, words, from, bytes >> 2);
      } else {
        put(buffer, offset, bytes, words[from]);
      }
    }

    @Override
    public void storeSpaced(
        Allocation buffer, long offset, int stride, int[] words, int from, int count) {
      if (compare) {
        StoreLog.Visitor.super.storeSpaced(buffer, offset, stride, words, from, count);
      } else {
        changed = true;
        putWords(buffer, offset, stride, words, from, count);
      }
    }

    private static boolean differs(
        Allocation buffer, long offset, int bytes, int[] words, int from) {
      for (int at = 0; at < bytes; at += 4) {
        int old = buffer.word(offset + at & ~3);
        if (Words.insert(old, offset, Math.min(bytes, 4), words[from + (at >> 2)]) != old) {
          return true;
        }
      }
      return false;
    }

    private void putWords(
        Allocation buffer, long offset, int stride, int[] words, int from, int count) {
      if (memory.undo.active) {
        memory.undo.keep(buffer, offset, stride, count);
      }
      buffer.setWords(offset, stride, words, from, count);
    }

    private void put(Allocation buffer, long offset, int bytes, int value) {
      if (memory.undo.active) {
        memory.undo.keep(buffer, offset, bytes);
      }
      if (bytes == Integer.BYTES) {
        buffer.setWord(offset, value);
      } else {
        buffer.setNarrow(offset, bytes, value);
      }
    }

    @Override
    public void reduce(Allocation buffer, long offset, AtomicOperation update, int operand) {
      int old = buffer.word(offset);
      int value = AtomicUpdates.ofWord(update, old, operand, operand);
      changed |= value != old;
      put(buffer, offset, Integer.BYTES, value);
    }

    @Override
    public void atomic(WarpAccess access) {
      changed |= AtomicUpdates.apply(access, this, true);
      applied.accept(access);
    }

    @Override
    public int word(WarpAccess access, int lane, long address) {
      Allocation buffer = bufferOf(access, address);
      return buffer.word((address & ~3) - buffer.start());
    }

    @Override
    public void set(WarpAccess access, int lane, long address, int bytes, int value) {
      Allocation buffer = bufferOf(access, address);
      put(buffer, address - buffer.start(), bytes, value);
    }
  }
}
