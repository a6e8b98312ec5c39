package io.github.warpsim.check.internal;

import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the memory model treats one instruction: weak or strong, data or flag, cached or not. */
final class SiteRole {
  /** Its number in stamps. */
  final int number;

  final Site site;
  final boolean writes;

  /** Whether it is an atomic, or a load or store with an explicit ordering and scope. */
  final boolean explicit;

  final boolean isVolatile;

  /** Whether it is a load that an incoherent cache may serve. */
  final boolean cached;

  final FlagReads.Use use;

  /** The asynchronous operation that it is a part of, if any. */
  final Flight.@Nullable Kind async;

  /** The bytes of each lane. */
  final int bytes;

  /** Whether it is a load that {@linkplain LoadUses#guesses only guesses}. */
  final boolean guesses;

  /** Whether it is a compare-and-swap. */
  final boolean swaps;

  /** The bytes that an atomic updates in one step, or 0 if its instruction does not say. */
  final int atomicBytes;

  /** The pattern of its latest access, good while the pattern's generation stays. */
  @Nullable LanePattern lastPattern;

  long lastGeneration;
  int lastPatternNumber;

  SiteRole(int number, Site site, int bytes, boolean cached, FlagReads.Use use, boolean guesses) {
    this.bytes = bytes;
    this.guesses = guesses;
    swaps = site.instruction().has("cas");
    atomicBytes = site.operation().isAtomic() ? atomicBytes(site) : 0;
    this.number = number;
    this.site = site;
    this.cached = cached;
    this.use = use;
    writes = site.operation().writes();
    async = Flight.Kind.of(site.instruction());
    isVolatile = site.ordering() == Site.Ordering.VOLATILE;
    explicit =
        site.operation().isAtomic() || (!isVolatile && site.ordering() != Site.Ordering.WEAK);
  }

  boolean strong() {
    return explicit || isVolatile;
  }

  boolean releases() {
    return writes && orders(Site.Ordering.RELEASE);
  }

  boolean acquires() {
    return site.operation() != Site.Operation.STORE && orders(Site.Ordering.ACQUIRE);
  }

  private boolean orders(Site.Ordering half) {
    Site.Ordering ordering = site.ordering();
    return ordering == half || ordering == Site.Ordering.ACQ_REL || ordering == Site.Ordering.SC;
  }

  /** Returns whether it may read a flag, and so learn what the flag's writer released. */
  boolean observes() {
    return use != FlagReads.Use.DATA || (strong() && site.operation() != Site.Operation.STORE);
  }

  /** Returns whether its scope is at least as wide as the given one. */
  boolean reaches(Site.Scope scope) {
    return !explicit || site.scope().compareTo(scope) >= 0;
  }

  boolean usesReadOnlyPath() {
    return cached && site.cacheOperator() == Site.CacheOperator.NC;
  }

  private static int atomicBytes(Site site) {
    List<Type> types = site.instruction().types();
    if (types.isEmpty()) {
      return 0;
    }
    Type type = types.get(types.size() - 1);
    return type.ptxName().endsWith("x2") ? type.bytes() / 2 : type.bytes();
  }

  String noun() {
    if (async != null) {
      return (writes ? "store of a " : "load of a ") + async.noun;
    }

    if (site.operation().isAtomic()) {
      return "atomic";
    }
    return (isVolatile ? "volatile " : "") + (writes ? "store" : "load");
  }
}
