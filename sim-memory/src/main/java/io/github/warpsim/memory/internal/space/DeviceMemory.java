package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.spi.Region;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A device's 64-bit address space. Only its heap changes while a launch runs. */
public final class DeviceMemory {
  private static final long FIRST_ADDRESS = 0x1000_0000_0000L;
  private static final int ALIGNMENT = 512;

  /** The driver gives large buffers their own pages, and packs small ones. */
  private static final long LARGE_PAGE = 2 << 20;

  /**
   * Buffers are far apart, so that an index that is far out of bounds lands in no other. The gaps
   * leave the low address bits as they would be, and narrow before they use the addresses up.
   */
  private static final long WIDE_GAP = 1L << 32;

  private static final long END_OF_WIDE_GAPS = 0x2000_0000_0000L;

  private final NavigableMap<Long, Allocation> byStart = new TreeMap<>();
  private final Textures textures = new Textures(this);
  private final FreedBuffers freed = new FreedBuffers();
  private final KernelHeap heap = new KernelHeap(freed);
  private long next = FIRST_ADDRESS;
  private long launches;
  private BufferUses uses = new BufferUses();

  final UndoLog undo = new UndoLog();

  /** Returns a new buffer of zeros, which takes host memory only as it is written. */
  public Allocation allocate(String name, long bytes, Allocation.Kind kind) {
    long start;
    do {
      long alignment = bytes > LARGE_PAGE / 2 ? LARGE_PAGE : ALIGNMENT;
      start = (next + alignment - 1) & -alignment;
      next = start + bytes + (start < END_OF_WIDE_GAPS ? WIDE_GAP : LARGE_PAGE);
    } while (!isFree(start, bytes));
    return add(new Allocation(name, start, bytes, kind, null));
  }

  /**
   * Returns a new buffer at a given address.
   *
   * @param chunks the host's own bytes, in buffers of {@link Allocation#SHARED_CHUNK_BYTES}; or
   *     null for zeros on the heap
   */
  public Allocation place(
      String name,
      long start,
      long bytes,
      Allocation.Kind kind,
      @Nullable List<ByteBuffer> chunks) {
    if (start % 4 != 0 || !isFree(start, bytes)) {
      throw new WarpsimException(
          String.format(
              "cannot place \"%s\" at 0x%x: the address must be a multiple of 4 and overlap no other"
                  + " buffer",
              name, start));
    }
    return add(new Allocation(name, start, bytes, kind, chunks));
  }

  /** Makes {@link #allocate} go on from another address, and returns where it had got to. */
  public long continueFrom(long address) {
    long previous = next;
    next = address;
    return previous;
  }

  private Allocation add(Allocation allocation) {
    byStart.put(allocation.start(), allocation);
    return allocation;
  }

  private boolean isFree(long start, long bytes) {
    Map.Entry<Long, Allocation> last = byStart.floorEntry(start + Math.max(bytes, 1) - 1);
    return last == null || last.getKey() + Math.max(last.getValue().bytes(), 1) <= start;
  }

  public void free(Allocation allocation) {
    byStart.remove(allocation.start(), allocation);
    freed.add(allocation.region());
  }

  /** Returns the buffer that held an address until it was freed. */
  Optional<Region> freedAt(long address) {
    return freed.holding(address);
  }

  /** Returns the buffer that holds an address, or null. */
  public @Nullable Allocation find(long address) {
    Map.Entry<Long, Allocation> below = byStart.floorEntry(address);
    return below != null && below.getValue().region().contains(address)
        ? below.getValue()
        : heap.find(address);
  }

  /** Returns the live buffers in order of address, and then the heap's blocks. */
  public Collection<Allocation> allocations() {
    return Collections.unmodifiableCollection(heap.after(byStart.values()));
  }

  public KernelHeap heap() {
    return heap;
  }

  public Textures textures() {
    return textures;
  }

  /** Returns the buffers that the latest launch has used. */
  public BufferUses uses() {
    return uses;
  }

  /**
   * Notes that the latest launch, which is not executed, would have used a buffer.
   *
   * @param restored whether its stores had to be made again
   */
  public void reused(Allocation buffer, boolean read, boolean written, boolean restored) {
    if (read) {
      buffer.touch(launches, false);
    }
    if (restored) {
      buffer.touch(launches, true);
    } else if (written) {
      buffer.touchAgain(launches);
    }
  }

  long startLaunch() {
    uses = new BufferUses();
    undo.trim();
    heap.dropFreed();
    return ++launches;
  }
}
