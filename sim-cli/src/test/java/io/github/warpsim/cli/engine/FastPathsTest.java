package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.Mode;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.ArchitectureFactory;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.RequestPlanner;
import io.github.warpsim.core.spi.WarpsimPlugin;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import java.net.URL;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.mockito.AdditionalAnswers;
import org.mockito.Mockito;

/** Holds what is kept from one access or operation for the next to a run that keeps nothing. */
class FastPathsTest {
  /** A warp's lanes form rows of {@code width}, and each round moves them on by {@code step}. */
  private static final String TILES =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry tiles(.param .u64 data, .param .u32 width, .param .u32 pitch, .param .u32 step) {
        .reg .b32 %r<12>;
        .reg .b64 %rd<3>;
        .reg .pred %p;
        .shared .align 16 .b8 cells[16384];
        ld.param.u64 %rd0, [data];
        ld.param.u32 %r1, [width];
        ld.param.u32 %r2, [pitch];
        ld.param.u32 %r3, [step];
        mov.u32 %r0, %tid.x;
        div.u32 %r4, %r0, %r1;
        rem.u32 %r5, %r0, %r1;
        mad.lo.u32 %r4, %r4, %r2, %r5;
        mov.u32 %r6, 0;
        mov.u32 %r10, cells;
      ROUND:
        mad.wide.u32 %rd1, %r4, 4, %rd0;
        ld.global.u32 %r7, [%rd1];
        and.b32 %r8, %r4, 2047;
        mad.lo.u32 %r8, %r8, 4, %r10;
        ld.shared.u32 %r9, [%r8];
        ld.shared.u32 %r11, [%r8+132];
        mad.lo.u32 %r7, %r9, %r11, %r7;
        st.global.u32 [%rd1+131072], %r7;
        add.u32 %r4, %r4, %r3;
        add.u32 %r6, %r6, 1;
        setp.lt.u32 %p, %r6, 100;
        @%p bra ROUND;
        ret;
      }
      """;

  private static final int WORDS = 1 << 16;
  private static final int[] AWKWARD_FLOATS = {
    0x7FC0_0001,
    0xFFC1_2345,
    0x7F80_0001,
    0x7F80_0000,
    0xFF80_0000,
    0,
    0x8000_0000,
    0x3FC0_0000,
    0xC049_0FDB,
    1
  };

  @Property(seed = "1", tries = 25)
  void keptRequestsAreThoseThatThePlannerWouldMake(
      @ForAll @IntRange(min = 1, max = 40) int width,
      @ForAll @IntRange(max = 200) int pitch,
      @ForAll @IntRange(max = 70) int step) {
    Plugins forgetful = Plugins.of(new Forgetful());
    assertThat(tiles(Plugins.load(), WORDS, width, pitch, step).metrics())
        .isEqualTo(tiles(forgetful, WORDS, width, pitch, step).metrics());
  }

  @Property(seed = "1", tries = 15)
  void aPatternThatMovesIsCaughtAtItsFirstWordOutside(
      @ForAll @IntRange(min = 1, max = 40) int width,
      @ForAll @IntRange(min = 40, max = 200) int pitch,
      @ForAll @IntRange(min = 1, max = 70) int step) {
    int words = WORDS / 2 + 63 / width * pitch + 63 % width + 99 * step + 1;
    assertThat(tiles(Plugins.load(), words, width, pitch, step).completed()).isTrue();
    assertThat(tiles(Plugins.load(), words - 1, width, pitch, step).completed()).isFalse();
  }

  private static LaunchReport tiles(Plugins plugins, int words, int width, int pitch, int step) {
    try (Simulator gpu = Simulator.builder(plugins.chip("h100")).set("sm.count", "2").build()) {
      Pointer data = gpu.memory().upload("data", new int[words]);
      Kernel kernel = gpu.loadPtx(TILES, "tiles.ptx").kernel("tiles");
      kernel.setRegisters(32);
      return kernel.launch(LaunchConfig.of(3, 64), data, width, pitch, step);
    }
  }

  /** One warp is whole and one is not, and a NaN's bits may be read as a number along the way. */
  @Property(seed = "1", tries = 30)
  void aChainOfFloatsHasTheBitsOfItsStepsTakenOneByOne(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] words = new int[4 * 50];
    Arrays.setAll(words, at -> AWKWARD_FLOATS[random.nextInt(AWKWARD_FLOATS.length)]);
    int[] expected = words.clone();
    StringBuilder chain = new StringBuilder();
    for (int step = 0; step < 8; step++) {
      int kind = random.nextInt(5);
      int[] at = random.ints(4, 0, 4).toArray();
      chain.append(
          String.format(
              Locale.ROOT,
              "%s %%r%d, %%r%d, %%r%d%s;%n",
              List.of("add.rn.f32", "sub.rn.f32", "mul.rn.f32", "fma.rn.f32", "add.u32").get(kind),
              at[0],
              at[1],
              at[2],
              kind == 3 ? ", %r" + at[3] : ""));
      for (int own = 0; own < words.length; own += 4) {
        expected[own + at[0]] =
            evaluate(kind, expected[own + at[1]], expected[own + at[2]], expected[own + at[3]]);
      }
    }
    String ptx =
        """
        .version 8.0
        .target sm_90
        .address_size 64
        .visible .entry chain(.param .u64 data) {
          .reg .b32 %r<5>;
          .reg .b64 %rd;
          ld.param.u64 %rd, [data];
          mov.u32 %r4, %tid.x;
          mad.wide.u32 %rd, %r4, 16, %rd;
          ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%rd];
        """
            + chain
            + "st.global.v4.u32 [%rd], {%r0, %r1, %r2, %r3}; ret; }";
    try (Simulator gpu = Simulator.builder("h100").mode(Mode.FUNCTIONAL).build()) {
      Pointer data = gpu.memory().upload("data", words);
      Kernel kernel = gpu.loadPtx(ptx, "chain.ptx").kernel("chain");
      kernel.setRegisters(32);
      kernel.launch(LaunchConfig.of(1, 50), data);
      assertThat(gpu.memory().downloadInts(data, words.length)).as(ptx).isEqualTo(expected);
    }
  }

  private static int evaluate(int kind, int a, int b, int c) {
    float x = Float.intBitsToFloat(a);
    float y = Float.intBitsToFloat(b);
    float result =
        switch (kind) {
          case 0 -> x + y;
          case 1 -> x - y;
          case 2 -> x * y;
          default -> Math.fma(x, y, Float.intBitsToFloat(c));
        };
    return kind == 4 ? a + b : Float.isNaN(result) ? 0x7FFF_FFFF : Float.floatToRawIntBits(result);
  }

  /** The H100, with a planner that promises no period. */
  private static final class Forgetful implements WarpsimPlugin, ArchitectureFactory {
    private final ArchitectureFactory h100 =
        ServiceLoader.load(WarpsimPlugin.class).stream()
            .flatMap(plugin -> plugin.get().architectures().stream())
            .filter(factory -> factory.name().equals("h100"))
            .findFirst()
            .orElseThrow();

    @Override
    public List<ArchitectureFactory> architectures() {
      return List.of(this);
    }

    @Override
    public String name() {
      return h100.name();
    }

    @Override
    public URL file() {
      return h100.file();
    }

    @Override
    public Architecture create(Parameters parameters, List<Part<?>> parts) {
      Architecture real = h100.create(parameters, parts);
      Architecture changed = Mockito.mock(Architecture.class, AdditionalAnswers.delegatesTo(real));
      Mockito.doAnswer(call -> new Unkept(real.newPlanner(call.getArgument(0))))
          .when(changed)
          .newPlanner(Mockito.any());
      return changed;
    }
  }

  private record Unkept(RequestPlanner rules) implements RequestPlanner {
    @Override
    public void plan(Access access, Request request, Counters counters) {
      rules.plan(access, request, counters);
    }

    @Override
    public void finish(Counters counters) {
      rules.finish(counters);
    }
  }
}
