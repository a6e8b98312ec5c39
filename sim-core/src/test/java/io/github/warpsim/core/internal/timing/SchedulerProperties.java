package io.github.warpsim.core.internal.timing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SchedulerProperties {
  private static final int WARPS = 12;

  /** The plain way is to look at every warp of every scheduler for each turn. */
  @Property(seed = "1", tries = 50)
  void theOldestReadyWarpOfTheSoonestSchedulerGoesNext(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int count) {
    SplittableRandom random = new SplittableRandom(seed);
    Scheduler[] schedulers = new Scheduler[count];
    Arrays.setAll(schedulers, index -> new Scheduler(index, WARPS));
    SchedulerQueue queue = new SchedulerQueue(count);
    double[] readyAt = new double[WARPS];
    double[] freeAt = new double[count];
    for (int warp = 0; warp < WARPS; warp++) {
      readyAt[warp] = random.nextInt(8);
      schedulers[warp % count].add(warp, readyAt[warp]);
      queue.update(schedulers[warp % count]);
    }
    for (int turn = 0; turn < 200; turn++) {
      int warp =
          IntStream.range(0, WARPS)
              .boxed()
              .min(
                  Comparator.<Integer>comparingDouble(w -> Math.max(readyAt[w], freeAt[w % count]))
                      .thenComparing(w -> w % count)
                      .thenComparing(w -> w))
              .orElseThrow();
      double cycle = Math.max(readyAt[warp], freeAt[warp % count]);
      Scheduler scheduler = schedulers[queue.first()];
      assertThat(queue.anyBefore((long) cycle)).isFalse();
      assertThat(queue.anyBefore((long) cycle + 1)).isTrue();
      assertThat(scheduler.nextAt()).isEqualTo(cycle);
      assertThat(scheduler.take()).isEqualTo(warp);
      assertThat(scheduler.readySince()).isEqualTo(readyAt[warp]);

      double busy = (1 + random.nextInt(6)) / 2.0;
      scheduler.issue(bundle(busy), cycle);
      freeAt[warp % count] = cycle + busy;
      readyAt[warp] = cycle + busy + random.nextInt(20);
      scheduler.add(warp, readyAt[warp]);
      queue.update(scheduler);
    }
  }

  private static Bundle bundle(double cycles) {
    return new Bundle(
        0,
        0,
        0,
        new int[0],
        1,
        cycles,
        cycles,
        0,
        0,
        new Bundle.PipeUse[0],
        new Bundle.Transaction[0]);
  }
}
