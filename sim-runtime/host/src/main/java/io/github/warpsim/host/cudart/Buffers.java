package io.github.warpsim.host.cudart;

import io.github.warpsim.device.error.DeviceException;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.memory.Location;
import io.github.warpsim.device.queue.Queues;
import io.github.warpsim.files.text.Names;
import io.github.warpsim.host.bridge.Peer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What a process has allocated, and so what each of its addresses means. */
public final class Buffers {
  /**
   * Where buffers start. A module's variables lie below, at the addresses that they also get in a
   * saved workload; Linux maps nothing of a process's own here.
   */
  static final long FIRST_BUFFER = 0x1800_0000_0000L;

  /** The end of the addresses that buffers get. */
  private static final long END_OF_BUFFERS = 0x2800_0000_0000L;

  /** Linux keeps the lowest addresses unmapped. */
  private static final long FIRST_HOST_ADDRESS = 4096;

  private static final long MOST_PINNED_BYTES = 1L << 40;

  /** How many freed buffers are remembered, to name them when they are used again. */
  private static final int MOST_FREED = 1024;

  private final Context context;
  private final NavigableMap<Long, Buffer> byAddress = new TreeMap<>();
  private final Deque<Buffer> recentlyFreed = new ArrayDeque<>();

  /** The buffers of graphs that have an address, and no bytes at present. */
  private final Set<Buffer> unmapped = new HashSet<>();

  private final Set<Buffer> readOnly = new LinkedHashSet<>();
  private final Mirrors mirrors;
  private long made;

  Buffers(Context context) {
    this.context = context;
    mirrors = new Mirrors(context);
  }

  Mirrors mirrors() {
    return mirrors;
  }

  Collection<Buffer> all() {
    return byAddress.values().stream().filter(buffer -> !unmapped.contains(buffer)).toList();
  }

  /** Tells whether the program can reach any of them without a call. */
  boolean anyReachable() {
    return byAddress.values().stream()
        .anyMatch(
            buffer ->
                buffer.kind().isShared()
                    || buffer.kind().onHost()
                    || buffer.kind() == Buffer.Kind.MAPPED
                    || context.modules.isManaged(buffer));
  }

  /** Allocates memory that only the device has, and returns its address; 0 for no bytes. */
  long allocate(Buffer.Kind kind, long bytes) {
    String name = nextName(kind);
    long address = context.memory().malloc(name, bytes).address();
    if (address != 0) {
      add(new Buffer(name, kind, address, bytes, 0));
    }
    return address;
  }

  /** Returns a buffer of device memory that has no bytes until {@link #mapReserved}. */
  Buffer reserve(long bytes) {
    Buffer buffer = holding(allocate(Buffer.Kind.DEVICE, bytes)).orElseThrow();
    context.memory().free(Location.at(buffer.address()));
    unmapped.add(buffer);
    return buffer;
  }

  void mapReserved(Buffer buffer) {
    context.memory().mallocAgain(buffer.name(), buffer.bytes(), buffer.address());
    unmapped.remove(buffer);
  }

  void unmapReserved(Buffer buffer) {
    dump(buffer);
    context.memory().free(Location.at(buffer.address()));
    unmapped.add(buffer);
  }

  /** Allocates memory that the program and its kernels both use, at one address. */
  long share(Buffer.Kind kind, long bytes, int flags) {
    if (bytes == 0) {
      return 0;
    }
    String name = nextName(kind);
    Peer.Mapping mapping =
        map(bytes, kind.onHost() ? MOST_PINNED_BYTES : context.memory().freeBytes());
    context.memory().share(name, mapping.address(), mapping.chunks(), !kind.onHost());
    add(new Buffer(name, kind, mapping.address(), bytes, flags));
    return mapping.address();
  }

  /** Maps memory into both processes, if it is no more than there is room for. */
  public Peer.Mapping map(long bytes, long room) {
    ErrorCode.MEMORY_ALLOCATION.unless(bytes > 0 && bytes <= room, "it is too large");
    return context
        .peer
        .share(bytes)
        .orElseThrow(() -> ErrorCode.MEMORY_ALLOCATION.because("mmap failed"));
  }

  /** Pins memory that the program has already. */
  void register(long address, long bytes, int flags) {
    Map.Entry<Long, Buffer> below = byAddress.floorEntry(address + bytes - 1);
    if (below != null && below.getValue().end() > address) {
      boolean registered = below.getValue().kind() == Buffer.Kind.REGISTERED;
      throw (registered ? ErrorCode.HOST_MEMORY_ALREADY_REGISTERED : ErrorCode.INVALID_VALUE)
          .because("it overlaps " + Names.quote(below.getValue().name()));
    }
    Buffer buffer =
        new Buffer(nextName(Buffer.Kind.REGISTERED), Buffer.Kind.REGISTERED, address, bytes, flags);
    long start = wordStart(buffer);
    context.memory().hostAllocAt(buffer.name(), buffer.end() - start, start);
    add(buffer);
    mirrors.add(buffer);
  }

  /** Gives the device a run of virtual memory. */
  public void addMapped(String name, long address, List<ByteBuffer> pages, boolean onlyRead) {
    Buffer buffer =
        new Buffer(
            name,
            Buffer.Kind.MAPPED,
            address,
            pages.stream().mapToLong(ByteBuffer::limit).sum(),
            0);
    context.memory().map(name, address, buffer.bytes(), pages);
    byAddress.put(address, buffer);
    if (onlyRead) {
      readOnly.add(buffer);
    }
  }

  /** Faults the device if a kernel has written virtual memory that may only be read. */
  void checkReadOnly() {
    for (Buffer buffer : readOnly) {
      if (context.memory().wasWrittenByKernels(Location.at(buffer.address()))) {
        String message =
            "a kernel stores to " + Names.quote(buffer.name()) + ", which is mapped as read-only";
        context.fault(
            ErrorCode.ILLEGAL_ADDRESS,
            "out-of-bounds",
            message,
            "give cuMemSetAccess CU_MEM_ACCESS_FLAGS_PROT_READWRITE");
      }
    }
  }

  void add(Buffer buffer) {
    byAddress.put(buffer.address(), buffer);
    if (buffer.kind() != Buffer.Kind.VARIABLE) {
      context.device().order().allocated(buffer.address());
    }
    context.contexts.adopt(buffer.address());
  }

  /** Returns the buffer that holds an address. */
  public Optional<Buffer> holding(long address) {
    return Optional.ofNullable(byAddress.floorEntry(address))
        .map(Map.Entry::getValue)
        .filter(buffer -> address < buffer.end());
  }

  /** Returns the buffer that starts at an address, if it is of one of these kinds. */
  Optional<Buffer> startingAt(long address, Buffer.Kind... kinds) {
    return Optional.ofNullable(byAddress.get(address))
        .filter(buffer -> Arrays.asList(kinds).contains(buffer.kind()));
  }

  /**
   * Tells whether an address is of ordinary host memory. A freed device address stays the device's.
   */
  boolean isPageable(long address) {
    return address >= FIRST_HOST_ADDRESS
        && (address < FIRST_BUFFER || address >= END_OF_BUFFERS)
        && holding(address).isEmpty();
  }

  /** Returns an address as the device takes it. */
  Location pointer(long address) {
    return isPageable(address) ? Location.to(context.peer).plus(address) : Location.at(address);
  }

  /** Fails the call unless a range lies within one buffer. */
  void requireWithin(long address, long bytes) {
    if (holding(address).isEmpty()) {
      context.device().order().checkNotFreed(address, "a copy or a memset");
    }
    Buffer buffer = holding(address).orElseThrow(() -> wrongPointer(address, "in any buffer"));
    if (bytes < 0 || bytes > buffer.end() - address) {
      throw ErrorCode.INVALID_VALUE.because(
          "%s bytes at offset %s do not fit in %s, which has %s"
              .formatted(
                  Long.toUnsignedString(bytes),
                  address - buffer.address(),
                  Names.quote(buffer.name()),
                  buffer.bytes()));
    }
  }

  /** Returns the failure for a pointer that is not what a call needs, and says what it is. */
  DeviceException wrongPointer(long address, String needed) {
    Optional<Buffer> live = holding(address);
    Optional<Buffer> freed =
        recentlyFreed.stream().filter(b -> b.address() <= address && address < b.end()).findFirst();
    if (live.isEmpty() && freed.isPresent()) {
      return ErrorCode.INVALID_VALUE.because(
          Names.quote(freed.get().name()) + " has been freed already");
    }
    String pointer =
        live.map(b -> "offset " + (address - b.address()) + " of " + Names.quote(b.name()))
            .orElse(
                address == 0
                    ? "a null pointer"
                    : isPageable(address) ? "a pointer to pageable host memory" : "the pointer");
    return ErrorCode.INVALID_VALUE.because(pointer + " is not " + needed);
  }

  /** Waits for the device, as CUDA does, and frees a buffer. */
  void free(Buffer buffer) {
    context.await(Queues::awaitAll);
    release(buffer);
  }

  /** Frees a buffer that no work needs any more. */
  public void release(Buffer buffer) {
    dump(buffer);
    if (buffer.kind().onHost()) {
      context.memory().freeHost(Location.at(wordStart(buffer)));
    } else if (buffer.kind() == Buffer.Kind.MAPPED) {
      context.memory().unmap(Location.at(buffer.address()));
      readOnly.remove(buffer);
    } else {
      context.memory().free(Location.at(buffer.address()));
    }
    byAddress.remove(buffer.address());
    mirrors.forget(buffer);
    context.pools.freed(buffer.address());
    context.contexts.disown(buffer.address());
    unshare(buffer);
    if (buffer.kind() != Buffer.Kind.REGISTERED) {
      recentlyFreed.addFirst(buffer);
    }
    if (recentlyFreed.size() > MOST_FREED) {
      recentlyFreed.removeLast();
    }
  }

  /** Takes all shared memory from the program. It is dumped first, since that empties it. */
  void unshareAll() {
    for (Buffer buffer : List.copyOf(all())) {
      if (buffer.kind().isShared()) {
        dump(buffer);
        byAddress.remove(buffer.address());
        unshare(buffer);
      }
    }
  }

  /** Forgets the buffers of a device that is about to end. */
  void forgetAll() {
    all().forEach(this::dump);
    all().forEach(mirrors::forget);
    byAddress.clear();
    readOnly.clear();
    unmapped.clear();
  }

  private void unshare(Buffer buffer) {
    if (buffer.kind().isShared()) {
      context.watch.update();
      context.peer.unshare(buffer.address(), buffer.bytes());
    }
  }

  /** Registered memory is the program's own, and variables' names need not be files' names. */
  private void dump(Buffer buffer) {
    if (buffer.kind() != Buffer.Kind.REGISTERED && buffer.kind() != Buffer.Kind.VARIABLE) {
      context
          .setup
          .dump()
          .ifPresent(
              folder -> buffer.save(context.memory(), folder.resolve(buffer.name() + ".npy")));
    }
  }

  /** The simulator's buffers start on a word, and the program's need not. */
  static long wordStart(Buffer buffer) {
    return buffer.address() & -Integer.BYTES;
  }

  private String nextName(Buffer.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT) + ++made;
  }
}
