package io.github.warpsim.runtime;

import com.google.inject.Injector;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.runtime.internal.HostBytes;
import io.github.warpsim.runtime.internal.bridge.Peer;
import io.github.warpsim.runtime.internal.cudart.Device;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** A simulator for a whole program, which reaches a little further in than the Java API does. */
final class ProgramDevice implements Device {
  private final Simulator simulator;
  private final DeviceMemory memory;
  private final ModuleLoader loader;
  private final Allocations allocations;
  private final Copies copies;
  private final Stream stream;
  private long nextVariable;

  ProgramDevice(Chip chip, Settings settings) {
    Injector parts = DeviceWiring.assemble(chip, settings);
    simulator = new Simulator(parts);
    memory = parts.getInstance(DeviceMemory.class);
    loader = parts.getInstance(ModuleLoader.class);
    allocations = parts.getInstance(Allocations.class);
    copies = parts.getInstance(Copies.class);
    stream = parts.getInstance(Stream.class);
    nextVariable = memory.continueFrom(FIRST_BUFFER);
  }

  @Override
  public Simulator simulator() {
    return simulator;
  }

  @Override
  public DeviceModule load(List<String> ptx, String file, Map<String, Pointer> managed) {
    long nextBuffer = memory.continueFrom(nextVariable);
    try {
      return loader.link(ptx, file, managed);
    } finally {
      nextVariable = memory.continueFrom(nextBuffer);
    }
  }

  @Override
  public Pointer share(String name, Peer.Mapping bytes, boolean onDevice) {
    long size = bytes.chunks().stream().mapToLong(ByteBuffer::remaining).sum();
    Allocation.Kind kind = onDevice ? Allocation.Kind.DEVICE : Allocation.Kind.HOST;
    return allocations.place(name, bytes.address(), size, kind, bytes.chunks());
  }

  @Override
  public Pointer pageable(HostBytes bytes) {
    return Pointer.to(bytes);
  }

  @Override
  public long constantBytes(DeviceModule module) {
    Allocation bank = memory.find(module.image().constantBank());
    return bank == null ? 0 : bank.bytes();
  }

  @Override
  public void setHeapLimit(long bytes) {
    memory.heap().setLimit(bytes);
  }

  @Override
  public boolean heapInUse() {
    return memory.heap().inUse();
  }

  @Override
  public void copy(Rows to, Rows from, Extent extent, MemcpyKind kind, boolean waits) {
    stream.requireHealthy();
    Span target = allocations.span(to.start(), extent.reach(to.pitch(), to.slicePitch()));
    Span source = allocations.span(from.start(), extent.reach(from.pitch(), from.slicePitch()));
    long bytes = extent.width() * extent.height() * extent.depth();
    if (target.bytes() == bytes && source.bytes() == bytes) {
      copies.copy(target, source, kind, waits);
      return;
    }
    Runnable rowByRow =
        () -> {
          for (long z = 0; z < extent.depth(); z++) {
            for (long y = 0; y < extent.height(); y++) {
              source
                  .part(z * from.slicePitch() + y * from.pitch(), extent.width())
                  .copyTo(target.part(z * to.slicePitch() + y * to.pitch(), extent.width()));
            }
          }
        };
    copies.copyRows(target, source, bytes, kind, waits, rowByRow);
  }
}
