package io.github.warpsim.runtime;

import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.memory.internal.space.Textures;
import io.github.warpsim.memory.texture.Sampling;
import io.github.warpsim.memory.texture.TextureLayout;
import jakarta.inject.Inject;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.LongToIntFunction;

/**
 * A device's memory and the host's, behind the calls of the CUDA runtime. Misuse throws a {@link
 * CudaException} with CUDA's error and changes nothing. Names are what findings call the buffers.
 */
public final class Memory {
  /** {@code cudaHostAllocDefault}: plain pinned memory. */
  public static final int HOST_ALLOC_DEFAULT = 0;

  /** {@code cudaHostAllocPortable}: pinned for every context. */
  public static final int HOST_ALLOC_PORTABLE = 1;

  /** {@code cudaHostAllocMapped}: kernels reach it over the host link. */
  public static final int HOST_ALLOC_MAPPED = 2;

  /** {@code cudaHostAllocWriteCombined}: accepted, and timed as other pinned memory. */
  public static final int HOST_ALLOC_WRITE_COMBINED = 4;

  private final Allocations allocations;
  private final Copies copies;
  private final Stream stream;
  private final Textures textures;

  @Inject
  Memory(Allocations allocations, Copies copies, Stream stream, DeviceMemory memory) {
    this.textures = memory.textures();
    this.allocations = allocations;
    this.copies = copies;
    this.stream = stream;
  }

  /** {@code cudaMalloc}: returns device memory, or the null pointer for no bytes. */
  public Pointer malloc(String name, long bytes) {
    stream.requireHealthy();
    return allocations.allocate(name, bytes, Allocation.Kind.DEVICE, 0);
  }

  /** Allocates device memory at a given address, to replay data that holds pointers. */
  public Pointer mallocAt(String name, long bytes, long address) {
    return allocations.place(name, address, bytes, Allocation.Kind.DEVICE, null);
  }

  /** {@code cudaHostAlloc}, and with no flags {@code cudaMallocHost}: returns pinned memory. */
  public Pointer hostAlloc(String name, long bytes, int flags) {
    stream.requireHealthy();
    if ((flags & ~(HOST_ALLOC_PORTABLE | HOST_ALLOC_MAPPED | HOST_ALLOC_WRITE_COMBINED)) != 0) {
      throw new CudaException(CudaError.INVALID_VALUE, flags + " is not a set of hostAlloc flags");
    }
    return allocations.allocate(name, bytes, Allocation.Kind.HOST, flags);
  }

  /** Allocates mapped host memory at a given address, to replay data that holds pointers. */
  public Pointer hostAllocAt(String name, long bytes, long address) {
    return allocations.place(name, address, bytes, Allocation.Kind.HOST, null);
  }

  /** Returns pageable memory of any size, which lives as long as a pointer to it does. */
  public Pointer mallocPageable(long bytes) {
    allocations.requireRoom("pageable memory", bytes, Allocation.Kind.HOST);
    return Pointer.to(new Span.Pages(new DeviceMemory().allocate("", bytes, Allocation.Kind.HOST)));
  }

  /**
   * {@code cudaHostGetDevicePointer}: returns the pointer that a kernel takes for pinned memory.
   */
  public Pointer devicePointer(Pointer pinned) {
    allocations.requireMapped(pinned);
    return pinned;
  }

  /** {@code cudaFree}: waits for the device, then frees what {@link #malloc} returned. */
  public void free(Pointer pointer) {
    stream.requireHealthy();
    allocations.free(pointer, Allocation.Kind.DEVICE);
    stream.synchronize();
  }

  /** {@code cudaFreeHost}: waits for the device, then frees what {@link #hostAlloc} returned. */
  public void freeHost(Pointer pointer) {
    stream.requireHealthy();
    allocations.free(pointer, Allocation.Kind.HOST);
    stream.synchronize();
  }

  /** {@code cudaMemGetInfo}: returns how much of the device's memory is not allocated. */
  public long freeBytes() {
    return allocations.freeBytes();
  }

  /** {@code cudaMemset}: sets bytes to the low byte of a value. */
  public void memset(Pointer pointer, int value, long bytes) {
    stream.requireHealthy();
    if (bytes != 0) {
      Span span = allocations.span(pointer, bytes);
      allocations.holding(pointer).fill(span.offset(), bytes, (byte) value);
      if (span.side() == Span.Side.PINNED) {
        stream.synchronize();
      }
    }
  }

  /** {@code cudaMemcpy}: copies, in modelled time, and waits unless both ends are the device's. */
  public void memcpy(Pointer to, Pointer from, long bytes, MemcpyKind kind) {
    copy(to, from, bytes, kind, true);
  }

  /** {@code cudaMemcpyAsync}: as {@link #memcpy}, but the host does not wait for the device. */
  public void memcpyAsync(Pointer to, Pointer from, long bytes, MemcpyKind kind) {
    copy(to, from, bytes, kind, false);
  }

  /** Allocates device memory and copies floats to it from pageable memory. */
  public Pointer upload(String name, float[] values) {
    ByteBuffer bytes = words(values.length);
    bytes.asFloatBuffer().put(values);
    return upload(name, bytes);
  }

  /** Allocates device memory and copies integers to it from pageable memory. */
  public Pointer upload(String name, int[] values) {
    ByteBuffer bytes = words(values.length);
    bytes.asIntBuffer().put(values);
    return upload(name, bytes);
  }

  /** Allocates device memory and copies a buffer's remaining bytes to it. */
  public Pointer upload(String name, ByteBuffer bytes) {
    Pointer device = malloc(name, bytes.remaining());
    memcpy(device, Pointer.to(bytes), bytes.remaining(), MemcpyKind.HOST_TO_DEVICE);
    return device;
  }

  /** Copies bytes from the device to a new little-endian buffer, as to pageable memory. */
  public ByteBuffer download(Pointer from, int bytes) {
    ByteBuffer host = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    memcpy(Pointer.to(host), from, bytes, MemcpyKind.DEVICE_TO_HOST);
    return host;
  }

  /** Copies floats from the device, as to pageable memory. */
  public float[] downloadFloats(Pointer from, int count) {
    float[] values = new float[count];
    download(from, Math.multiplyExact(count, Float.BYTES)).asFloatBuffer().get(values);
    return values;
  }

  /** Copies integers from the device, as to pageable memory. */
  public int[] downloadInts(Pointer from, int count) {
    int[] values = new int[count];
    download(from, Math.multiplyExact(count, Integer.BYTES)).asIntBuffer().get(values);
    return values;
  }

  /** {@code cudaCreateTextureObject}: returns the handle, which a kernel takes as a number. */
  public long createTexture(Pointer data, TextureLayout layout, Sampling sampling) {
    stream.requireHealthy();
    long address = data.address();
    try {
      return textures.create(address, layout, sampling);
    } catch (WarpsimException e) {
      throw new CudaException(CudaError.INVALID_VALUE, String.valueOf(e.getMessage()));
    }
  }

  /** {@code cudaDestroyTextureObject}: ends a texture. The handle 0 does nothing. */
  public void destroyTexture(long handle) {
    if (handle != 0 && !textures.destroy(handle)) {
      throw new CudaException(CudaError.INVALID_VALUE, handle + " is not a live texture's handle");
    }
  }

  /** Reads host memory as the CPU would. It is a warning if a kernel may still be writing it. */
  public void hostRead(Pointer from, ByteBuffer target) {
    stream.hostAccess(allocations.span(from, target.remaining()), false);
    peek(from, target);
  }

  /** Writes host memory as the CPU would. It is a warning if a kernel may still be using it. */
  public void hostWrite(Pointer to, ByteBuffer source) {
    stream.hostAccess(allocations.span(to, source.remaining()), true);
    poke(to, source);
  }

  /**
   * Fills a buffer's remaining bytes from any memory, as a debugger would: in no time, leaving no
   * trace, and even after a fault.
   */
  public void peek(Pointer from, ByteBuffer target) {
    Span span = allocations.span(from, target.remaining());
    span.store().read(span.offset(), target);
  }

  /** Writes a buffer's remaining bytes to any memory, as {@link #peek} reads. */
  public void poke(Pointer to, ByteBuffer source) {
    Span span = allocations.span(to, source.remaining());
    span.store().write(span.offset(), source);
  }

  /**
   * Sets every 32-bit word of an allocation to what a rule gives for its number, as {@link #poke}
   * writes. The words are computed when they are needed, so data that a kernel reads once takes no
   * memory. The rule may be called at any time and from any thread, and must always answer alike.
   *
   * @param allocation what {@link #malloc} or {@link #hostAlloc} returned, for whole words
   */
  public void generate(Pointer allocation, LongToIntFunction rule) {
    Allocation whole = allocations.holding(allocation);
    if (whole.start() != allocation.address() || whole.bytes() % Integer.BYTES != 0) {
      throw new CudaException(
          CudaError.INVALID_VALUE,
          allocation + " is not the start of an allocation of whole 32-bit words; use poke");
    }
    whole.generate(rule);
  }

  private void copy(Pointer to, Pointer from, long bytes, MemcpyKind kind, boolean waits) {
    stream.requireHealthy();
    if (bytes != 0) {
      copies.copy(allocations.span(to, bytes), allocations.span(from, bytes), kind, waits);
    }
  }

  private static ByteBuffer words(int count) {
    return ByteBuffer.allocate(Math.multiplyExact(count, Integer.BYTES))
        .order(ByteOrder.LITTLE_ENDIAN);
  }
}
