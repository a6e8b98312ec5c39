package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.cache.IncoherentCache;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.WarpView;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The Data Caches of the launch that is running. Each launch starts with empty ones. */
final class Cores {
  private final Limits limits;
  private final @Nullable IncoherentCache[] caches;
  private @Nullable LaunchInfo launch;

  Cores(int count, Limits limits) {
    this.limits = limits;
    caches = new IncoherentCache[count];
  }

  int count() {
    return caches.length;
  }

  LaunchInfo launch() {
    return Objects.requireNonNull(launch);
  }

  /** Forgets the caches of any earlier launch. */
  @SuppressWarnings("ReferenceEquality") // Two launches may be equal.
  void begin(LaunchInfo next) {
    if (launch != next) {
      launch = next;
      Arrays.fill(caches, null);
    }
  }

  IncoherentCache start(LaunchInfo next, int core) {
    begin(next);
    IncoherentCache cache = new IncoherentCache(limits.cacheLines(next.resources()));
    caches[core] = cache;
    return cache;
  }

  /** Returns a core's cache, or null if it has had no block. */
  @Nullable IncoherentCache cache(int core) {
    return caches[core];
  }

  IncoherentCache cacheOf(WarpView warp) {
    return Objects.requireNonNull(caches[warp.block().sm()]);
  }
}
