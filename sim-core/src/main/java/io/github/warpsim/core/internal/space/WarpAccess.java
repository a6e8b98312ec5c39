package io.github.warpsim.core.internal.space;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.BlockView;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.UndefinedBits;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.StateSpace;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The mutable record behind an {@link Access}. Each host thread has one for each site, so that what
 * the site did last time is at hand.
 */
@SuppressWarnings("NullAway.Init") // the executing warp fills it before each use
public final class WarpAccess implements Access {
  public Site site;
  public WarpView warp;
  public StateSpace space;
  public int bytes;
  public long base;
  public LanePattern pattern;

  /**
   * Word {@code i} of lane {@code l} is {@code data[frame + planes[i] + l]}. An atomic's operand
   * comes first and is replaced by the old value; its comparand follows.
   */
  public int[] data;

  public int frame;
  public int[] planes;

  /** The block's shared memory, or the warp's stacks with word {@code w} at {@code 32 w + lane}. */
  public int[] backing;

  /** The block of the cluster whose shared memory that is; null for the warp's own. */
  public @Nullable BlockView holder;

  public boolean remote;

  /** The first local address that is past the stack. */
  public int localEnd;

  /** Where the frame of the site's function starts, and where its variables are in that, by id. */
  public int localFrame;

  public Map<Integer, Integer> stackOffsets = Map.of();

  public AtomicOperation update;

  /** The bytes that {@link #update} works on at a time. */
  public int elementBytes;

  /** What the check found to hold every lane; null if they span several buffers. */
  public @Nullable Object buffer;

  /** The variable that the site's addresses come from, if one is known in {@link #tracedIn}. */
  public @Nullable Region origin;

  public @Nullable StateSpace tracedIn;

  /** The bases for which the last check holds, as long as the access {@link #keepsShape}. */
  public long leastBase;

  public long greatestBase = -1;

  /**
   * If all lanes take part, in equal runs of consecutive elements: the lanes of a run. Or else 0.
   */
  public int runLanes;

  /** Where the launch's footprint took the site's last access. */
  public @Nullable Object touchMemo;

  public boolean inHostMemory;
  public int missedLanes;
  public int leastPasses;

  /** The undefined bits of the data, if it has any. */
  public @Nullable UndefinedBits undefined;

  /** Whether the load's step will take {@link #undefined} on with the data. */
  public boolean passesUndefined;

  private @Nullable TextureFetch fetch;
  private @Nullable LanePattern lastPattern;
  private long lastGeneration;
  private @Nullable StateSpace lastSpace;
  private int lastBytes;

  /** Whether a store must say if it changed memory. */
  public boolean compare;

  /** Whether a store or atomic to shared or local memory is known to have changed any of it. */
  public boolean changed;

  /** Says where the lanes' data is. */
  public void useData(int[] words, int start, int[] offsets) {
    frame = start;
    // Storing a reference costs the collector's bookkeeping.
    if (data != words) {
      data = words;
    }
    if (planes != offsets) {
      planes = offsets;
    }
  }

  /** Sets its space and pattern, which mostly stay the same. */
  @SuppressWarnings("ReferenceEquality") // only to spare the store
  public void shape(StateSpace newSpace, LanePattern newPattern) {
    if (space != newSpace || pattern != newPattern) {
      space = newSpace;
      pattern = newPattern;
    }
  }

  /** Returns whether its pattern, space and width are as they were when this was last asked. */
  @SuppressWarnings("ReferenceEquality") // a generation means something for one instance only
  public boolean keepsShape() {
    if (pattern == lastPattern
        && pattern.generation() == lastGeneration
        && space == lastSpace
        && bytes == lastBytes) {
      return true;
    }
    lastPattern = pattern;
    lastGeneration = pattern.generation();
    lastSpace = space;
    lastBytes = bytes;
    return false;
  }

  /**
   * Tells whether an access with a pattern and a base is as the last one that was checked, and
   * within the same bounds.
   */
  @SuppressWarnings("ReferenceEquality") // a generation means something for one instance only
  public boolean isCheckedFor(LanePattern next, long nextBase) {
    return nextBase <= greatestBase
        && nextBase >= leastBase
        && (nextBase & bytes - 1) == 0
        && next == lastPattern
        && next.generation() == lastGeneration;
  }

  /** Returns what a texture access asks, and the texels that it reads. */
  public TextureFetch fetch() {
    if (fetch == null) {
      fetch = new TextureFetch();
    }
    return fetch;
  }

  /** Returns the 32-bit words of each lane's data. */
  public int words() {
    return (bytes + 3) >> 2;
  }

  @Override
  public Site site() {
    return site;
  }

  @Override
  public WarpView warp() {
    return warp;
  }

  @Override
  public StateSpace space() {
    return space;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public long base() {
    return base;
  }

  @Override
  public LanePattern pattern() {
    return pattern;
  }

  @Override
  public int word(int lane, int index) {
    return data[frame + planes[index] + lane];
  }

  @Override
  public void setWord(int lane, int index, int value) {
    data[frame + planes[index] + lane] = value;
  }

  @Override
  public @Nullable UndefinedBits undefined() {
    return undefined;
  }

  @Override
  public @Nullable UndefinedBits markUndefined() {
    if (passesUndefined && undefined == null) {
      undefined = new UndefinedBits(words());
    }
    return undefined;
  }

  /** Asks the observer of the next load for its undefined bits, or gives it those of a store. */
  public void followUndefined(@Nullable UndefinedBits stored) {
    passesUndefined = true;
    undefined = stored;
  }

  @Override
  public boolean inHostMemory() {
    return inHostMemory;
  }

  @Override
  public int leastPasses() {
    return leastPasses;
  }

  @Override
  public int missedLanes() {
    return missedLanes & mask();
  }

  @Override
  public int taps() {
    return fetch == null ? 0 : fetch.taps;
  }

  @Override
  public long texel(int lane, int tap) {
    return fetch().texels[tap][lane];
  }

  @Override
  public BlockView holder() {
    return holder == null ? warp.block() : holder;
  }

  @Override
  public boolean remote() {
    return remote;
  }
}
