package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static io.github.warpsim.plugins.cuda.internal.hierarchy.Rig.WHOLE_LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.warpsim.cache.L2Traffic;
import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.spi.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HierarchyTest {
  private static final String LOAD = "ld.global";
  private static final String STORE = "st.global";

  // An L1 hit takes 30 cycles, an L2 hit 200 and DRAM 500.
  @ParameterizedTest
  @CsvSource({
    "ld.global, ld.global, 30",
    "ld.global.cs, ld.global.nc, 30",
    "ld.global.cg, ld.global, 200",
    "ld.global, ld.global.cv, 200",
    "ld.global, ld.global.volatile, 200",
    "ld.global, ld.global.acquire, 200",
    "ld.global, ld.global.relaxed.cta, 30",
    "ld.global.L1::no_allocate, ld.global, 200",
    "prefetch.global.L1, ld.global, 30",
    "prefetch.global.L2, ld.global, 200",
    "red.global, ld.global, 200",
    "ld.global, atom.global, 201",
    "ld.global, tex.global, 80",
    "ld.global.cg, tex.global, 250",
    "ld.const, ld.const, 25",
    "ld.global, ld.const, 500",
    "ld.shared, ld.shared, 20",
    "ld.global.cg.host, ld.global.host, 2000",
    "st.global, ld.global, 30",
    "st.global, ld.global.cg, 500",
  })
  void anAccessFindsItsWordWhereTheOneBeforeLeftIt(String first, String second, long latency) {
    Rig rig = new Rig();
    rig.latency(first, 9);
    assertThat(rig.latency(second, 9)).isEqualTo(latency);
  }

  @ParameterizedTest
  @CsvSource({
    "l1.size=0, l2.size=1MiB, ld.global, 200",
    "l1.size=0, l2.size=0, ld.global, 500",
    "global.dlcm=cg, l2.size=1MiB, ld.global, 200",
    "global.dlcm=cg, l2.size=1MiB, ld.global.ca, 30",
    "l1.size=0, textureCache.size=1KiB, ld.global.nc, 80",
    "constantCache.size=0, l2.size=1MiB, ld.const, 90",
  })
  void aChipMayLackACache(String one, String other, String load, long secondLatency) {
    Rig rig = new Rig(one, other);
    rig.latency(load, 9);
    assertThat(rig.latency(load, 9)).isEqualTo(secondLatency);
  }

  @Test
  void aLoadOfALineOnItsWayHitsAndWaits() {
    Rig rig = new Rig();
    rig.issue(0, rig.request(LOAD, 1, 9));
    rig.now = 100;
    int sameEpoch = rig.issue(0, rig.request(LOAD, 1, 9));
    rig.endEpoch();
    rig.now = 300;
    int nextEpoch = rig.issue(0, rig.request(LOAD, 1, 9));
    assertThat(List.of(rig.ready(sameEpoch), rig.ready(nextEpoch))).containsOnly(500L);
    assertThat(rig.counters.total(CacheMetrics.GLOBAL_HITS)).isEqualTo(2);
    assertThat(rig.counters.total(L2Traffic.READS)).isEqualTo(1);
  }

  @Test
  void theL2OutlivesALaunchUnlessFlushed() {
    Rig rig = new Rig();
    rig.latency(LOAD, 9);
    rig.launch(0);
    assertThat(rig.latency(LOAD, 9)).isEqualTo(200);
    rig.hierarchy.flush();
    rig.launch(0);
    assertThat(rig.latency(LOAD, 9)).isEqualTo(500);
  }

  @Test
  void sharedMemoryIsCarvedOutOfTheL1() {
    Rig rig = new Rig();
    rig.launch(32 << 10);
    rig.latency(LOAD, 9);
    assertThat(rig.latency(LOAD, 9)).isEqualTo(200);
    assertThatThrownBy(() -> rig.launch(64 << 10))
        .isInstanceOf(WarpsimException.class)
        .hasMessageContaining("l1.size is 32KiB, but this launch takes 65536 bytes");
  }

  @Test
  void readsOfALineMergeWithinAGroupOnly() {
    Rig rig = new Rig();
    for (int sm = 0; sm < Rig.SMS; sm++) {
      rig.issue(sm, rig.request(LOAD, WHOLE_LINE, 9));
    }
    rig.endEpoch();
    assertThat(rig.counters.total(L2Traffic.READS)).isEqualTo(2 * 4);
    assertThat(rig.counters.total(L2Traffic.DRAM_READS)).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"4, 2, 4", "4, 100, 8", "16, 2, 32"})
  void storesMergeIfCloseAndFew(int lines, int apart, int sectors) {
    Rig rig = new Rig();
    long[] written = LongStream.range(0, lines).toArray();
    rig.issue(0, rig.request(STORE, 0b01, written));
    rig.now += apart;
    rig.issue(0, rig.request(STORE, 0b10, written));
    rig.endEpoch();
    assertThat(rig.counters.total(L2Traffic.WRITES)).isEqualTo(sectors);
  }

  @Test
  void aWriteBackL1SendsLocalStoresOnlyWhenItEvictsThem() {
    Rig rig = new Rig("l1.size=128", "l1.localWritePolicy=write-back");
    rig.latency(rig.request("st.local", 0xFFFF, 1));
    assertThat(rig.counters.total(L2Traffic.WRITES)).isZero();
    rig.latency(LOAD, 2);
    assertThat(rig.counters.total(L2Traffic.WRITES)).isEqualTo(2);
    assertThat(rig.latency("ld.local", 1)).isEqualTo(200);
  }

  @Test
  void globalStoresThatAWriteBackL1HoldsReachTheL2WhenTheLaunchEnds() {
    Rig rig = new Rig("l1.writePolicy=write-back");
    rig.latency(rig.request(STORE, WHOLE_LINE, 1));
    assertThat(rig.counters.total(L2Traffic.WRITES)).isZero();
    rig.hierarchy.endLaunch(rig.now, rig.counters);
    assertThat(rig.counters.total(L2Traffic.WRITES)).isEqualTo(4);
    rig.launch(0);
    assertThat(rig.latency(LOAD, 1)).isEqualTo(200);
  }

  @Test
  void aStreamRunsAtTheBandwidthOfDram() {
    Rig rig = new Rig();
    long last = 0;
    for (long line = 0; line < 4096; line += 32) {
      int ticket =
          rig.issue(0, rig.request(LOAD, WHOLE_LINE, LongStream.range(line, line + 32).toArray()));
      rig.endEpoch();
      last = rig.ready(ticket);
    }
    // 512 KiB at 64 bytes a cycle; the last line starts one channel's 16 cycles before the end.
    assertThat(last).isEqualTo(8192 - 16 + 500);
    assertThat(rig.hierarchy.utilisation(16384)).contains(new Utilisation("dram", 0.5));
  }

  @ParameterizedTest
  @CsvSource({"red.global.u32, 1", "red.global.f32, 3"})
  void reductionsOnOneAddressHoldBackTheirSmsAndTheEndOfTheLaunch(String reduction, int turn) {
    Rig rig = new Rig();
    rig.latency(LOAD, 9);
    for (int request = 0; request < 400; request++) {
      rig.issue(request % Rig.SMS, rig.request(reduction, 1, 9));
    }
    rig.endEpoch();
    assertThat(rig.hierarchy.endLaunch(rig.now, rig.counters)).isEqualTo(rig.now + 400L * turn);
    // The next ones wait in the SM, and fill its queue.
    for (int request = 0; request < 8; request++) {
      rig.issue(3, rig.request(reduction, 1, 9));
    }
    assertThat(rig.acceptsAt(3)).isEqualTo(rig.now + 400L * turn - 100);
  }

  // Cycles per request measured on an H100: corpus/recorded/h100-memory-rates.jsonl.
  @ParameterizedTest
  @CsvSource({
    "8, 2",
    "16, 4",
    "24, 2",
    "32, 8",
    "36, 3",
    "64, 16",
    "68, 5",
    "128, 32",
    "132, 8",
    "1028, 8",
    "8196, 8",
    "4224, 32"
  })
  void stridedHitsTakeThePassesThatTheH100Does(int stride, int passes) {
    Request request = new Rig().request(LOAD, 0);
    int words = 0;
    for (int lane = 0; lane < 32; lane++) {
      words |= 1 << (lane * stride / 4 % 32);
      if (lane == 31 || (lane + 1) * stride / 128 != lane * stride / 128) {
        request.addLine(lane * stride & -128, words, Integer.bitCount(words));
        words = 0;
      }
    }
    assertThat(L1Passes.of(request, 4)).isEqualTo(passes);
  }

  @Test
  void theOutcomeDoesNotDependOnTheHostThreads() {
    assertThat(outcomeOn(3)).isEqualTo(outcomeOn(1));
  }

  @Test
  void listeningChangesNothing() {
    Rig heard = crowdedRig();
    List<String> first = heard.hearL1();
    List<String> second = heard.hearL2();
    assertThat(outcomeOf(heard)).isEqualTo(outcomeOn(1));
    assertThat(first).anyMatch(event -> event.startsWith("EVICTION"));
    assertThat(second).anyMatch(event -> event.startsWith("EVICTION"));
  }

  @Test
  void anIntegratedChipReadsTheHostsMemoryFromItsOwnDramAndDoesNotKeepIt() {
    Rig rig = new Rig("hostLink.integrated=true", "hostLink.latency=300");
    assertThat(rig.latency("ld.global.cg.host", 5)).isEqualTo(500);
    assertThat(rig.latency("ld.global.cg.host", 5)).isEqualTo(500);
    assertThat(rig.counters.total(L2Traffic.DRAM_READS)).isEqualTo(2);
  }

  @Test
  void aLaunchThatStopsInTheMiddleOfAnEpochLeavesNothingButTheL2() {
    Rig used = crowdedRig();
    randomTraffic(used, 550);
    used.hierarchy.flush();
    used.launch(0);
    assertThat(randomTraffic(used, 1000)).isEqualTo(randomTraffic(crowdedRig(), 1000));
  }

  @ParameterizedTest
  @CsvSource({
    "l2.size=512, needs a 128-byte line",
    "l2.partitions=3, must divide l2.slices",
    "l2.interleave=384, power of two",
    "l1.replacement=mru, 'fifo, lru, near-lru, random'",
    "dram.latency=100, must be at least 200",
    "dram.efficiency=2, at most 1",
    "dram.model=ddr, 'ideal, queued'",
    "l1.prefetcher=stride, 'next-line, none'",
  })
  void aBadParameterIsRefusedByName(String setting, String rule) {
    assertThatThrownBy(() -> CudaHierarchy.check(Rig.parameters(setting), Rig.PARTS))
        .isInstanceOf(WarpsimException.class)
        .hasMessageContaining(setting.replace("=", " is "))
        .hasMessageContaining(rule);
  }

  private static Rig crowdedRig() {
    return new Rig(
        "l2.partitions=2", "l2.size=64KiB", "l2.partialWays=2", "dram.conflictCycles=50");
  }

  private static List<String> outcomeOn(int threads) {
    Rig rig = crowdedRig();
    rig.threads = threads;
    return outcomeOf(rig);
  }

  private static List<String> outcomeOf(Rig rig) {
    List<String> outcome = new ArrayList<>(randomTraffic(rig, 1000));
    rig.counters.forEach((id, metric, value) -> outcome.add(id + " " + metric + " " + value));
    return outcome;
  }

  /** Issues a request each cycle, ends an epoch every hundred, and tells when each is ready. */
  private static List<String> randomTraffic(Rig rig, int requests) {
    SplittableRandom random = new SplittableRandom(1);
    List<String> kinds = List.of(LOAD, "ld.global.cg", STORE, "atom.global", "ld.global.host");
    List<Integer> tickets = new ArrayList<>();
    while (tickets.size() < requests) {
      String kind = kinds.get(random.nextInt(kinds.size()));
      long[] lines = random.longs(32, 0, 2000).toArray();
      tickets.add(
          rig.issue(random.nextInt(Rig.SMS), rig.request(kind, random.nextInt() | 1, lines)));
      if (++rig.now % 100 == 0) {
        rig.endEpoch();
      }
    }
    return tickets.stream().map(ticket -> "ready " + rig.ready(ticket)).toList();
  }
}
