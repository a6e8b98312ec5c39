package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.StateSpace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where a site last pointed on one host thread. Most sites keep their pattern and move their base.
 */
public final class SiteCursor {
  private static final int[] ZEROS = new int[WarpView.LANES];

  public final AccessSite site;
  public final WarpAccess access = new WarpAccess();

  /** Whether the site loads from global memory, or stores to it, and names that space. */
  final boolean loadsGlobal;

  final boolean storesGlobal;

  /** The address of the lowest lane, and the pattern, before a generic address is resolved. */
  long base;

  LanePattern pattern;

  private final LanePattern own = new LanePattern();

  /**
   * The low words of {@link #own}'s offsets, or those of an index. A gather's pattern is seldom
   * seen twice, so they are worked out only when another seems to be the same.
   */
  private final int[] offsets = new int[WarpView.LANES];

  private long offsetsAt = -1;

  /** Where the array starts that an index points into. */
  private long arrayStart;

  /** For a site whose pattern follows from one number: that number, as of {@link #keyedAt}. */
  private long key;

  private long keyedAt = -1;

  /** How far the base then was from the origin that came with the key. */
  private long lead;

  SiteCursor(AccessSite site) {
    this.site = site;
    boolean global = site.space() == StateSpace.GLOBAL;
    loadsGlobal = global && site.site().operation() == Site.Operation.LOAD;
    storesGlobal = global && site.site().operation() == Site.Operation.STORE;
    pattern = own;
    access.site = site.site();
    access.space = site.space();
    access.bytes = site.bytes();
    access.pattern = own;
    access.missedLanes = -1;
  }

  /** Points the given lanes at addresses, which are indexed by lane. */
  public void aim(int lanes, long[] addresses) {
    base = own.set(lanes, addresses);
  }

  /** Notes the number that the present pattern follows from, and an address that moves with it. */
  public void aimedBy(long number, long origin) {
    lead = base - origin;
    key = number;
    keyedAt = own.generation();
  }

  /** Tells whether the pattern is still the one that followed from a number. */
  public boolean isAimedBy(long number) {
    return key == number && keyedAt == own.generation();
  }

  /** Keeps the pattern, and moves it with its origin. */
  public void moveTo(long origin) {
    base = origin + lead;
  }

  /** Points the given lanes at a register, or at nothing, plus an offset. */
  public void aim(Path path, int lanes, @Nullable Value register, long offset) {
    long first =
        register == null ? 0 : path.getLong(register, Integer.numberOfTrailingZeros(lanes));
    boolean unchanged =
        own.mask() == lanes
            && (register == null || !register.varying
                ? own.stride() == 0
                : matches(path, register, first));
    if (!unchanged) {
      aim(lanes, addresses(path, lanes, register));
    }
    base = first + offset;
  }

  private static long[] addresses(Path path, int lanes, @Nullable Value register) {
    long[] addresses = path.warp.sm.worker.laneValues;
    if (register == null || !register.varying) {
      Arrays.fill(addresses, 0);
      return addresses;
    }
    int[] registers = path.warp.registers;
    int low = path.frame + register.slot;
    int high = register.wide ? path.frame + register.highSlot : -1;
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      int word = registers[low + lane];
      addresses[lane] = high < 0 ? word : Bits.join(word, registers[high + lane]);
    }
    return addresses;
  }

  /** Points the given lanes at elements of an array, whose size is the scale. */
  public void aim(Path path, int lanes, long start, Value index, int scale, boolean signed) {
    long first = widen(path.get(index, Integer.numberOfTrailingZeros(lanes)), signed);
    // Equal differences of 32-bit indices mean equal offsets, unless an index wraps round.
    long fromLeast = (signed ? first - Integer.MIN_VALUE : first) * scale;
    boolean unchanged =
        own.mask() == lanes
            && fromLeast + own.lowest() >= 0
            && fromLeast + own.highest() < (long) scale << Integer.SIZE
            && (index.varying ? repeats(path, index.slot, (int) first, scale) : own.stride() == 0);
    if (!unchanged && index.varying) {
      own.setIndexed(lanes, path.warp.registers, path.frame + index.slot, scale, signed);
    } else if (!unchanged) {
      own.setIndexed(lanes, ZEROS, 0, scale, signed);
    }
    arrayStart = start;
    base = start + first * scale;
  }

  private static long widen(int index, boolean signed) {
    return signed ? index : Bits.widenUnsigned(index);
  }

  /** Points the lanes at the same elements as an earlier site of the block, in another array. */
  public void followInto(SiteCursor leader, long start) {
    follow(leader, start - leader.arrayStart);
  }

  /** Points the lanes where an earlier site of the same block did, plus a distance. */
  public void follow(SiteCursor leader, long distance) {
    base = leader.base + distance;
    if (pattern != leader.pattern) {
      pattern = leader.pattern;
    }
  }

  /** Returns the access that it has been aimed for, in the space that its instruction names. */
  public WarpAccess describe(Path path) {
    access.warp = path.warp;
    access.base = base;
    access.shape(site.space(), pattern);
    return access;
  }

  /** Compares low words, which is enough while no lane's offset carries into the high word. */
  private boolean matches(Path path, Value register, long first) {
    long low = register.wide ? first & 0xFFFF_FFFFL : first - Integer.MIN_VALUE;
    if ((own.highest() | -own.lowest()) >>> 30 != 0
        || (low + own.lowest() | low + own.highest()) >>> 32 != 0) {
      return false;
    }
    return repeats(path, register.slot, (int) first, 1)
        && (!register.wide || isAll(path, register.highSlot, Bits.high(first)));
  }

  /** Tells whether the lanes' words, times a scale, are as far from the first's as before. */
  private boolean repeats(Path path, int slot, int first, int scale) {
    int last = WarpView.LANES - 1 - Integer.numberOfLeadingZeros(own.mask());
    int distance = path.warp.registers[path.frame + slot + last] - first;
    if (distance * scale != (int) own.offset(last)) {
      return false;
    }
    if (offsetsAt != own.generation()) {
      narrowOffsets(scale);
    }
    return differences(path, slot, first) == 0;
  }

  private void narrowOffsets(int scale) {
    int shift = Integer.numberOfTrailingZeros(scale);
    for (int todo = own.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      offsets[lane] =
          (int) (scale == 1 << shift ? own.offset(lane) >> shift : own.offset(lane) / scale);
    }
    offsetsAt = own.generation();
  }

  /** Returns zero if each lane's word is the first's plus its offset. */
  private int differences(Path path, int slot, int first) {
    int[] registers = path.warp.registers;
    int plane = path.frame + slot;
    int difference = 0;
    if (own.mask() == -1) {
      for (int lane = 0; lane < WarpView.LANES; lane++) {
        difference |= registers[plane + lane] - offsets[lane] ^ first;
      }
      return difference;
    }
    for (int todo = own.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      difference |= registers[plane + lane] - offsets[lane] ^ first;
    }
    return difference;
  }

  /** Returns whether every lane has the same word as the first. */
  private boolean isAll(Path path, int slot, int first) {
    int[] registers = path.warp.registers;
    int plane = path.frame + slot;
    if (own.mask() == -1) {
      int end = plane + WarpView.LANES;
      return Arrays.equals(registers, plane, end - 1, registers, plane + 1, end);
    }
    int difference = 0;
    for (int todo = own.mask(); todo != 0; todo &= todo - 1) {
      difference |= registers[plane + Integer.numberOfTrailingZeros(todo)] ^ first;
    }
    return difference == 0;
  }
}
