package io.github.warpsim.core.internal.exec;

import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.SourceLine;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lanes of a warp that are at the same place and run together. A warp starts as one path; a
 * divergent branch splits it, and paths merge where they meet again.
 *
 * <p>Varying values are in the warp's registers, which paths share since their lanes differ. Each
 * path has its own scalars, so a value that is uniform within a branch costs one operation.
 */
@SuppressWarnings("NullAway.Init") // a path is pooled, and is given its block when it starts
public final class Path {
  /** Whether a path can run. */
  public enum State {
    READY,
    AT_BARRIER,
    AT_COLLECTIVE,
    AT_MBARRIER,
    AWAITING_COMMIT
  }

  private static final CallSite[] NO_CALLS = {};
  private static final int DEEPEST_SHOWN = 32;

  public final Warp warp;
  public final SpinWatch spin = new SpinWatch();

  /** The requests that the current block has made, in timing mode. */
  public final RequestTrace trace = new RequestTrace();

  public int mask;
  public CodeBlock block;
  public State state = State.READY;
  public long[] scalars = {};

  /** Where the current function's frame starts: in the registers, the scalars and the stack. */
  public int frame;

  public int scalarFrame;
  public int localFrame;

  /** What a path that is not ready waits at. */
  public @Nullable Waitable waitingAt;

  /** The lanes that a waiting collective needs, or the barrier or mbarrier waited at. */
  public int waitingFor;

  /** The cycle at which it went to sleep on an mbarrier. */
  long asleepSince;

  /** How many of its atomics have a result that is not there yet. */
  int pendingAtomics;

  /** The site, space, address and first word of the lowest lane's latest load; site -1 if none. */
  int lastLoadSite;

  boolean lastLoadShared;
  long lastLoadAddress;
  int lastLoadWord;

  int step;
  long rank;
  int depth;
  CallSite[] calls = NO_CALLS;

  /** For each call in progress, the {@link #localFrame} of its caller. */
  int[] callerFrames = {};

  Path(Warp warp) {
    this.warp = warp;
  }

  void start(Routine kernel, int lanes) {
    mask = lanes;
    state = State.READY;
    frame = 0;
    scalarFrame = 0;
    localFrame = 0;
    depth = 0;
    pendingAtomics = 0;
    lastLoadSite = -1;
    if (scalars.length < kernel.scalars) {
      scalars = new long[kernel.scalars];
    }
    spin.reset();
    enter(kernel);
  }

  /** Moves some of this path's lanes to a new path at the same place, and returns it. */
  public Path split(int lanes) {
    Path other = warp.paths.add();
    mask &= ~lanes;
    other.mask = lanes;
    other.block = block;
    other.step = step;
    other.rank = rank;
    other.state = State.READY;
    other.frame = frame;
    other.scalarFrame = scalarFrame;
    other.localFrame = localFrame;
    other.depth = depth;
    other.pendingAtomics = 0;
    other.lastLoadSite = lastLoadSite;
    other.lastLoadShared = lastLoadShared;
    other.lastLoadAddress = lastLoadAddress;
    other.lastLoadWord = lastLoadWord;
    if (other.scalars.length < scalars.length) {
      other.scalars = new long[scalars.length];
    }
    System.arraycopy(scalars, 0, other.scalars, 0, scalarFrame + block.routine.scalars);
    if (other.calls.length < depth) {
      other.calls = new CallSite[calls.length];
      other.callerFrames = new int[calls.length];
    }
    System.arraycopy(calls, 0, other.calls, 0, depth);
    System.arraycopy(callerFrames, 0, other.callerFrames, 0, depth);
    other.spin.copy(spin);
    return other;
  }

  /** Goes to a block of the same function. */
  public void jump(CodeBlock target) {
    boolean backEdge = target.rank <= block.rank;
    moveTo(target);
    if (backEdge) {
      rank = target.latchRank;
      spin.lap(this);
    }
  }

  private void moveTo(CodeBlock target) {
    block = target;
    rank = target.rank;
    step = 0;
    spin.moved(this);
  }

  /** Returns the first local address past the current function's variables. */
  int frameEnd() {
    return localFrame + block.routine.localBytes;
  }

  /** Returns how many calls are in progress. */
  public int depth() {
    return depth;
  }

  /**
   * Clears the varying values that a function may read before it sets them, so that no result
   * depends on what last used its frame.
   */
  public void clearUnset(int start, Routine routine) {
    for (int plane : routine.entry().livePlanes) {
      for (int todo = mask; todo != 0; todo &= todo - 1) {
        warp.registers[start + plane + Integer.numberOfTrailingZeros(todo)] = 0;
        if (warp.undefined != null) {
          warp.undefined.set(start, plane, Integer.numberOfTrailingZeros(todo), 0);
        }
      }
    }
  }

  /**
   * Copies values, word by word, to varying ones of another frame, and returns whether there were
   * as many words on both sides.
   */
  public boolean pass(List<Value> sources, int start, List<Value> targets) {
    int target = 0;
    boolean high = false;
    for (int i = 0; i < sources.size(); i++) {
      Value source = sources.get(i);
      for (int shift = 0; shift <= (source.wide ? Integer.SIZE : 0); shift += Integer.SIZE) {
        if (target == targets.size()) {
          return false;
        }
        Value value = targets.get(target);
        int plane = high ? value.highSlot : value.slot;
        for (int todo = plane < 0 ? 0 : mask; todo != 0; todo &= todo - 1) {
          int lane = Integer.numberOfTrailingZeros(todo);
          warp.registers[start + plane + lane] = (int) (getLong(source, lane) >>> shift);
          if (warp.undefined != null) {
            warp.undefined.set(
                start, plane, lane, warp.undefined.get(this, source, shift / Integer.SIZE, lane));
          }
        }
        high = value.wide && !high;
        target += high ? 0 : 1;
      }
    }
    return target == targets.size();
  }

  /** Enters a function, whose frame follows the caller's. */
  public void call(CallSite site, Routine callee) {
    if (depth == calls.length) {
      calls = Arrays.copyOf(calls, 2 * depth + 4);
      callerFrames = Arrays.copyOf(callerFrames, calls.length);
    }
    callerFrames[depth] = localFrame;
    calls[depth++] = site;
    Routine caller = block.routine;
    frame += caller.registerWords;
    scalarFrame += caller.scalars;
    localFrame = warp.stackTops.nextFrame(this);
    if (scalars.length < scalarFrame + callee.scalars) {
      scalars = Arrays.copyOf(scalars, 2 * (scalarFrame + callee.scalars));
    }
    enter(callee);
    UndefinedRegisters.markUnset(this);
  }

  private void enter(Routine routine) {
    for (int slot : routine.entry().liveScalars) {
      scalars[scalarFrame + slot] = 0;
    }
    moveTo(routine.entry());
  }

  /** Returns a line of the current function, with the calls in progress added to its frames. */
  SourceLine withCallers(SourceLine line) {
    SourceLine reached = line;
    for (int i = depth - 1; i >= Math.max(0, depth - DEEPEST_SHOWN); i--) {
      CodeBlock from = calls[i].from();
      reached =
          reached.calledFrom(
              from.routine.function.instructions().get(from.source.end() - 1).source());
    }
    return reached;
  }

  /** Returns the innermost call in progress. */
  public CallSite caller() {
    return calls[depth - 1];
  }

  /** Leaves the current function. */
  public void returnToCaller() {
    CallSite site = calls[--depth];
    Routine caller = site.from().routine;
    frame -= caller.registerWords;
    scalarFrame -= caller.scalars;
    warp.stackTops.release(mask, localFrame);
    localFrame = callerFrames[depth];
    block = site.from();
    jump(site.next());
  }

  void noteLoad(AccessSite site, boolean shared, long address, WarpAccess access) {
    lastLoadSite = site.index();
    lastLoadShared = shared;
    lastLoadAddress = address;
    lastLoadWord = access.word(Integer.numberOfTrailingZeros(access.mask()), 0);
  }

  /** Stops the path until {@link Warp#wake}. */
  public void park(State reason, Waitable at) {
    state = reason;
    waitingAt = at;
  }

  /** Returns whether an atomic's result has still to arrive. */
  public boolean awaitsAtomic() {
    return pendingAtomics > 0;
  }

  /** Returns the low 32 bits of a lane's value. */
  public int get(Value value, int lane) {
    return value.varying
        ? warp.registers[frame + value.slot + lane]
        : (int) scalars[scalarFrame + value.slot];
  }

  /** Returns a lane's value; a 32-bit one is extended by its sign. */
  public long getLong(Value value, int lane) {
    if (!value.varying) {
      return scalars[scalarFrame + value.slot];
    }
    int low = warp.registers[frame + value.slot + lane];
    return value.wide ? Bits.join(low, warp.registers[frame + value.highSlot + lane]) : low;
  }

  /** Sets a lane's value, or the path's if it is a scalar. */
  public void set(Value value, int lane, long bits) {
    if (!value.varying) {
      scalars[scalarFrame + value.slot] = value.wide ? bits : (int) bits;
      return;
    }
    warp.registers[frame + value.slot + lane] = (int) bits;
    if (value.wide) {
      warp.registers[frame + value.highSlot + lane] = (int) (bits >>> 32);
    }
  }

  /** Gives the same bits to several lanes. */
  public void fill(Value value, int lanes, long bits) {
    for (int todo = lanes; todo != 0; todo &= todo - 1) {
      set(value, Integer.numberOfTrailingZeros(todo), bits);
    }
  }

  /** Returns the path's lanes whose predicate is true. */
  public int ballot(Value predicate) {
    if (predicate.laneMask) {
      return get(predicate, firstLane()) & mask;
    }
    if (!predicate.varying) {
      return scalars[scalarFrame + predicate.slot] != 0 ? mask : 0;
    }
    int[] registers = warp.registers;
    int plane = frame + predicate.slot;
    int set = 0;
    if (mask == -1
        && Arrays.equals(
            registers,
            plane,
            plane + WarpView.LANES - 1,
            registers,
            plane + 1,
            plane + WarpView.LANES)) {
      return -(registers[plane] & 1);
    }
    for (int lane = 31 - Integer.numberOfLeadingZeros(mask); lane >= 0; lane--) {
      set = set << 1 | registers[plane + lane] & 1;
    }
    return set & mask;
  }

  public int firstLane() {
    return Integer.numberOfTrailingZeros(mask);
  }
}
