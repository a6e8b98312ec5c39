package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.Instruction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * How the addresses of a sampled access are laid out.
 *
 * @param lanes the active lanes, in order
 * @param step the most common distance from one active lane's address to the next different one, by
 *     lane; 0 if all agree, or if no distance accounts for half of them
 * @param runs how many runs of lanes there are, each of which advances by that step
 */
record AddressPattern(AccessSample sample, List<Integer> lanes, int distinct, long step, int runs) {
  /** Lanes that want no more elements than this between them are a broadcast, in effect. */
  static final int BROADCAST_ELEMENTS = 4;

  static AddressPattern of(AccessSample sample) {
    List<Integer> lanes =
        IntStream.range(0, WarpView.LANES)
            .filter(lane -> (sample.mask() >>> lane & 1) != 0)
            .boxed()
            .toList();
    List<Long> addresses = lanes.stream().map(sample.addresses()::get).distinct().toList();
    Map<Long, Integer> steps = new LinkedHashMap<>();
    for (int i = 1; i < addresses.size(); i++) {
      steps.merge(addresses.get(i) - addresses.get(i - 1), 1, Integer::sum);
    }
    Map.Entry<Long, Integer> common =
        steps.entrySet().stream().max(Map.Entry.comparingByValue()).orElse(Map.entry(0L, 0));
    boolean dominant = 2 * common.getValue() >= addresses.size() - 1;
    return new AddressPattern(
        sample,
        lanes,
        addresses.size(),
        dominant ? common.getKey() : 0,
        addresses.size() - common.getValue());
  }

  long address(int lane) {
    return sample.addresses().get(lane);
  }

  long lowest() {
    return lanes.stream().mapToLong(this::address).min().orElseThrow();
  }

  long highest() {
    return lanes.stream().mapToLong(this::address).max().orElseThrow();
  }

  /** Returns whether the lanes cover one range with no gap, in any order. */
  boolean dense() {
    return highest() - lowest() == (distinct - 1L) * sample.bytes();
  }

  /** Returns whether the lanes' addresses differ and follow no pattern. */
  boolean scattered() {
    return step == 0 && distinct > 1;
  }

  boolean broadcast() {
    return distinct <= BROADCAST_ELEMENTS;
  }

  /** Returns the size of {@link #step}, whichever way it goes. */
  long stride() {
    return Math.abs(step);
  }

  /** Says how far apart the lanes are: {@code 4096 bytes (1024 elements)}. */
  String describeStride() {
    return stride() + " bytes (" + elements(stride()) + ")";
  }

  /**
   * Returns the size of one value. Compilers merge neighbouring accesses, so a wide access does not
   * show that the source has a wide type.
   */
  int valueBytes() {
    Instruction instruction = sample.site().instruction();
    boolean plain = instruction.opcode().equals("ld") || instruction.opcode().equals("st");
    return plain && !instruction.types().isEmpty()
        ? Math.min(sample.bytes(), instruction.types().get(0).bits() / Byte.SIZE)
        : sample.bytes();
  }

  /**
   * Counts the values in so many bytes: {@code 8 elements}, or of a wide access {@code 8 floats}.
   */
  String elements(long bytes) {
    String name =
        valueBytes() == sample.bytes()
            ? "elements"
            : sample.site().instruction().has("f32")
                ? "floats"
                : "values of " + valueBytes() + " bytes";
    return bytes / valueBytes() + " " + name;
  }

  /** Returns the stride from one lane to the next, where only every second or later is active. */
  long strideByLane() {
    int span = lanes.get(lanes.size() - 1) - lanes.get(0);
    long range = highest() - lowest();
    boolean byLane =
        span > 0
            && range % span == 0
            && range / span > sample.bytes()
            && lanes.stream()
                .allMatch(
                    lane ->
                        Math.abs(address(lane) - address(lanes.get(0)))
                            == range / span * (lane - lanes.get(0)));
    return byLane ? range / span : stride();
  }
}
