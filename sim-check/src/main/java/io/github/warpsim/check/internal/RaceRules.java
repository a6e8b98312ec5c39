package io.github.warpsim.check.internal;

import io.github.warpsim.core.spi.Site;

/**
 * Decides whether two conflicting accesses that nothing orders are a fault. In PTX's memory model
 * only morally strong pairs are not; docs/checking.md lists where these rules follow practice
 * instead, and why.
 */
final class RaceRules {
  private final StampDecoder decoder;
  private final Stamps stamps;
  private final CheckedAccess event;
  private final FaultReports reports;
  private final DoubtfulRaces doubts;
  private final boolean lockstep;
  private final boolean plainFlags;

  RaceRules(StampDecoder decoder, CheckedAccess event, FaultReports reports, DoubtfulRaces doubts) {
    this.doubts = doubts;
    this.decoder = decoder;
    this.event = event;
    this.reports = reports;
    stamps = decoder.stamps;
    lockstep = !decoder.launch.parameters().flag("sm.independentThreads");
    plainFlags = decoder.consistency.plainFlags();
  }

  void judge(long earlier, int lane) {
    SiteRole first = decoder.roleOf(earlier);
    SiteRole second = event.role;
    Site.Scope needed = event.inOwnCluster(earlier) ? Site.Scope.CLUSTER : Site.Scope.DEVICE;
    boolean inScope =
        event.inOwnBlock(earlier) || (first.reaches(needed) && second.reaches(needed));
    if (!first.writes
        && event.inOwnCluster(earlier)
        && earlier < decoder.blockOf(earlier).relaxedStamp) {
      return;
    }
    if (first.strong() && second.strong() && !inScope) {
      reports.narrowScope(earlier, lane);
    } else if (isBesideSwap(first, second) || isBesideSwap(second, first)) {
      return;
    } else if (first.strong() && second.strong() && (first.explicit || second.explicit)) {
      judgeStrong(first, earlier, lane);
    } else if (isBenign(first, earlier, lane)) {
      return;
    } else if (areFencedVolatileStores(first, earlier, lane)) {
      doubts.unlessFlag(
          earlier, lane, FlagReads.Use.POLLED, () -> reports.describeRace(earlier, lane));
    } else if (first.isVolatile && second.isVolatile && event.inOwnWarp(earlier)) {
      reports.warpSynchronous(earlier, lane, lockstep && !isSameStore(earlier, lane));
    } else if (!doubts.unlessUnused(earlier, lane)) {
      reports.race(earlier, lane);
    }
  }

  /** A narrow atomic is a compare-and-swap of the whole word, which keeps the rest as it is. */
  private boolean isBesideSwap(SiteRole swap, SiteRole other) {
    return swap.swaps
        && other.bytes < swap.bytes
        && !event.shadow.swapped().containsAny(event.cell, event.cellBytes);
  }

  private void judgeStrong(SiteRole first, long earlier, int lane) {
    SiteRole second = event.role;
    boolean firstAtomic = first.site.operation().isAtomic();
    boolean secondAtomic = second.site.operation().isAtomic();
    if (firstAtomic && secondAtomic) {
      if (first.atomicBytes != second.atomicBytes && first.atomicBytes * second.atomicBytes != 0) {
        reports.mixedSizes(earlier, lane);
      }
    } else if (first.writes
        && second.writes
        && ((firstAtomic && second.isVolatile) || (secondAtomic && first.isVolatile))) {
      doubts.unlessFlag(
          earlier, lane, FlagReads.Use.TESTED, () -> reports.overwrittenAtomic(earlier, lane));
    }
  }

  private boolean isBenign(SiteRole first, long earlier, int lane) {
    SiteRole second = event.role;

    boolean firstFenced = stamps.has(earlier, Stamps.Mark.FENCED);
    boolean secondFenced = second.writes && event.handedOn(lane).hasFenced();
    return isFlag(first, second, secondFenced)
        || isFlag(second, first, firstFenced)
        || resetsCounter(first.strong() || firstFenced, lane)
        || readsAgreedValue(first, earlier)
        || overwritesFinishedLoad(first, earlier);
  }

  /**
   * A look-back that works in place, as Thrust's do, has no fences: a block loads its tile, passes
   * a barrier, by which the values have arrived, and only then stores the flag that lets later
   * blocks overwrite the tile.
   */
  private boolean overwritesFinishedLoad(SiteRole first, long earlier) {
    return !first.writes
        && !event.shadow.shared
        && !event.inOwnBlock(earlier)
        && earlier < decoder.blockOf(earlier).barrierBeforeFlag
        && event.warp.block.history.loadedFlag;
  }

  /** A flag is polled, or is written after a fence and tested. */
  private boolean isFlag(SiteRole reader, SiteRole writer, boolean fenced) {
    if (!writer.writes) {
      return false;
    }
    boolean visible = writer.strong() || (plainFlags && !event.shadow.shared);
    return switch (reader.use) {
      case POLLED -> visible || fenced;
      case TESTED -> visible && fenced;
      case DATA -> false;
    };
  }

  /** Such stores may be to a flag, as in Peterson's lock. */
  private boolean areFencedVolatileStores(SiteRole first, long earlier, int lane) {
    return first.writes
        && first.isVolatile
        && event.role.writes
        && event.role.isVolatile
        && (stamps.has(earlier, Stamps.Mark.FENCED) || event.handedOn(lane).hasFenced());
  }

  /**
   * The block that draws the last ticket may reset the counter, and the one that takes a lock may
   * release it, though no fence covers the earlier accesses to that very word.
   */
  private boolean resetsCounter(boolean afterFlagAccess, int lane) {
    return afterFlagAccess
        && event.role.site.operation() == Site.Operation.STORE
        && event.warp.block.observed.contains(event.access.address(lane));
  }

  /** Threads that all store one value may read it back. */
  private boolean readsAgreedValue(SiteRole first, long earlier) {
    if (event.role.writes || !stamps.has(earlier, Stamps.Mark.AGREED)) {
      return false;
    }
    return event.inOwnBlock(earlier)
        ? (event.warp.storeSites & 1L << first.number) != 0
        : event.warp.block.hasRun(first.number);
  }

  /** Lockstep does not order two lanes of one instruction. */
  private boolean isSameStore(long earlier, int lane) {
    int other = Stamps.lane(earlier);
    return decoder.roleOf(earlier) == event.role
        && (event.access.mask() >>> other & 1) != 0
        && event.access.address(other) == event.access.address(lane);
  }
}
