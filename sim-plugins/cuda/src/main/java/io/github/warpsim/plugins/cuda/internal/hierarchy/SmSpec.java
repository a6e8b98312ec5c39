package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static io.github.warpsim.core.spi.Request.LINE_BYTES;

import io.github.warpsim.cache.CacheParameters;
import io.github.warpsim.cache.CacheSpec;
import io.github.warpsim.cache.FillPolicy;
import io.github.warpsim.cache.Prefetcher;
import io.github.warpsim.cache.WritePolicy;
import io.github.warpsim.core.Parameters;
import java.util.Map;

/** The parameters of an SM's own part of the hierarchy; docs/memory-hierarchy.md explains them. */
final class SmSpec {
  private static final int MAX_CYCLES = 1_000_000;
  private static final int MAX_REQUESTS = 4096;

  final CacheSpec l1;
  final FillPolicy l1Fill;
  final Prefetcher.Factory prefetcher;
  final WritePolicy globalWrites;
  final WritePolicy localWrites;
  final boolean cachesGlobalByDefault;
  final int l1Latency;
  final int tagBanks;
  final double passCycles;
  final int schedulers;
  final int queueRequests;
  final int tagQueueRequests;
  final int portQueueCycles;

  final int sharedLatency;
  final double sharedPassCycles;
  final CacheSpec texture;
  final FillPolicy textureFill;
  final int textureLatency;
  final double textureCycles;
  final CacheSpec constant;
  final CacheSpec secondConstant;
  final FillPolicy constantFill;
  final int constantLatency;
  final int secondConstantLatency;
  final double constantPassCycles;

  final BulkUnit.Spec bulk;

  final double integerAtomicCycles;
  final double floatAtomicCycles;

  private final Parameters chip;
  private final boolean l1IncludesShared;
  private final boolean keepsTags;
  private final int reservedLines;

  SmSpec(Parameters chip, CacheParameters caches) {
    this.chip = chip;
    l1 = caches.spec("l1", LINE_BYTES);
    l1IncludesShared = chip.flag("l1.includesShared");
    keepsTags = chip.flag("l1.keepsTags");
    reservedLines = caches.lines("l1.reserved", LINE_BYTES);
    l1Fill = caches.fillPolicy("l1.fillPolicy");
    prefetcher = caches.prefetcher("l1");
    globalWrites = caches.writePolicy("l1.writePolicy");
    localWrites = caches.writePolicy("l1.localWritePolicy");
    cachesGlobalByDefault = chip.choice("global.dlcm", Map.of("ca", true, "cg", false));
    l1Latency = latency("l1.latency");
    tagBanks = chip.choice("l1.tagBanks", Map.of("1", 1, "2", 2, "4", 4));
    passCycles = chip.positive("l1.cyclesPerPass");
    schedulers = chip.integer("sm.schedulers", 1, 1 << 16);
    queueRequests = chip.integer("l1.queueRequests", 1, MAX_REQUESTS);
    tagQueueRequests = chip.integer("l1.tagQueueRequests", 1, MAX_REQUESTS);
    portQueueCycles = chip.integer("l1.portQueueCycles", 0, MAX_CYCLES);

    sharedLatency = latency("shared.latency");
    sharedPassCycles = chip.positive("shared.cyclesPerPass");
    texture = caches.spec("textureCache", LINE_BYTES);
    textureFill = caches.fillPolicy("textureCache.fillPolicy");
    textureLatency = latency("textureCache.latency");
    textureCycles = chip.positive("textureCache.cyclesPerRequest");
    constant = caches.spec("constantCache", LINE_BYTES);
    secondConstant = constant.withLines(caches.lines("constantCache.secondSize", LINE_BYTES));
    constantFill = caches.fillPolicy("constantCache.fillPolicy");
    constantLatency = latency("constantCache.latency");
    secondConstantLatency = latency("constantCache.secondLatency");
    constantPassCycles = chip.positive("constantCache.cyclesPerPass");

    bulk = BulkUnit.Spec.read(chip);
    integerAtomicCycles = chip.positive("l2.integerAtomicCycles");
    floatAtomicCycles = chip.positive("l2.floatAtomicCycles");
  }

  /** Returns the L1 that is left beside so much shared memory. It may have no lines. */
  CacheSpec l1Beside(int sharedBytes) {
    if (l1.lines() == 0) {
      return l1;
    }
    int sharedLines = l1IncludesShared ? (sharedBytes + LINE_BYTES - 1) / LINE_BYTES : 0;
    int left = l1.lines() - sharedLines - reservedLines;
    if (left < 0) {
      throw chip.invalid(
          "l1.size",
          "this launch takes "
              + (sharedLines + reservedLines) * LINE_BYTES
              + " bytes of it for shared memory and l1.reserved; raise it, or set"
              + " l1.includesShared=false to size the cache alone");
    }
    return keepsTags
        ? new CacheSpec(left, l1.lines(), l1.ways(), l1.replacement())
        : l1.withLines(left);
  }

  private int latency(String key) {
    return chip.integer(key, 1, MAX_CYCLES);
  }
}
