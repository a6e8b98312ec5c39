package io.github.warpsim.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.memory.internal.rule.BuiltInRules;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoalescerTest {
  /** Lane l reads {@code bytes} at {@code start + step * l}; the answers are transactions/bytes. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      # start, step, bytes, in-order, segments, lines, sectors
        0,   4,  4,  2/128,   2/128,   1/128,   4/128
      124,  -4,  4, 32/1024,  2/128,   1/128,   4/128
        4,   4,  4, 32/1024,  3/224,   2/256,   5/160
       44,   4,  4, 32/1024,  3/224,   2/256,   5/160
       32,   4,  4, 32/1024,  3/192,   2/256,   4/128
        0,   0,  4, 32/1024,  2/64,    1/128,   1/32
        0,   8,  4, 32/1024,  2/256,   2/256,   8/256
        0, 128,  4, 32/1024, 32/1024, 32/4096, 32/1024
        0,  16, 16,  4/512,   4/512,   4/512,  16/512
      """)
  void eachGenerationMovesWhatItsGuideSays(
      long start,
      long step,
      int bytes,
      String inOrder,
      String segments,
      String lines,
      String sectors) {
    Lanes lanes = Warps.load(bytes, lane -> start + step * lane);
    assertThat(
            Stream.of("in-order", "segments", "lines", "sectors", "split-sectors")
                .map(rule -> cost(rule, lanes)))
        .containsExactly(inOrder, segments, lines, sectors, sectors);
  }

  @Test
  void aFermiStoreIsOneTransactionForEachLineButMovesOnlyItsSectors() {
    assertThat(cost("sector-runs", Warps.request(-1, 4, true, lane -> 44 + 4L * lane)))
        .isEqualTo("2/160");
  }

  @Property(seed = "1", tries = 300)
  void inOrderFollowsItsRule(@ForAll long seed) {
    Lanes lanes = Warps.random(seed);
    int bytes = lanes.bytes();
    List<Integer> sizes = new ArrayList<>();
    for (List<Integer> half : Warps.groups(lanes, 16)) {
      Set<Long> starts =
          half.stream()
              .map(lane -> lanes.address(lane) - (long) (lane % 16) * bytes)
              .collect(Collectors.toSet());
      boolean coalesces =
          bytes >= 4 && starts.size() == 1 && starts.iterator().next() % (16L * bytes) == 0;
      sizes.addAll(
          !coalesces
              ? Collections.nCopies(half.size(), 32)
              : bytes == 16 ? List.of(128, 128) : List.of(16 * bytes));
    }
    assertThat(cost("in-order", lanes)).isEqualTo(cost(sizes));
  }

  @Property(seed = "1", tries = 300)
  void segmentsFollowTheirRule(@ForAll long seed) {
    Lanes lanes = Warps.random(seed);
    int segment = Math.min(128, 32 * lanes.bytes());
    List<Integer> sizes = new ArrayList<>();
    for (List<Integer> half : Warps.groups(lanes, 16)) {
      for (List<Integer> served :
          half.stream()
              .collect(Collectors.groupingBy(lane -> lanes.address(lane) / segment))
              .values()) {
        int size = segment;
        while (size > 32 && blocks(lanes, served, size / 2) == 1) {
          size /= 2;
        }
        sizes.add(size);
      }
    }
    assertThat(cost("segments", lanes)).isEqualTo(cost(sizes));
  }

  @Property(seed = "1", tries = 300)
  void linesAndSectorsAreTheDistinctOnesOfEachPart(@ForAll long seed) {
    Lanes lanes = Warps.random(seed);
    Collection<List<Integer>> parts = Warps.groups(lanes, Math.min(32, 128 / lanes.bytes()));
    int lines = parts.stream().mapToInt(part -> blocks(lanes, part, 128)).sum();
    int sectors = parts.stream().mapToInt(part -> blocks(lanes, part, 32)).sum();
    int ofWarp = blocks(lanes, Warps.groups(lanes, 32).iterator().next(), 32);
    assertThat(cost("lines", lanes)).isEqualTo(lines + "/" + 128 * lines);
    assertThat(cost("split-sectors", lanes)).isEqualTo(sectors + "/" + 32 * sectors);
    assertThat(cost("sector-runs", lanes)).isEqualTo(lines + "/" + 32 * sectors);
    assertThat(cost("sectors", lanes)).isEqualTo(ofWarp + "/" + 32 * ofWarp);
  }

  @Property(seed = "1", tries = 200)
  void theLinesHandedOnHoldEveryLaneAndJustTheBytesCharged(@ForAll long seed) {
    Lanes lanes = Warps.random(seed);
    for (Coalescer rule : BuiltInRules.COALESCERS.values()) {
      Footprint footprint = new Footprint();
      rule.coalesce(lanes, footprint);
      Set<Long> words = new HashSet<>();
      int sectors = 0;
      for (int i = 0; i < footprint.lineCount(); i++) {
        long first = footprint.line(i) / 4;
        BitSet.valueOf(new long[] {Integer.toUnsignedLong(footprint.words(i))}).stream()
            .forEach(word -> words.add(first + word));
        sectors += Integer.bitCount(footprint.sectors(i));
      }
      assertThat(Warps.groups(lanes, 1))
          .allMatch(lane -> words.contains((lanes.address(lane.get(0)) + lanes.bytes() - 1) / 4));
      // A half-warp of 16-byte elements in order is charged for both its lines, even if one is
      // idle.
      assertThat(32 * sectors)
          .isBetween(
              lanes.bytes() == 16 ? footprint.bytesMoved() / 2 : footprint.bytesMoved(),
              footprint.bytesMoved());
    }
  }

  private static int blocks(Lanes lanes, List<Integer> group, int size) {
    return (int) group.stream().map(lane -> lanes.address(lane) / size).distinct().count();
  }

  private static String cost(List<Integer> sizes) {
    return sizes.size() + "/" + sizes.stream().mapToInt(size -> size).sum();
  }

  private static String cost(String rule, Lanes lanes) {
    Footprint footprint = new Footprint();
    Objects.requireNonNull(BuiltInRules.COALESCERS.get(rule)).coalesce(lanes, footprint);
    return footprint.transactions() + "/" + footprint.bytesMoved();
  }
}
