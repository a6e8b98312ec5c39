package io.github.warpsim.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Memory;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The checker keeps only a few accesses for each byte, in compressed and deferred forms. On random
 * scripts of loads, stores and barriers it must still agree with comparing every pair.
 */
class BruteForceTest {
  private static final int BLOCKS = 2;
  private static final int BLOCK = 64;
  private static final int THREADS = BLOCKS * BLOCK;
  private static final int SYNC_BLOCK = -1;
  private static final int SYNC_WARP = -2;
  private static final int SCRIPTS = 400;

  /** An operation is a barrier, or twice the width plus one for a store. */
  private record Step(int operation, int[] offsets) {
    int bytes() {
      return operation >> 1;
    }

    boolean stores() {
      return (operation & 1) != 0;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findsARaceExactlyWhenThereIsOne(boolean shared) {
    Random random = new Random(1);
    int racy = 0;
    try (Simulator gpu = Checked.on("h100").set("sm.count", "2").build()) {
      Kernel kernel = Checked.kernel(gpu, "script.ptx", "run");
      for (int i = 0; i < SCRIPTS; i++) {
        List<Step> script =
            Stream.generate(() -> step(random)).limit(2 + random.nextInt(6)).toList();
        long before = races(gpu);
        run(gpu.memory(), kernel, script, shared);
        boolean expected = hasRace(script, shared);
        assertThat(races(gpu) > before).as("script %d", i).isEqualTo(expected);
        racy += expected ? 1 : 0;
      }
    }
    assertThat(racy).isBetween(SCRIPTS / 10, SCRIPTS * 9 / 10);
  }

  private static Step step(Random random) {
    int[] offsets = new int[THREADS];
    if (random.nextInt(3) == 0) {
      return new Step(random.nextBoolean() ? SYNC_BLOCK : SYNC_WARP, offsets);
    }
    int bytes = new int[] {1, 4, 4, 4, 4, 8}[random.nextInt(6)];
    int swap = new int[] {0, 0, 0, 1, 32, 64}[random.nextInt(6)];
    int only = random.nextInt(THREADS);
    int form = random.nextInt(6);
    for (int thread = 0; thread < THREADS; thread++) {
      int element = form == 0 ? thread / 2 : thread ^ swap;
      offsets[thread] = form == 1 && thread != only ? -1 : element * bytes;
    }
    return new Step(2 * bytes + (form > 0 && random.nextBoolean() ? 1 : 0), offsets);
  }

  private static void run(Memory memory, Kernel kernel, List<Step> script, boolean shared) {
    int[] operations = script.stream().mapToInt(Step::operation).toArray();
    int[] offsets = script.stream().flatMapToInt(step -> Arrays.stream(step.offsets())).toArray();
    kernel.launch(
        LaunchConfig.of(BLOCKS, BLOCK),
        memory.upload("operations", operations),
        memory.upload("offsets", offsets),
        script.size(),
        memory.upload("global", new int[2 * THREADS]),
        shared ? 1 : 0,
        memory.malloc("out", 4L * THREADS));
  }

  private static long races(Simulator gpu) {
    return Checked.errors(gpu).stream().mapToLong(ReportedFinding::count).sum();
  }

  private static boolean hasRace(List<Step> script, boolean shared) {
    for (int first = 0; first < script.size(); first++) {
      int orderedGroup = 1;
      for (Step second : script.subList(first, script.size())) {
        if (second.operation() < 0) {
          orderedGroup = Math.max(orderedGroup, second.operation() == SYNC_BLOCK ? BLOCK : 32);
        } else if (collide(script.get(first), second, orderedGroup, shared)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Threads are ordered if they are in the same aligned group of the given size. */
  private static boolean collide(Step a, Step b, int orderedGroup, boolean shared) {
    if (a.operation() < 0 || !(a.stores() || b.stores())) {
      return false;
    }
    for (int s = 0; s < THREADS; s++) {
      for (int t = 0; t < THREADS; t++) {
        int x = a.offsets()[s];
        int y = b.offsets()[t];
        boolean overlap = x >= 0 && y >= 0 && x < y + b.bytes() && y < x + a.bytes();
        if (overlap
            && s / orderedGroup != t / orderedGroup
            && !(shared && s / BLOCK != t / BLOCK)) {
          return true;
        }
      }
    }
    return false;
  }
}
