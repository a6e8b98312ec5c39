package io.github.warpsim.runtime.internal.cudart;

import io.github.warpsim.runtime.DeviceModule;
import io.github.warpsim.runtime.MemcpyKind;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.internal.HostBytes;
import io.github.warpsim.runtime.internal.bridge.Peer;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A simulator, with the few operations that whole programs need and the Java API does not offer.
 */
public interface Device {
  /**
   * Where buffers start. A module's variables lie below, at the addresses that they also get in a
   * saved workload; Linux maps nothing of a process's own here.
   */
  long FIRST_BUFFER = 0x1800_0000_0000L;

  /** The end of the addresses that buffers get. */
  long END_OF_BUFFERS = 0x2800_0000_0000L;

  /**
   * Rows of memory: where the first starts, and the bytes to the next row and to the next slice.
   */
  record Rows(Pointer start, long pitch, long slicePitch) {}

  /** The size of a copy: the bytes of a row, the rows of a slice, and the slices. */
  record Extent(long width, long height, long depth) {
    /** Returns the bytes from the start of the first row to the end of the last. */
    public long reach(long pitch, long slicePitch) {
      return (depth - 1) * slicePitch + (height - 1) * pitch + width;
    }
  }

  /** Makes devices. */
  @FunctionalInterface
  interface Factory {
    /** Returns a new device that passes on what its kernels print, and stops when told to. */
    Device create(Consumer<String> output, BooleanSupplier cancelled);
  }

  Simulator simulator();

  /**
   * Links and loads PTX.
   *
   * @param managed the memory that holds each {@code __managed__} variable, by name
   */
  DeviceModule load(List<String> ptx, String file, Map<String, Pointer> managed);

  /**
   * Lets kernels use a process's own bytes at their address, as pinned and managed memory need.
   *
   * @param onDevice whether accesses cost as device memory does, or cross the host link
   */
  Pointer share(String name, Peer.Mapping bytes, boolean onDevice);

  /** Returns a pointer to the start of some pageable memory. */
  Pointer pageable(HostBytes bytes);

  /** Returns the size of a module's constant bank. */
  long constantBytes(DeviceModule module);

  /** Sets how much kernels may hold from malloc at once. */
  void setHeapLimit(long bytes);

  /** Tells whether kernels hold any memory from malloc. */
  boolean heapInUse();

  /** Copies rows as one transfer. */
  void copy(Rows to, Rows from, Extent extent, MemcpyKind kind, boolean waits);
}
