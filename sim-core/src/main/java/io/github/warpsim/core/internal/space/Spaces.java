package io.github.warpsim.core.internal.space;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.spi.ByteSet;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.ptx.StateSpace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/** The memory that holds a device's data. */
public interface Spaces {
  LaunchSpaces open(Layout layout);

  /**
   * The memory that a launch is given.
   *
   * @param parameters the arguments' bytes, as words
   * @param sharedEnd the first shared address that is not the block's
   * @param variables the shared variables and the parameters, for naming them
   */
  record Layout(
      ModuleImage module,
      int[] parameters,
      int sharedEnd,
      Map<StateSpace, List<Region>> variables) {

    /** Returns the first shared address that is the block's. */
    public int sharedStart() {
      long start = Addresses.FIRST_SHARED;
      for (Region variable : variables.getOrDefault(StateSpace.SHARED, List.of())) {
        start = Math.min(start, variable.start());
      }
      return (int) start;
    }
  }

  /** The memory of one launch. */
  interface LaunchSpaces {
    /** Sets how many ranges of device memory each new SM adds to the footprint. */
    void recordUpTo(long rangesPerSm);

    /** Returns the footprint, and forgets it. Called when the launch has ended. */
    List<Touch> takeTouches();

    SmSpaces newSm();

    /** Returns a view for an SM that repeats accesses, which adds nothing to the footprint. */
    SmSpaces newRepeatingSm();

    /**
     * Tells whether it has written a buffer that any of the instructions with these ids has read.
     */
    boolean wroteInputOf(IntPredicate readers);

    /** Starts to keep what stores and atomics replace in global memory. */
    void beginTrial();

    /** Returns the memory that this takes so far. */
    long trialBytes();

    /** Stops that, and puts it all back unless the trial is to stand. */
    void endTrial(boolean stands);

    /** Returns the findings that did not end the launch. Called when the launch has ended. */
    List<Finding> warnings();

    /** Returns the buffer or variable that holds an address, or else is nearest. */
    Optional<Region> region(StateSpace space, long address);

    /** See {@link io.github.warpsim.core.spi.LaunchInfo#writtenBytes}. */
    Optional<ByteSet> writtenBytes(Region buffer);

    /** Gives a buffer a set of {@link #writtenBytes}, if it has none and can have one. */
    void startTrackingWrites(Region buffer);

    /** From now on no check adds the launch's stores to {@link #writtenBytes}. */
    void stopTrackingWrites();
  }
}
