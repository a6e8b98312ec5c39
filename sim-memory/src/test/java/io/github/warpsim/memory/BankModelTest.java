package io.github.warpsim.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.memory.internal.rule.BuiltInRules;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BankModelTest {
  private static final List<Lanes> LOADS =
      List.of(
          Warps.load(4, lane -> 4L * lane),
          Warps.load(4, lane -> 8L * lane),
          Warps.load(4, lane -> 128L * lane),
          Warps.load(4, lane -> 132L * lane),
          Warps.load(4, lane -> 0),
          Warps.load(4, lane -> 4L * (lane / 2)),
          Warps.load(1, lane -> lane),
          Warps.load(8, lane -> 8L * lane),
          Warps.load(16, lane -> 16L * lane),
          Warps.load(16, lane -> 0));

  /**
   * Floats at strides 1, 2, 32 and 33; one float; floats in pairs; char, double, float4; one
   * float4.
   */
  @ParameterizedTest
  @CsvSource({
    "half-warp,   2 4 32 2 2 4 8 8 32 8",
    "replaying,   1 2 32 1 1 1 1 2 8 8",
    "wide-4-byte, 1 1 16 1 1 1 1 2 4 4",
    "wide-8-byte, 1 1 16 1 1 1 1 1 2 2",
    "pairing,     1 2 32 1 1 1 1 2 4 2"
  })
  void eachGenerationTakesThePassesThatItsGuideSays(String rule, String passes) {
    assertThat(LOADS.stream().map(lanes -> "" + model(rule).passes(lanes)))
        .containsExactly(passes.split(" "));
  }

  @Property(seed = "1", tries = 300)
  void thirtyTwoBanksServeOneRowEach(@ForAll long seed) {
    Lanes lanes = Warps.random(seed);
    int group = Math.min(32, 128 / lanes.bytes());
    int replays = lanes.bytes() == 16 ? Warps.groups(lanes, 8).size() : 0;
    boolean doubled = !lanes.writes() && (paired(lanes, 1) || paired(lanes, 2));
    assertThat(model("replaying").passes(lanes)).isEqualTo(passes(lanes, group, 4, 4) + replays);
    assertThat(model("pairing").passes(lanes))
        .isEqualTo(passes(lanes, doubled ? 2 * group : group, 4, 4));
    assertThat(model("wide-4-byte").passes(lanes)).isEqualTo(passes(lanes, group, 4, 256));
    assertThat(model("wide-8-byte").passes(lanes))
        .isEqualTo(passes(lanes, 256 / lanes.bytes(), 8, 256));
  }

  @Property(seed = "1", tries = 300)
  void sixteenBanksBroadcastOneWordInAPass(@ForAll long seed) {
    Lanes lanes = Warps.random(seed);
    int passes = 0;
    for (List<Integer> half : Warps.groups(lanes, 16)) {
      for (int part = 0; part < lanes.bytes(); part += 4) {
        long offset = part;
        List<Long> addresses = half.stream().map(lane -> lanes.address(lane) + offset).toList();
        passes += lanes.writes() ? deepest(addresses.stream(), 16, 4, 1) : loadPasses(addresses);
      }
    }
    assertThat(model("half-warp").passes(lanes)).isEqualTo(passes);
  }

  @Property(seed = "1", tries = 200)
  void movingARequestByThePeriodChangesNothingAndNoneBeatsTheIdeal(@ForAll long seed) {
    Lanes lanes = Warps.random(seed);
    for (BankModel model : BuiltInRules.BANK_MODELS.values()) {
      long shift = 3L * Math.max(model.period(), lanes.bytes());
      Lanes moved =
          Warps.request(
              lanes.mask(),
              lanes.bytes(),
              lanes.writes(),
              lane -> lanes.address(lane) - Warps.BASE + shift);
      assertThat(model.passes(moved))
          .isEqualTo(model.passes(lanes))
          .isGreaterThanOrEqualTo(model.idealPasses(lanes));
    }
  }

  private static int loadPasses(List<Long> addresses) {
    if (addresses.isEmpty()) {
      return 0;
    }
    long broadcast = addresses.get(0) / 4;
    Set<Long> busy = new HashSet<>(Set.of(broadcast % 16));
    return 1
        + loadPasses(
            addresses.stream().filter(a -> a / 4 != broadcast && !busy.add(a / 4 % 16)).toList());
  }

  /** Byte by byte: for each group, the most distinct rows that are wanted from any of 32 banks. */
  private static int passes(Lanes lanes, int group, int bankBytes, int rowBytes) {
    return Warps.groups(lanes, group).stream()
        .map(
            members ->
                members.stream()
                    .flatMap(
                        lane ->
                            LongStream.range(0, lanes.bytes())
                                .mapToObj(i -> lanes.address(lane) + i)))
        .mapToInt(bytes -> deepest(bytes, 32, bankBytes, rowBytes))
        .sum();
  }

  private static int deepest(Stream<Long> bytes, int banks, int bankBytes, int rowBytes) {
    return bytes
        .collect(
            Collectors.groupingBy(
                a -> a / bankBytes % banks,
                Collectors.mapping(a -> a / rowBytes, Collectors.toSet())))
        .values()
        .stream()
        .mapToInt(Set::size)
        .max()
        .orElseThrow();
  }

  private static boolean paired(Lanes lanes, int distance) {
    List<Integer> active = Warps.groups(lanes, 32).iterator().next();
    return active.stream()
        .allMatch(
            l -> !active.contains(l ^ distance) || lanes.address(l) == lanes.address(l ^ distance));
  }

  private static BankModel model(String name) {
    return Objects.requireNonNull(BuiltInRules.BANK_MODELS.get(name));
  }
}
