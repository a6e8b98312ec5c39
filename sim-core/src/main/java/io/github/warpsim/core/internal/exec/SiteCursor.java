package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.LanePattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a site last pointed on one host thread. Most sites keep their pattern and move their base.
 */
public final class SiteCursor {
  public final AccessSite site;
  public final WarpAccess access = new WarpAccess();

  /** The address of the lowest lane, and the pattern, before a generic address is resolved. */
  long base;

  LanePattern pattern;

  private final LanePattern own = new LanePattern();

  /** The low words of {@link #own}'s offsets, valid if {@link #narrow}. */
  private final int[] offsets = new int[Integer.SIZE];

  private boolean narrow;

  SiteCursor(AccessSite site) {
    this.site = site;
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
    narrow = own.highest() - own.lowest() >>> 31 == 0 && own.lowest() > Integer.MIN_VALUE;
    for (int lane = 0; lane < offsets.length; lane++) {
      offsets[lane] = (int) own.offset(lane);
    }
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
      long[] addresses = path.warp.sm.worker.laneValues;
      for (int todo = lanes; todo != 0; todo &= todo - 1) {
        int lane = Integer.numberOfTrailingZeros(todo);
        addresses[lane] = register == null ? 0 : path.getLong(register, lane);
      }
      aim(lanes, addresses);
    }
    base = first + offset;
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
    access.pattern = pattern;
    return access;
  }

  /** Compares low words, which is enough while no lane's offset carries into the high word. */
  private boolean matches(Path path, Value register, long first) {
    long low = register.wide ? first & 0xFFFF_FFFFL : first - Integer.MIN_VALUE;
    if (!narrow || (low + own.lowest() | low + own.highest()) >>> 32 != 0) {
      return false;
    }
    int[] registers = path.warp.registers;
    int lowPlane = path.frame + register.slot;
    int highPlane = path.frame + register.highSlot;
    int difference = 0;
    if (own.mask() == -1) {
      for (int lane = 0; lane < Integer.SIZE; lane++) {
        difference |= registers[lowPlane + lane] - offsets[lane] ^ (int) first;
      }
      for (int lane = 0; register.wide && lane < Integer.SIZE; lane++) {
        difference |= registers[highPlane + lane] ^ Bits.high(first);
      }
      return difference == 0;
    }
    for (int todo = own.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      difference |= registers[lowPlane + lane] - offsets[lane] ^ (int) first;
      difference |= register.wide ? registers[highPlane + lane] ^ Bits.high(first) : 0;
    }
    return difference == 0;
  }
}
