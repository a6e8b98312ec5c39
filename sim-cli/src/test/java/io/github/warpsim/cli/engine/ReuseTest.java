package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.core.Mode;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.runtime.DeviceModule;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.MemcpyKind;
import io.github.warpsim.runtime.Memory;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the reuse of launches to the detailed mode, while their inputs are changed in every way.
 */
class ReuseTest {
  private static final int WORDS = 128;
  private static final LaunchConfig SHAPE = LaunchConfig.of(2, 64);

  /**
   * Each body has its thread's word of {@code a} in %v, the argument {@code k} in %k, and the
   * address of its word of {@code b} in %b.
   */
  private static final Map<String, String> BODIES =
      new TreeMap<>(
          Map.of(
              "scale",
                  "ld.const.u32 %w, [bias]; mad.lo.u32 %v, %v, %k, %w; st.global.u32 [%b], %v;",
              "accumulate", "ld.global.u32 %w, [%b]; add.u32 %v, %v, %w; st.global.u32 [%b], %v;",
              "clamp", "ld.global.u32 %w, [%b]; max.u32 %v, %v, %w; st.global.u32 [%b], %v;",
              "partial", "setp.gt.u32 %p, %v, %k; @%p st.global.u8 [%b+1], %v;",
              "total", "red.global.add.u32 [%base], %v;",
              "staged",
                  "mov.u32 %s, cells; mad.lo.u32 %s, %t, 4, %s; st.shared.u32 [%s], %v; bar.sync 0; xor.b32 %s, %s, 4; ld.shared.u32 %w, [%s]; setp.gt.u32 %p, %w, 3; @%p st.global.u32 [%b], %k;",
              "shuffled",
                  "shfl.sync.bfly.b32 %w, %v, 1, 31, -1; setp.gt.u32 %p, %w, 3; @%p st.global.u32 [%b], %k;",
              "carried",
                  "add.cc.u32 %w, %v, -4; addc.u32 %w, 0, 0; setp.eq.u32 %p, %w, 0; @%p st.global.u32 [%b], %k;",
              "called",
                  "{ .param .b32 x; .param .b32 y; st.param.b32 [x], %v; call (y), twice, (x); ld.param.b32 %w, [y]; } setp.gt.u32 %p, %w, 7; @%p st.global.u32 [%b], %k;",
              "numbered", "mov.u64 %base, %gridid; st.global.u32 [%b], %base;"));

  private static final String PTX =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .const .u32 bias = 1;
      .func (.param .b32 out) twice(.param .b32 in) {
        .reg .b32 %r;
        ld.param.b32 %r, [in]; add.u32 %r, %r, %r; st.param.b32 [out], %r; ret;
      }
      """
          + BODIES.entrySet().stream()
              .map(
                  body ->
                      """
      .visible .entry NAME(.param .u64 a, .param .u64 b, .param .u32 k) {
        .reg .b32 %t, %i, %v, %w, %k, %s;
        .reg .b64 %a, %b, %base;
        .reg .pred %p;
        .shared .align 8 .b8 cells[256];
        mov.u32 %t, %tid.x; mov.u32 %i, %ctaid.x; mad.lo.u32 %i, %i, 64, %t;
        ld.param.u64 %a, [a]; ld.param.u64 %base, [b]; ld.param.u32 %k, [k];
        mad.wide.u32 %a, %i, 4, %a; mad.wide.u32 %b, %i, 4, %base;
        ld.global.u32 %v, [%a];
        BODY
        ret;
      }
      """
                          .replace("NAME", body.getKey())
                          .replace("BODY", body.getValue()))
              .collect(Collectors.joining());

  /** Over 100,000 warp instructions on 128 KiB. */
  private static final String SUMS =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry sums(.param .u64 a) {
        .reg .b32 %t, %i, %v;
        .reg .b64 %a;
        .reg .pred %p;
        mov.u32 %t, %tid.x; mov.u32 %i, %ctaid.x; mad.lo.u32 %i, %i, 256, %t;
        ld.param.u64 %a, [a]; mad.wide.u32 %a, %i, 4, %a;
        ld.global.u32 %v, [%a];
        BODY
        setp.eq.u32 %p, %v, 1; @%p st.global.u32 [%a], %v;
        ret;
      }
      """
          .replace("BODY", "mul.lo.u32 %v, %v, %v;".repeat(100));

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void repeatsGiveTheDetailedResultsWhateverChangesBetweenThem(long seed) {
    BothWays both = BothWays.of(BothWays.chip(), gpu -> script(gpu, seed));
    both.requireSameTime();
    assertThat(both.timedShare()).isLessThan(0.7);
    try (Simulator untimed = BothWays.chip().mode(Mode.FUNCTIONAL).build();
        Simulator whole = BothWays.chip().mode(Mode.DETAILED).build()) {
      assertThat(script(untimed, seed)).isEqualTo(script(whole, seed));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"scale", "accumulate", "partial", "total"})
  void aBenchmarkThatFlushesAndClearsIsExecutedOnlyAFewTimes(String name) {
    int[] ended = {0};
    Set<Integer> executed = new HashSet<>();
    BothWays both =
        BothWays.of(
            watching(ended, executed),
            gpu -> {
              Kernel kernel = gpu.loadPtx(PTX, "reuse.ptx").kernel(name);
              Pointer in = gpu.memory().upload("in", new Random(1).ints(WORDS, 0, 8).toArray());
              Pointer out = gpu.memory().malloc("out", 4 * WORDS);
              Pointer flush = gpu.memory().malloc("flush", 2 << 20);
              for (int repeat = 0; repeat < 30; repeat++) {
                gpu.memory().memset(out, 0, 4 * WORDS);
                gpu.memory().memset(flush, 0, 2 << 20);
                kernel.launch(SHAPE, in, out, 3);
              }
              return gpu.memory().download(out, 4 * WORDS);
            });
    assertThat(ended[0]).isEqualTo(60);
    assertThat(executed.size() - 30).isBetween(1, 6);
    assertThat(both.sampled().get(29).nanos().orElseThrow())
        .isCloseTo(both.detailed().get(29).nanos().orElseThrow(), withinPercentage(1));
  }

  /**
   * The kernel's data would fit the L2. Only the first memset displaces all of it; after the
   * others, what is left of it depends on the launches before.
   */
  @ParameterizedTest
  @CsvSource({
    "524288, l2.replacement, lru, true",
    "262144, l2.replacement, lru, false",
    "524288, l2.replacement, random, false",
    "524288, l2.writePolicy, write-around, false"
  })
  void aLongLaunchIsTimedOnceAfterAFlushAndOnlyAfterATrueOne(
      int flushBytes, String key, String value, boolean flushes) {
    BothWays both =
        BothWays.of(
            BothWays.chip().set(key, value).check(false),
            gpu -> {
              Kernel kernel = gpu.loadPtx(SUMS, "sums.ptx").kernel("sums");
              Pointer data = gpu.memory().malloc("data", 1 << 17);
              Pointer other = gpu.memory().malloc("other", 1 << 17);
              Pointer flush = gpu.memory().malloc("flush", flushBytes);
              kernel.launch(LaunchConfig.of(128, 256), data);
              kernel.launch(LaunchConfig.of(128, 256), other);
              for (int repeat = 0; repeat < 5; repeat++) {
                gpu.memory().memset(flush, 0, flushBytes);
                kernel.launch(LaunchConfig.of(128, 256), data);
              }
              return 0;
            });
    assertThat(both.sampled().get(3).timedShare().orElseThrow() == 0).isEqualTo(flushes);
    for (int index = 2; index < 7; index++) {
      LaunchReport sampled = both.sampled().get(index);
      LaunchReport detailed = both.detailed().get(index);
      assertThat(sampled.nanos().orElseThrow())
          .isCloseTo(detailed.nanos().orElseThrow(), withinPercentage(flushes ? 1 : 3));
      if (flushes) {
        assertThat(sampled.metric("dram__bytes_read.sum"))
            .isPositive()
            .isCloseTo(detailed.metric("dram__bytes_read.sum"), withinPercentage(1));
      }
    }
  }

  /** The first launch is cold. What passes between the repeats may leave their data in the L2. */
  @ParameterizedTest
  @CsvSource({"0, true", "4096, true", "393216, false"})
  void aLongRepeatThatMissesNothingHasSettledAtOnce(int betweenBytes, boolean hits) {
    BothWays both =
        BothWays.of(
            BothWays.chip().check(false),
            gpu -> {
              Kernel kernel =
                  gpu.loadPtx(SUMS.replace("mul.lo.u32 %v, %v, %v;", "mov.u32 %v, %v;"), "sums.ptx")
                      .kernel("sums");
              Pointer data = gpu.memory().malloc("data", 1 << 17);
              Pointer other = gpu.memory().malloc("other", 1 << 19);
              for (int repeat = 0; repeat < 5; repeat++) {
                kernel.launch(LaunchConfig.of(128, 256), data);
                gpu.memory().memset(other, repeat, betweenBytes);
              }
              return 0;
            });
    if (hits) {
      assertThat(both.detailed().get(0).nanos().orElseThrow())
          .isGreaterThan(1.02 * both.detailed().get(1).nanos().orElseThrow());
      assertThat(both.sampled().get(2).timedShare()).contains(0.0);
    }
    assertThat(both.sampled().get(4).metric("dram__bytes_read.sum") == 0).isEqualTo(hits);
    both.requireSameTime();
  }

  /** The first launches spend the budget, and the repeats earn it back. */
  @Test
  void aRepeatThatWasNeverCheckedIsExecutedAgainOnlyToBeChecked() {
    int[] ended = {0};
    Set<Integer> executed = new HashSet<>();
    try (Simulator gpu = watching(ended, executed).build()) {
      Kernel kernel = gpu.loadPtx(SUMS, "sums.ptx").kernel("sums");
      Pointer data = gpu.memory().upload("data", new int[1 << 16]);
      IntStream.range(0, 11)
          .forEach(n -> kernel.launch(LaunchConfig.of(128, 256), data.plus(4 * n)));
      IntStream.range(0, 1000)
          .forEach(n -> kernel.launch(LaunchConfig.of(128, 256), data.plus(40)));
      assertThat(executed).hasSizeLessThan(20);
      assertThat(gpu.report().launches().get(10).uncheckedInstructions()).isPositive();
      assertThat(gpu.report().launches().get(1009).uncheckedInstructions()).isZero();
    }
  }

  /** Only a launch that is executed reports progress before its end. */
  private static Simulator.Builder watching(int[] ended, Set<Integer> executed) {
    return BothWays.chip()
        .onProgress(
            (kernel, done) -> {
              if (done == 1) {
                ended[0]++;
              } else {
                executed.add(ended[0]);
              }
            });
  }

  @Test
  void aRepeatedMemsetIsSkippedOnlyWhileNothingElseHasWritten() {
    Random random = new Random(1);
    try (Simulator gpu = BothWays.chip().mode(Mode.FUNCTIONAL).build()) {
      Kernel scale = gpu.loadPtx(PTX, "reuse.ptx").kernel("scale");
      Pointer in = gpu.memory().upload("in", new int[WORDS]);
      Pointer out = gpu.memory().upload("out", new int[WORDS]);
      int[] expected = new int[WORDS];
      for (int step = 0; step < 400; step++) {
        int first = random.nextInt(8) == 0 ? 4 : 0;
        int value = random.nextInt(8) == 0 ? 0 : 7;
        switch (random.nextInt(6)) {
          case 0 -> {
            scale.launch(SHAPE, in, out, 3);
            Arrays.fill(expected, 1);
          }
          case 1 -> {
            gpu.memory().poke(out.plus(40), BothWays.bytes(step));
            expected[10] = step;
          }
          default -> {
            gpu.memory().memset(out.plus(4 * first), value, 4 * (WORDS - 4));
            Arrays.fill(expected, first, first + WORDS - 4, value * 0x01010101);
          }
        }
        assertThat(gpu.memory().downloadInts(out, WORDS)).isEqualTo(expected);
      }
    }
  }

  @Test
  void aRepeatOnAFreedBufferFaults() {
    try (Simulator gpu = BothWays.chip().build()) {
      Kernel kernel = gpu.loadPtx(PTX, "reuse.ptx").kernel("scale");
      Pointer in = gpu.memory().upload("in", new int[WORDS]);
      Pointer out = gpu.memory().malloc("out", 4 * WORDS);
      IntStream.range(0, 8).forEach(repeat -> kernel.launch(SHAPE, in, out, 3));
      assertThat(gpu.report().launches().get(7).timedShare()).contains(0.0);
      gpu.memory().free(in);
      assertThat(kernel.launch(SHAPE, in, out, 3).completed()).isFalse();
    }
  }

  @Test
  void aCheckOfTheUsersOwnSeesEveryLaunchTimed() {
    int[] watched = {0};
    try (Simulator gpu =
        BothWays.chip()
            .watch(
                (launch, findings) -> {
                  watched[0]++;
                  return new Observer() {};
                })
            .build()) {
      Kernel kernel = gpu.loadPtx(PTX, "reuse.ptx").kernel("scale");
      Pointer in = gpu.memory().upload("in", new int[WORDS]);
      Pointer out = gpu.memory().malloc("out", 4 * WORDS);
      IntStream.range(0, 8)
          .forEach(
              repeat -> assertThat(kernel.launch(SHAPE, in, out, 3).timedShare()).contains(1.0));
      assertThat(watched[0]).isEqualTo(8);
    }
  }

  /**
   * Repeats each kernel until it has settled, changes one thing, and goes on. Returns the output
   * after each launch.
   */
  private static List<ByteBuffer> script(Simulator gpu, long seed) {
    Random random = new Random(seed);
    Memory memory = gpu.memory();
    DeviceModule module = gpu.loadPtx(PTX, "reuse.ptx");
    List<ByteBuffer> seen = new ArrayList<>();
    for (String name : BODIES.keySet()) {
      Pointer pinned = memory.hostAlloc("pinned", 4 * WORDS, Memory.HOST_ALLOC_MAPPED);
      memory.hostWrite(pinned, BothWays.bytes(random.ints(WORDS, 0, 8).toArray()));
      boolean mapped = random.nextInt(3) == 0;
      Pointer in =
          mapped
              ? memory.devicePointer(pinned)
              : memory.upload("in", random.ints(WORDS, 0, 8).toArray());
      Pointer out = memory.upload("out", new int[WORDS]);
      Pointer other = memory.upload("other", random.ints(WORDS, 0, 8).toArray());
      boolean clears = random.nextBoolean();
      int k = 3;
      for (int round = 0; round < 6; round++) {
        for (int repeat = 0; repeat < 8; repeat++) {
          if (clears) {
            memory.memset(out, 0, 4 * WORDS);
          }
          module.kernel(name).launch(SHAPE, in, out, k);
          seen.add(memory.download(out, 4 * WORDS));
        }
        int at = 4 * random.nextInt(WORDS - 32);
        ByteBuffer words =
            BothWays.bytes(IntStream.generate(() -> 0).limit(32).map(zero -> at % 8 * 2).toArray());
        switch (random.nextInt(8)) {
          case 0 -> {
            if (mapped) {
              memory.hostWrite(pinned.plus(at), words);
            } else {
              memory.poke(in.plus(at), words);
            }
          }
          case 1 -> memory.memset(in.plus(at), 0, 125);
          case 2 -> memory.memcpy(in, other, 4 * WORDS, MemcpyKind.DEFAULT);
          case 3 -> module.kernel("accumulate").launch(SHAPE, other, in, 0);
          case 4 -> memory.memset(out.plus(at + 1), 9, 1);
          case 5 ->
              module.copyToSymbol("bias", Pointer.to(BothWays.bytes(at)), 4, 0, MemcpyKind.DEFAULT);
          case 6 -> clears = !clears;
          default -> k = random.nextInt(8);
        }
      }
    }
    return seen;
  }
}
