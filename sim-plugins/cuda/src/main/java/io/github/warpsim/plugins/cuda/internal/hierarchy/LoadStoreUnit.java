package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.CacheSpec;
import io.github.warpsim.cache.FillPolicy;
import io.github.warpsim.cache.L1Cache;
import io.github.warpsim.cache.PrefetchQueue;
import io.github.warpsim.cache.Prefetcher;
import io.github.warpsim.cache.Uplink;
import io.github.warpsim.cache.Uplink.Kind;
import io.github.warpsim.cache.WritePolicy;
import io.github.warpsim.core.spi.CacheEvent;
import io.github.warpsim.core.spi.CacheListener;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Server;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Route.Path;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Unit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One SM's memory pipe and caches. Shared, global and local requests take turns in one pipe, since
 * they use the same banks. What the caches cannot answer goes to the {@link Uplink}.
 */
final class LoadStoreUnit implements SmMemory {
  static final int LINE_SHIFT = Integer.numberOfTrailingZeros(Request.LINE_BYTES);

  private static final int WORD_BYTES = 4;

  private final SmSpec spec;
  private final Uplink uplink;
  private final Server pipe = new Server();
  private final Server tags = new Server();
  private final RequestQueue queue;
  private final RequestQueue tagQueue;

  /** For each scheduler, the cycle of its latest store. */
  private final long[] storedAt;

  private final Server textureUnit = new Server();
  private final @Nullable L1Cache l1;
  private final @Nullable L1Cache readOnly;
  private final ConstantUnit constants;
  private final BulkUnit bulk;
  private final Routes routes;
  private final int sm;
  private final @Nullable PrefetchQueue prefetches;
  private @Nullable CacheListener listener;

  /** When the current request was issued. */
  private long issuedAt;

  /**
   * Dirty lines that the current request has pushed out of the L1, each shifted above its sector
   * mask.
   */
  private long[] evicted = new long[0];

  private int evictedCount;

  /** The latest global store that the L1 was allowed to hold back. */
  private @Nullable Route lastHeldStore;

  /** Whether the L1 may hold anything that an acquire must drop. */
  private boolean cachesAny;

  LoadStoreUnit(int sm, SmSpec spec, CacheSpec l1Spec, Uplink uplink, Routes routes) {
    this.sm = sm;
    this.spec = spec;
    this.uplink = uplink;
    queue = new RequestQueue(spec.queueRequests);
    storedAt = new long[spec.schedulers];
    Arrays.fill(storedAt, -1);
    tagQueue = new RequestQueue(spec.tagQueueRequests);
    l1 = newCache(l1Spec, spec.l1Fill);
    readOnly = spec.texture.lines() == 0 ? l1 : newCache(spec.texture, spec.textureFill);
    constants = new ConstantUnit(spec, uplink);
    bulk = new BulkUnit(spec.bulk, uplink, pipe);
    this.routes = routes;
    prefetches = PrefetchQueue.of(spec.prefetcher);
  }

  @Override
  public void listen(CacheListener events) {
    listener = events;
    if (l1 != null) {
      l1.onEviction(line -> events.heard(CacheEvent.EVICTION, sm, line << LINE_SHIFT, issuedAt));
    }
  }

  @Override
  public long issueShared(int passes, long cycle) {
    double cycles = passes * spec.sharedPassCycles;
    // It overtakes the requests that wait for the tags, unless they have backed up into its way.
    double start = Math.max(pipe.serve(cycle, cycles), tagQueue.roomAt());
    queue.add(start);
    return (long) (start + cycles - spec.sharedPassCycles) + spec.sharedLatency;
  }

  @Override
  public long issue(Request request, long cycle, int ticket, Counters counters) {
    issuedAt = cycle;
    Route route = routes.of(request);
    if (route.path() == Path.CONSTANT) {
      queue.add(constants.freeAt());
      return constants.issue(request, route, cycle, ticket, counters);
    }

    if (route.path() == Path.BULK) {
      forget(request, route);
      return bulk.issue(request, route, cycle, ticket, counters);
    }
    // A copy that bypasses the L1 only passes its tags. Its write to shared memory is another
    // request.
    boolean movesData = route.path() != Path.L2 || route.site().instruction().unit() != Unit.COPY;
    double cycles =
        (movesData ? L1Passes.of(request, spec.tagBanks) : L1Passes.ofTags(request, spec.tagBanks))
            * spec.passCycles;
    double turn = Math.max(cycle, uplink.acceptsAt(spec.portQueueCycles));
    double start = tags.serve(movesData ? Math.max(turn, pipe.serve(cycle, cycles)) : turn, cycles);
    tagQueue.add(start);
    queue.add(route.path() == Path.TEXTURE ? Math.max(start, textureUnit.freeAt()) : start);
    cachesAny |= route.path() != Path.L2;
    long ready = (long) (start + cycles - spec.passCycles) + spec.l1Latency;
    long answer =
        switch (route.site().operation()) {
          case STORE -> store(request, route, cycle, start, ready, ticket);
          case ATOMIC, REDUCTION -> atomic(request, route, cycle, start, ready, ticket);
          case LOAD, PREFETCH, TEXTURE ->
              load(request, route, cycle, start, ready, ticket, counters);
        };
    if (route.acquires()) {
      dropLines();
    }
    if (evictedCount > 0) {
      writeBack(route, cycle, start);
    }
    return answer;
  }

  @Override
  public long fence(long cycle, boolean acquires) {
    if (acquires) {
      dropLines();
    }
    return Math.max(cycle, Math.max((long) tags.freeAt(), uplink.drainedAt()));
  }

  private void dropLines() {
    if (cachesAny && l1 != null) {
      l1.dropCleanLines();
    }
    cachesAny = false;
  }

  /** What a bulk copy writes is no longer in the L1. */
  private void forget(Request request, Route route) {
    if (l1 != null && route.site().operation().writes()) {
      for (int index = 0; index != request.lineCount(); index++) {
        l1.invalidate(request.line(index) >>> LINE_SHIFT);
      }
    }
  }

  @Override
  public void beginBulk(long tensorMap, int promotionBytes, long cycle) {
    bulk.begin(tensorMap, promotionBytes, cycle);
  }

  @Override
  public long bulkAcceptsAt() {
    return bulk.acceptsAt();
  }

  @Override
  public long acceptsAt() {
    return (long) queue.roomAt();
  }

  @Override
  public void collect(Completions completions, Counters counters) {

    uplink.collect(completions);
  }

  /** Sends on what a write-back L1 still holds when the launch ends, if any of it is global. */
  void flush(long cycle) {
    if (l1 != null && lastHeldStore != null) {
      uplink.collect((ticket, ready) -> {});
      l1.writeBackAll();
      writeBack(lastHeldStore, cycle, (double) cycle);
    }
  }

  double pipeBusy() {
    return Math.max(pipe.busy(), tags.busy());
  }

  double bulkBusy() {
    return bulk.busy();
  }

  double textureBusy() {
    return textureUnit.busy();
  }

  double constantBusy() {
    return constants.busy();
  }

  double portBusy() {
    return uplink.busy();
  }

  private long load(
      Request request,
      Route route,
      long cycle,
      double start,
      long l1Ready,
      int ticket,
      Counters counters) {
    L1Cache cache = route.path() == Path.L1 ? l1 : route.path() == Path.L2 ? null : readOnly;
    int detour = 0;
    long ready = l1Ready;
    if (route.path() == Path.TEXTURE || (route.path() == Path.READ_ONLY && readOnly != l1)) {
      detour = Math.max(0, spec.textureLatency - spec.l1Latency);
      long sampled = (long) textureUnit.serve(cycle, spec.textureCycles) + spec.textureLatency;
      ready = Math.max(ready, sampled);
    }
    uplink.begin(Kind.READ, route.toL2(), request.inHostMemory(), cycle, start);
    if (cache == null) {
      bypass(request, route);
    } else {
      ready = Math.max(ready, lookUp(cache, request, route, counters) + detour);
    }
    long answer = uplink.send(ready, detour, ticket);
    if (prefetches != null && l1 != null) {
      prefetch(prefetches, l1, route, cycle, start, counters);
    }
    return answer;
  }

  /** Returns when the hits that are known to be on their way arrive. */
  private long lookUp(L1Cache cache, Request request, Route route, Counters counters) {

    boolean watched =
        (listener != null || prefetches != null)
            && cache == l1
            && route.site().operation() != Site.Operation.PREFETCH;
    long ready = 0;
    int hits = 0;
    for (int index = 0; index != request.lineCount(); index++) {
      long line = request.line(index) >>> LINE_SHIFT;
      int fetched = uplink.load(cache, line, request.words(index), route.inL1());
      hits += bitCount(cache.hits());
      ready = Math.max(ready, cache.readyAt());
      if (watched) {
        report(request, line, fetched == 0, cache.prefetchedHits(), counters);
      }
    }
    if (hits > 0 && route.site().operation() != Site.Operation.PREFETCH) {
      counters.add(route.id(), route.hits(), hits);
    }
    int refetched = cache.takeRefetched();
    if (refetched > 0) {
      counters.add(route.id(), CacheMetrics.L1_REFETCHED, refetched);
    }
    return ready;
  }

  /** Tells the listener and the prefetcher what a load found of one line in the L1. */
  private void report(Request request, long line, boolean hit, int prefetched, Counters counters) {
    if (listener != null) {
      listener.heard(hit ? CacheEvent.HIT : CacheEvent.MISS, sm, line << LINE_SHIFT, issuedAt);
    }
    if (prefetches != null && !request.inHostMemory()) {
      counters.add(request.site().id(), CacheMetrics.L1_PREFETCHED_USED, prefetched);
      prefetches.loaded(request.site().id(), line, Prefetcher.Outcome.of(hit, prefetched));
    }
  }

  /** Sends the prefetcher's lines as a request of their own, for which no warp waits. */
  private void prefetch(
      PrefetchQueue lines,
      L1Cache cache,
      Route route,
      long cycle,
      double start,
      Counters counters) {
    uplink.begin(Kind.READ, route.toL2(), false, cycle, start);
    for (long line = lines.poll(); line != PrefetchQueue.EMPTY; line = lines.poll()) {
      counters.add(route.id(), CacheMetrics.L1_PREFETCHED, bitCount(uplink.prefetch(cache, line)));
    }
    uplink.send(cycle, 0, -1);
  }

  private void bypass(Request request, Route route) {
    boolean drops = route.site().operation() == Site.Operation.LOAD;
    for (int index = 0; index != request.lineCount(); index++) {
      long line = request.line(index) >>> LINE_SHIFT;
      if (drops && l1 != null) {
        l1.invalidate(line);
      }
      uplink.read(line, request.sectors(index));
    }
  }

  private long store(
      Request request, Route route, long cycle, double start, long ready, int ticket) {
    WritePolicy policy = route.space() == StateSpace.LOCAL ? spec.localWrites : spec.globalWrites;
    // The L1 does not remember which memory a line is from, so the host's is never left dirty.
    if (request.inHostMemory() && !policy.writesThrough()) {
      policy = WritePolicy.THROUGH;
    }
    uplink.begin(Kind.WRITE, route.toL2(), request.inHostMemory(), cycle, start);
    if (!policy.writesThrough() && route.space() != StateSpace.LOCAL) {
      lastHeldStore = route;
    }
    boolean buffered = mayMerge(request, cycle);
    for (int index = 0; index != request.lineCount(); index++) {
      long line = request.line(index) >>> LINE_SHIFT;
      int words = request.words(index);

      boolean goesOn = l1 == null || l1.store(line, words, policy, route.inL1());
      if (goesOn && buffered) {
        uplink.write(line, words, ready - spec.l1Latency);
      } else if (goesOn) {
        uplink.writeAlone(line, words);
      }
    }
    return uplink.send(ready, 0, ticket);
  }

  /**
   * Chooses the buffer for a store, and returns whether it fits. While the queue has room, stores
   * pass in order of issue, and another scheduler's ends the merging. Once it is full, each
   * scheduler's pass in runs, and they share the room for merging.
   */
  private boolean mayMerge(Request request, long cycle) {
    int own = request.scheduler();
    boolean full = queue.roomAt() > cycle;
    boolean interleaved = false;
    for (int other = 0; other < storedAt.length; other++) {
      interleaved |= other != own && storedAt[other] >= storedAt[own];
    }
    storedAt[own] = cycle;
    uplink.selectBuffer(own, interleaved && !full);
    return uplink.buffers((full ? storedAt.length : 1) * request.lineCount());
  }

  private long atomic(
      Request request, Route route, long cycle, double start, long ready, int ticket) {
    Kind kind =
        route.site().operation() == Site.Operation.ATOMIC || route.acquires()
            ? Kind.ATOMIC
            : Kind.REDUCTION;
    uplink.begin(kind, route.toL2(), request.inHostMemory(), cycle, start);
    int wordsPerLane = Math.max(1, request.bytesPerLane() / WORD_BYTES);
    for (int index = 0; index != request.lineCount(); index++) {
      long line = request.line(index) >>> LINE_SHIFT;
      int words = request.words(index);
      int lanes = request.lanes(index);
      int repeats = Math.min(request.passes(), lanes - bitCount(words) / wordsPerLane + 1);
      if (l1 != null) {
        l1.invalidate(line);
      }
      uplink.atomic(line, words, lanes, Math.max(1, repeats));
    }
    return uplink.send(ready, 0, ticket);
  }

  private void writeBack(Route route, long cycle, double start) {
    uplink.begin(Kind.WRITE, route.toL2(), false, cycle, start);
    for (int index = 0; index < evictedCount; index++) {
      int words = 0;
      for (int sector = 0; sector < 4; sector++) {
        words |= (int) (evicted[index] >>> sector & 1) * 0xFF << Byte.SIZE * sector;
      }
      uplink.writeAlone(evicted[index] >>> 4, words);
    }
    uplink.send(cycle, 0, -1);
    evictedCount = 0;
  }

  private void noteEvicted(long line, int sectors) {
    if (evictedCount == evicted.length) {
      evicted = Arrays.copyOf(evicted, 2 * evictedCount + 32);
    }
    evicted[evictedCount++] = line << 4 | sectors;
  }

  private @Nullable L1Cache newCache(CacheSpec cache, FillPolicy fill) {
    return cache.lines() == 0 ? null : new L1Cache(cache, fill, this::noteEvicted);
  }
}
