package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.internal.space.Fault;
import io.github.warpsim.core.internal.space.SmSpaces;
import io.github.warpsim.core.internal.space.Surface;
import io.github.warpsim.core.internal.space.TextureFetch;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.StateSpace;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends each access of an SM to its space. */
final class SmView implements SmSpaces {
  private final Bounds bounds;
  private final GlobalSpace global;
  private final Allocation constants;
  private final int[] parameters;
  private final SuspectReads suspects;
  private final TouchRecorder.View touches;
  private final TextureUnit textures;
  private final Textures handles;
  private final KernelHeap.View heap;

  SmView(
      Bounds bounds,
      DeviceMemory memory,
      KernelHeap.View heap,
      Allocation constants,
      int[] parameters,
      SuspectReads suspects,
      TouchRecorder.View touches) {
    this.touches = touches;
    this.bounds = bounds;

    this.constants = constants;
    this.parameters = parameters;
    this.suspects = suspects;
    this.heap = heap;
    global = new GlobalSpace(memory);
    handles = memory.textures();
    textures = new TextureUnit(memory.textures(), suspects, touches);
  }

  @Override
  public void check(WarpAccess access) {
    try {
      bounds.check(access);
    } catch (Fault fault) {
      // The address may be in a buffer that a stream has freed.
      if (access.space == StateSpace.GLOBAL) {
        touches.recordFault(access);
      }
      throw fault;
    }
    if (access.space == StateSpace.GLOBAL) {
      touch(access);
    } else if (access.space == StateSpace.CONST && touches.wants(constants)) {
      touches.record(access, constants.start());
    }
  }

  private void touch(WarpAccess access) {
    if (touches.wants(access.buffer)) {
      touches.record(access, 0);
    }
  }

  @Override
  public void loadGlobal(WarpAccess access) {
    touch(access);
    if (!global.loadRun(access)) {
      global.load(access);
    }
  }

  @Override
  public void storeGlobal(WarpAccess access) {
    touch(access);
    suspects.storing(access);
    global.store(access);
  }

  @Override
  public void load(WarpAccess access) {
    switch (access.space) {
      case SHARED -> LaneCopies.load(access, access.backing, (int) access.base);
      case GLOBAL -> global.load(access);
      case LOCAL -> LaneCopies.loadLocal(access);
      case CONST -> {
        suspects.constantRead(access);
        LaneCopies.load(access, Objects.requireNonNull(constants.page(0, 0)), (int) access.base);
      }
      default -> LaneCopies.load(access, parameters, (int) access.base);
    }
  }

  @Override
  public void store(WarpAccess access) {
    if (access.space == StateSpace.GLOBAL) {
      suspects.storing(access);
      global.store(access);
    } else {
      LaneCopies.storeOnChip(access);
    }
  }

  @Override
  public void atomic(WarpAccess access) {
    if (access.space == StateSpace.GLOBAL) {
      suspects.storing(access);
      global.atomic(access);
    } else {
      access.changed = AtomicUpdates.apply(access, AtomicUpdates.ON_CHIP, true);
    }
  }

  @Override
  public boolean updateWords(WarpAccess access) {
    if (access.bytes != Integer.BYTES || access.elementBytes != Integer.BYTES) {
      return false;
    }
    if (access.space == StateSpace.SHARED) {
      access.changed = AtomicUpdates.applyToShared(access);
      return true;
    }
    if (access.space == StateSpace.GLOBAL
        && access.site.operation() == Site.Operation.REDUCTION
        && access.planes[0] == access.planes[1]
        && access.buffer instanceof Allocation buffer) {
      access.changed = false;
      suspects.storing(access);
      global.reduce(buffer, access);
      return true;
    }
    return false;
  }

  @Override
  public void fetch(TextureFetch.Form form, WarpView warp, int lanes, TextureFetch fetch) {
    textures.fetch(form, warp, lanes, fetch);
  }

  @Override
  public @Nullable Surface surface(long handle) {
    return handles.surface(handle);
  }

  @Override
  public long malloc(int sm, long bytes) {
    return heap.allocate(sm, bytes);
  }

  @Override
  public boolean free(long address) {
    return heap.free(address);
  }

  @Override
  public boolean hasPending() {
    return global.hasPending() || heap.hasPending();
  }

  @Override
  public boolean commit(boolean compare, Consumer<WarpAccess> applied) {
    if (heap.hasPending()) {
      heap.commit();
    }
    return global.commit(compare, applied);
  }

  @Override
  public int word(long address) {
    return global.word(address);
  }

  @Override
  public void line(long address, int[] to, int at) {
    if (!global.copyLine(address, to, at)) {
      SmSpaces.super.line(address, to, at);
    }
  }
}
