package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.cache.Exchange;
import io.github.warpsim.cache.L2Route;
import io.github.warpsim.cache.Retention;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.StateSpace;
import java.util.List;

/**
 * The way that one instruction's accesses take through the caches, worked out once from its space,
 * cache operator, ordering and eviction hints (PTX ISA, "Cache Operators").
 *
 * @param hits the counter of its hits beside the SM
 * @param toL2 how the L2 treats and counts them
 * @param promoted for a bulk copy, the same with L2 promotion to one line and to two
 */
record Route(
    Site site,
    StateSpace space,
    Path path,
    Retention inL1,
    Metric hits,
    L2Route toL2,
    List<L2Route> promoted) {

  /** Which cache beside the SM an access goes through. */
  enum Path {
    L1,
    /** The texture cache, or the L1 where they are one. */
    READ_ONLY,
    /** The same, behind the texture unit. */
    TEXTURE,
    /** None: the L2 serves it, and the L1 drops its own copy. */
    L2,
    /** None, and not the load/store unit either: the tensor memory accelerator asks the L2. */
    BULK,
    CONSTANT
  }

  private static final List<String> FLOATS =
      List.of("f16", "f16x2", "bf16", "bf16x2", "f32", "f64");

  static Route of(Site site, StateSpace space, SmSpec spec, Exchange exchange) {
    Path path = path(site, space, spec);
    Metric hits = space == StateSpace.LOCAL ? CacheMetrics.LOCAL_HITS : CacheMetrics.GLOBAL_HITS;
    boolean floating = FLOATS.stream().anyMatch(site.instruction()::has);
    // Nsight Compute's L2 counters for the L1 leave out what the constant caches fetch.
    L2Route toL2 =
        exchange.route(
            site.id(),
            retention(site, "L2::"),
            floating ? spec.floatAtomicCycles : spec.integerAtomicCycles,
            path != Path.CONSTANT);
    return new Route(
        site,
        space,
        path,
        retention(site, "L1::"),
        path == Path.TEXTURE ? CacheMetrics.TEXTURE_HITS : hits,
        toL2,
        path == Path.BULK
            ? List.of(exchange.promoted(toL2, 1), exchange.promoted(toL2, 2))
            : List.of());
  }

  /** Returns whether later loads must see what other SMs wrote before it. */
  boolean acquires() {
    return site.scope() != Site.Scope.BLOCK
        && (site.ordering() == Site.Ordering.ACQUIRE || site.ordering() == Site.Ordering.ACQ_REL);
  }

  int id() {
    return site.id();
  }

  private static Path path(Site site, StateSpace space, SmSpec spec) {
    if (site.instruction().has("bulk") || site.instruction().has("tensormap")) {
      return Path.BULK;
    }
    return switch (space) {
      case CONST, PARAM -> Path.CONSTANT;
      case LOCAL, SHARED -> Path.L1;
      case GLOBAL, GENERIC ->
          switch (site.operation()) {
            case TEXTURE -> Path.TEXTURE;
            case ATOMIC, REDUCTION -> Path.L2;
            // On the H100 even st.cg and st.wt leave a copy in the L1.
            case STORE -> Path.L1;
            case PREFETCH -> site.instruction().has("L1") ? Path.L1 : Path.L2;
            case LOAD -> globalLoad(site, spec);
          };
    };
  }

  private static Path globalLoad(Site site, SmSpec spec) {
    // The L1s are not coherent, so only a load ordered within its block can be served by one.
    boolean seesOtherSms =
        site.ordering() == Site.Ordering.VOLATILE
            || (site.ordering() != Site.Ordering.WEAK && site.scope() != Site.Scope.BLOCK);
    if (seesOtherSms) {
      return Path.L2;
    }
    return switch (site.cacheOperator()) {
      case CG, CV -> Path.L2;
      case NC -> Path.READ_ONLY;
      case CA -> Path.L1;
      default -> spec.cachesGlobalByDefault ? Path.L1 : Path.L2;
    };
  }

  private static Retention retention(Site site, String level) {
    Instruction instruction = site.instruction();
    if (instruction.has(level + "no_allocate")) {
      return Retention.NO_ALLOCATE;
    }
    if (instruction.has(level + "evict_last")) {
      return Retention.EVICT_LAST;
    }
    boolean streams =
        site.cacheOperator() == Site.CacheOperator.CS
            || site.cacheOperator() == Site.CacheOperator.LU
            || instruction.has(level + "evict_first");
    return streams ? Retention.EVICT_FIRST : Retention.NORMAL;
  }
}
