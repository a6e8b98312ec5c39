package io.github.warpsim.cache;

import static io.github.warpsim.cache.Retention.NORMAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.cache.internal.SliceMap;
import org.junit.jupiter.api.Test;

class SlicedL2Test {
  private static final int MISS = 300;
  private static final int FAR = 200;
  private static final int WHOLE_LINE = -1;

  private final L2Traffic traffic = new L2Traffic();
  private final SlicedL2 l2 = l2(1024);
  private final long place = l2.place(12_345);
  private final int near = SliceMap.home(place);
  private final int far = l2.entry(place, 1 - near % 2);

  /** Eight slices of four ways in two partitions; three ways may be dirty, and one partial. */
  private static SlicedL2 l2(int lines) {
    CacheSpec cache = Caches.spec(lines, 4, "lru");
    return new SlicedL2(
        new L2Spec(
            cache,
            WritePolicy.BACK,
            FillPolicy.SECTOR_PAIR,
            8,
            2,
            4,
            3,
            1,
            1,
            2,
            100,
            FAR,
            2,
            4,
            50),
        new BackingMemory() {
          @Override
          public double read(int channel, long row, int sectors, double cycle) {
            return cycle + MISS;
          }

          @Override
          public double write(int channel, long row, int sectors, double cycle) {
            return cycle;
          }
        });
  }

  private double read(int entry, int sectors, double cycle) {
    return l2.read(place, sectors, entry, NORMAL, cycle, traffic) - cycle;
  }

  @Test
  void aMissFetchesAPairOfSectorsAndALaterReadWaitsForIt() {
    assertThat(read(near, 0b0001, 0)).isEqualTo(MISS);
    assertThat(read(near, 0b0010, 100)).isEqualTo(MISS - 100);
    assertThat(read(near, 0b0011, 1000)).isZero();
    assertThat(traffic.dramReads).isEqualTo(2);
    assertThat(traffic.hits()).isEqualTo(3);
  }

  @Test
  void anotherPartitionPaysOnceAndKeepsACopyUntilTheLineIsWritten() {
    assertThat(read(far, 1, 0)).isEqualTo(MISS + FAR);
    assertThat(read(far, 1, 1000)).isZero();
    l2.write(place, 1, near, NORMAL, 2000, traffic);
    assertThat(read(far, 1, 3000)).isEqualTo(FAR);
    l2.write(place, 1, near, NORMAL, 4000, traffic);
    assertThat(read(far, 1, 5000)).isEqualTo(FAR);
    assertThat(traffic.dramReads).isEqualTo(2);
  }

  @Test
  void storesThatCompleteASectorSpareItsFetch() {
    l2.write(place, 0x0F, near, NORMAL, 0, traffic);
    l2.write(place, 0xF0, far, NORMAL, 10, traffic);
    assertThat(read(near, 0b0001, 100)).isZero();
    l2.write(place, 0x100, near, NORMAL, 200, traffic);
    assertThat(read(near, 0b0010, 300)).isEqualTo(MISS);
  }

  @Test
  void partialLinesBeyondTheirWaysAreFilledAndWrittenBack() {
    for (long line = 0; line < 1024; line++) {
      l2.write(l2.place(line), 1, SliceMap.home(l2.place(line)), NORMAL, 0, traffic);
    }
    // One of each set's four lines stays.
    assertThat(traffic.dramReads).isEqualTo(768);
    assertThat(traffic.dramWrites).isEqualTo(768);
  }

  @Test
  void wholeLinesBeyondTheirWaysAreWrittenBackUnread() {
    for (long line = 0; line < 1024; line++) {
      l2.write(l2.place(line), WHOLE_LINE, SliceMap.home(l2.place(line)), NORMAL, 0, traffic);
    }
    assertThat(traffic.dramReads).isZero();
    assertThat(traffic.dramWrites).isEqualTo(4 * 256);
  }

  @Test
  void linesOutliveALaunchButTheirWaitsDoNot() {
    read(near, 1, 5000);
    l2.beginLaunch();
    assertThat(read(near, 1, 0)).isZero();
    l2.clear();
    assertThat(read(near, 1, 100)).isEqualTo(MISS);
  }

  @Test
  void oldFillsStayOldWhenTheStampsRunOut() {
    read(near, 0b0001, 2e9);
    assertThat(read(near, 0b0100, 5e9)).isEqualTo(MISS);
    assertThat(read(near, 0b0100, 5e9 + 100)).isEqualTo(MISS - 100);
    l2.beginLaunch();
    assertThat(read(near, 0b0101, 0)).isZero();
  }

  @Test
  void threeMoreReadsFromOneGroupCanJoinOneThatIsBeingServed() {
    l2.offer(place, 0b11, near, 5, 100);
    assertThat(l2.join(place, 0b11, near, 6, 100)).isEqualTo(SlicedL2.ALONE);
    assertThat(l2.join(place, 0b01, near, 5, 100)).isEqualTo(SlicedL2.ALONE);
    assertThat(l2.join(place, 0b11, near, 5, 150)).isEqualTo(SlicedL2.ALONE);
    for (int joined = 0; joined < 3; joined++) {
      assertThat(l2.join(place, 0b11, near, 5, 149)).isEqualTo(100);
    }
    assertThat(l2.join(place, 0b11, near, 5, 149)).isEqualTo(SlicedL2.ALONE);
  }

  @Test
  void atomicsOnOneLineTakeTurns() {
    read(near, 1, 0);
    l2.atomic(place, 1, near, 1, 3, 1000, traffic);
    assertThat(l2.atomic(place, 1, near, 1, 3, 1000, traffic)).isEqualTo(1006);
  }

  @Test
  void withNoLinesEveryAccessGoesToMemory() {
    SlicedL2 none = l2(0);
    none.write(place, WHOLE_LINE, near, NORMAL, 0, traffic);
    assertThat(none.read(place, 0b0001, near, NORMAL, 100, traffic)).isEqualTo(100 + MISS);
    assertThat(new long[] {traffic.sectors(), traffic.dramReads, traffic.dramWrites})
        .containsExactly(0, 1, 4);
  }
}
