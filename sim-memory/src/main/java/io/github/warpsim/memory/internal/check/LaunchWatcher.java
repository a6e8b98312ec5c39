package io.github.warpsim.memory.internal.check;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.internal.space.Addresses;
import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.BlockView;
import io.github.warpsim.core.spi.Consistency;
import io.github.warpsim.core.spi.GlobalView;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.ByteSet;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.StateSpace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows one launch, and hands each event to the part that it concerns. */
final class LaunchWatcher implements Observer {
  /** Shared addresses start above what the driver keeps, and arrays may be padded to align them. */
  private static final int SHARED_SLACK = 8192;

  private final DeviceMemory memory;
  private final Census census;
  private final Event event;
  private final Reports reports;
  private final SameValues sameValues;
  private final Conflicts conflicts;
  private final Unwritten unwritten;
  private final Flags flags;
  private final Resident[][] residents;
  private final Map<Allocation, Shadow> shadows = new HashMap<>();

  LaunchWatcher(
      DeviceMemory memory, LaunchInfo launch, Consistency consistency, Consumer<Finding> findings) {
    this.memory = memory;
    int sms = launch.parameters().integer("sm.count");
    census = new Census(launch, consistency);
    event = new Event(census);
    reports = new Reports(census, event, findings);
    sameValues = new SameValues(census, event, sms);
    conflicts = new Conflicts(census, event, reports, sameValues);
    unwritten = new Unwritten(census.roles, event, reports);
    flags = new Flags(sms, consistency.plainFlags());
    residents = new Resident[sms][0];
  }

  @Override
  public void blockStarted(BlockView block) {
    int sm = block.sm();
    if (block.slot() >= residents[sm].length) {
      residents[sm] = Arrays.copyOf(residents[sm], block.slot() + 1);
    }
    if (residents[sm][block.slot()] == null) {
      int sharedEnd = (int) census.launch.resources().sharedBytes() + SHARED_SLACK;
      residents[sm][block.slot()] = new Resident(census, sharedEnd);
    }
    resident(block).start(census.add(block));
  }

  @Override
  public void access(Access access, GlobalView view) {
    StateSpace space = access.space();
    Site.Operation operation = access.site().operation();
    if (space == StateSpace.CONST
        || space == StateSpace.PARAM
        || (operation != Site.Operation.LOAD && !operation.writes())) {
      return;
    }
    Resident resident = aim(access, view);
    reports.nextAccess();
    if (space == StateSpace.LOCAL) {
      int end = (int) (access.base() + access.pattern().highest()) + access.bytes();
      unwritten.localAccess(resident.localWritten(event.warp.index, end));
    } else if (operation == Site.Operation.LOAD) {
      load(resident);
    } else {
      write(resident);
    }
  }

  private Resident aim(Access access, GlobalView view) {
    WarpView warp = access.warp();
    Resident resident = resident(warp.block());
    event.access = access;
    event.memory = view;
    event.role = census.roles.of(access.site());
    event.warp = resident.order.warps[warp.index()];
    stamp();
    return resident;
  }

  private void stamp() {
    event.stamp =
        census.stamps.of(event.warp.block.nowStamp(), event.role.number, event.warp.index);
  }

  private void load(Resident resident) {
    if (event.role.observes()) {
      flags.load(event, resident.sharedSignals);
      observed();
    }
    check(resident);
  }

  private void write(Resident resident) {
    Access access = event.access;
    Role role = event.role;
    BlockHistory block = event.warp.block.history;
    if (role.releases()) {
      event.warp.fence(access.mask(), Site.Ordering.RELEASE, role.site.scope());
    }
    boolean mayRaise = flags.mayRaise(event);
    if (mayRaise && (role.strong() || census.consistency.plainFlags())) {
      event.warp.block.tick();
      stamp();
      block.raise(access.base(), event.stamp);
    }
    sameValues.storing(block.sm, event.memory);
    event.warp.storeSites |= 1L << role.number;
    check(resident);
    if (role.site.operation() == Site.Operation.STORE) {
      if (mayRaise) {
        flags.store(event, resident.sharedSignals);
      }
    } else if (access.space() == StateSpace.GLOBAL) {
      flags.globalAtomicIssued(event);
    }
  }

  private void check(Resident resident) {
    Access access = event.access;
    event.lanes = access.mask();
    if (access.space() == StateSpace.SHARED) {
      // What lies below is the toolkit's scratch, which has a protocol of its own.
      if (access.base() >= Addresses.FIRST_SHARED) {
        check(resident.shared, resident.sharedWritten, 0);
      }
    } else if (((WarpAccess) access).buffer instanceof Allocation buffer) {
      check(buffer);
    } else {
      for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
        event.lanes = Integer.lowestOneBit(todo);
        check(
            Objects.requireNonNull(
                memory.find(access.address(Integer.numberOfTrailingZeros(todo)))));
      }
    }
  }

  private void check(Allocation buffer) {
    Shadow shadow = shadows.get(buffer);
    if (shadow == null) {
      shadow = new Shadow(census, buffer.start(), buffer.bytes(), false);
      shadows.put(buffer, shadow);
    }
    check(shadow, buffer.written(), buffer.start());
  }

  private void check(Shadow shadow, @Nullable ByteSet written, long start) {
    event.shadow = shadow;
    if (written != null) {
      unwritten.access(written, start);
    }
    if (event.role.writes) {
      conflicts.write();
    } else {
      conflicts.read();
    }
  }

  @Override
  public void atomicApplied(Access access, GlobalView view) {
    if (access.space() != StateSpace.LOCAL) {
      flags.atomicApplied(event, aim(access, view).sharedSignals);
      observed();
    }
  }

  private void observed() {
    if (event.role.use != Polls.Use.DATA) {
      event.warp.block.observed.add(event.access.base(), event.stamp);
    }
    if (event.role.acquires()) {
      event.warp.fence(event.access.mask(), Site.Ordering.ACQUIRE, event.role.site.scope());
    }
  }

  @Override
  public void fence(WarpView warp, int lanes, Site.Ordering ordering, Site.Scope scope) {
    order(warp.block()).warps[warp.index()].fence(lanes, ordering, scope);
  }

  @Override
  public void warpSynchronised(WarpView warp, int lanes, boolean ordersMemory) {
    if (ordersMemory) {
      order(warp.block()).warps[warp.index()].synchronise(lanes, warp.liveLanes());
    }
  }

  @Override
  public void barrierReached(
      WarpView warp, int lanes, int barrier, boolean waits, Instruction instruction) {
    // The thread count is the optional operand after the barrier's number.
    boolean counted = instruction.operands().size() == (instruction.has("red") ? 4 : 2);
    order(warp.block()).reach(barrier, warp.index(), lanes, waits, counted);
  }

  @Override
  public void barrierReleased(BlockView block, int barrier) {
    Resident resident = resident(block);
    if (resident.order.release(barrier, block.warps())) {
      resident.shared.settle();
    }
  }

  @Override
  public void mbarrierArrived(WarpView warp, int lanes, long address) {
    BlockOrder block = order(warp.block());
    block.mbarrier(address).arrive(block.warps[warp.index()], lanes);
  }

  @Override
  public void mbarrierCompleted(BlockView block, long address) {
    order(block).mbarrier(address).complete();
  }

  @Override
  public void mbarrierPassed(WarpView warp, int lanes, long address) {
    BlockOrder block = order(warp.block());
    block.mbarrier(address).pass(block.warps[warp.index()], lanes);
  }

  @Override
  public void committing(int sm) {
    flags.committing(sm);
  }

  @Override
  public void epochEnded() {
    flags.finishCommit();
  }

  @Override
  public void launchEnded() {
    reports.finish();
  }

  private Resident resident(BlockView block) {
    return residents[block.sm()][block.slot()];
  }

  private BlockOrder order(BlockView block) {
    return resident(block).order;
  }
}
