package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.space.SmSpaces;
import io.github.warpsim.core.internal.space.Spaces;
import io.github.warpsim.core.spi.ByteSet;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Gives each launch its view of a device's memory. */
public final class DeviceSpaces implements Spaces {
  private final DeviceMemory memory;

  public DeviceSpaces(DeviceMemory memory) {
    this.memory = memory;
  }

  @Override
  public LaunchSpaces open(Layout layout) {
    long launch = memory.startLaunch();
    Allocation constants = ((LoadedModule) layout.module()).constants();
    Regions regions = new Regions(memory, layout);

    List<LoadedModule.Symbol> unset = ((LoadedModule) layout.module()).unsetConstants();
    List<TextureObject> textures = memory.textures().all();
    List<SuspectReads> suspects = new ArrayList<>();
    TouchRecorder touches = new TouchRecorder();
    List<Bounds> allBounds = new ArrayList<>();
    return new LaunchSpaces() {
      @Override
      public void recordUpTo(long rangesPerSm) {
        touches.rangesPerSm = rangesPerSm;
      }

      @Override
      public List<Touch> takeTouches() {
        return touches.touches();
      }

      @Override
      public void beginTrial() {
        memory.undo.active = true;
      }

      @Override
      public long trialBytes() {
        return memory.undo.bytes();
      }

      @Override
      public void endTrial(boolean stands) {
        memory.undo.end(stands, memory);
      }

      @Override
      public boolean wroteInputOf(IntPredicate readers) {
        return memory.uses().all().stream()
            .anyMatch(use -> use.written && use.readers.stream().anyMatch(readers));
      }

      @Override
      public SmSpaces newSm() {
        return newSm(touches);
      }

      @Override
      public SmSpaces newRepeatingSm() {
        return newSm(new TouchRecorder());
      }

      private SmSpaces newSm(TouchRecorder recorder) {
        SuspectReads own = new SuspectReads(unset, textures);
        suspects.add(own);
        KernelHeap.View heap = memory.heap().new View();
        Bounds bounds = new Bounds(memory, heap, layout, constants, regions, launch);
        allBounds.add(bounds);
        return new SmView(
            bounds, memory, heap, constants, layout.parameters(), own, recorder.new View());
      }

      @Override
      public List<Finding> warnings() {
        List<Finding> found =
            new ArrayList<>(SuspectReads.warnings(suspects, layout.module().vocabulary()));
        allBounds.forEach(bounds -> found.addAll(bounds.overruns()));
        return found;
      }

      @Override
      public Optional<Region> region(StateSpace space, long address) {
        return regions.nearest(space, address);
      }

      @Override
      public void startTrackingWrites(Region buffer) {
        Optional.ofNullable(memory.find(buffer.start()))
            .ifPresent(found -> found.startTracking(launch));
      }

      @Override
      public void stopTrackingWrites() {
        memory.allocations().forEach(buffer -> buffer.stopTracking(launch));
      }

      @Override
      public Optional<ByteSet> writtenBytes(Region buffer) {
        return Optional.ofNullable(memory.find(buffer.start())).map(found -> found.written(launch));
      }
    };
  }
}
