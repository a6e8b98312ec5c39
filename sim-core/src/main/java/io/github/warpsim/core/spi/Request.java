package io.github.warpsim.core.spi;

import io.github.warpsim.ptx.StateSpace;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an access asks of the memory hierarchy: 128-byte lines, passes through the banks, or both. A
 * planner fills it, and the hierarchy reads it when the instruction issues. Instances are reused.
 */
public final class Request {
  /** The bytes of a line, in every cache. */
  public static final int LINE_BYTES = 128;

  /** The bytes of a sector, a quarter of a line. */
  public static final int SECTOR_BYTES = 32;

  /** For each line, its address and then its lanes above its words. */
  private long[] lines = new long[64];

  private int count;
  private int passes;
  private int scheduler;
  private int excess;
  private int bytesPerLane;
  private boolean inHostMemory;
  private StateSpace space = StateSpace.GLOBAL;
  private @Nullable Site site;

  /** Empties the request and says whose it is. */
  public void reset(Site site, StateSpace space, int bytesPerLane, boolean inHostMemory) {
    this.site = site;
    this.space = space;
    this.bytesPerLane = bytesPerLane;
    this.inHostMemory = inHostMemory;
    count = 0;
    passes = 0;
    excess = 0;
  }

  /**
   * Adds a line. A chip that fetches one line in several transactions adds it several times.
   *
   * @param address of its first byte
   * @param words bit i is set if its 4-byte word i is wanted
   * @param lanes how many lanes touch it
   */
  public void addLine(long address, int words, int lanes) {
    int at = 2 * count++;
    if (at == lines.length) {
      lines = Arrays.copyOf(lines, 2 * at);
    }
    lines[at] = address;
    lines[at + 1] = (long) lanes << 32 | Integer.toUnsignedLong(words);
  }

  /** Sets what {@link #passes()} returns. */
  public void setPasses(int passes) {
    this.passes = passes;
  }

  /** Sets what {@link #excess()} returns. */
  public void setExcess(int excess) {
    this.excess = excess;
  }

  /** Returns the instruction that makes it. */
  public Site site() {
    return Objects.requireNonNull(site);
  }

  /** Returns its space, which is never generic. */
  public StateSpace space() {
    return space;
  }

  /** Returns the bytes that each lane moves. */
  public int bytesPerLane() {
    return bytesPerLane;
  }

  /** Returns whether it goes over the host link. */
  public boolean inHostMemory() {
    return inHostMemory;
  }

  /** Returns how many lines it has: none in the block's own shared memory. */
  public int lineCount() {
    return count;
  }

  /** Returns the address of a line's first byte. */
  public long line(int index) {
    return lines[2 * index];
  }

  /** Returns a line's 4-byte words that are wanted, one bit for each. */
  public int words(int index) {
    return (int) lines[2 * index + 1];
  }

  /** Returns how many lanes touch a line. */
  public int lanes(int index) {
    return (int) (lines[2 * index + 1] >>> 32);
  }

  /** Returns a line's 32-byte sectors that hold a wanted word, as four bits. */
  public int sectors(int index) {
    return sectorsOf(words(index));
  }

  /** Returns the sectors that hold any of the given words of a line, as four bits. */
  public static int sectorsOf(int words) {
    int any = ((words & 0x7F7F7F7F) + 0x7F7F7F7F | words) & 0x80808080;
    return (any >>> 7) * 0x01020408 >>> 24;
  }

  /**
   * Returns how often the instruction is replayed: its passes through the banks, the distinct
   * addresses of a constant load, or the most lanes of a global atomic on one address.
   */
  public int passes() {
    return passes;
  }

  /**
   * Returns how much worse than ideal the access is, in any unit. Each instruction's worst access
   * is kept as its {@link AccessSample}.
   */
  public int excess() {
    return excess;
  }

  /** Returns which of its SM's schedulers issued it. */
  public int scheduler() {
    return scheduler;
  }

  public void setScheduler(int index) {
    scheduler = index;
  }
}
