package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The instructions that the user sees as one access: one operation on one variable at one source
 * line. Unrolling and inlining make many instructions of a line.
 *
 * @param variable how to name it in a message
 * @param samples one for each instruction; never empty
 */
record AccessGroup(LaunchProfile profile, String variable, List<AccessSample> samples) {

  /** Groups samples by source line, operation and variable. */
  static List<AccessGroup> byLine(LaunchProfile profile, Predicate<AccessSample> wanted) {
    return grouped(profile, wanted, sample -> sample.site().source());
  }

  /** Groups samples by operation, variable and the given place. */
  static List<AccessGroup> grouped(
      LaunchProfile profile, Predicate<AccessSample> wanted, Function<AccessSample, Object> place) {
    Map<List<Object>, AccessGroup> groups = new LinkedHashMap<>();
    for (AccessSample sample : profile.samples()) {
      if (wanted.test(sample)) {
        String variable = variable(profile, sample);
        List<Object> key = List.of(place.apply(sample), sample.site().operation(), variable);
        groups
            .computeIfAbsent(key, unused -> new AccessGroup(profile, variable, new ArrayList<>()))
            .samples
            .add(sample);
      }
    }
    return List.copyOf(groups.values());
  }

  /**
   * Returns the advice on some groups. A line gets one finding of a kind: the one that saves most,
   * which also names the others. All are timed together, since one may hide what another costs, and
   * they share that saving in proportion to their bounds.
   *
   * @param cure the instructions whose costs would be ideal if a group's advice were followed
   * @param least the share of the launch's time below which a timed saving is not worth the advice
   */
  static List<Finding> advise(
      List<AccessGroup> groups,
      Function<AccessGroup, Optional<Finding>> advice,
      Function<AccessGroup, Map<Integer, Relief>> cure,
      double least) {
    List<Map.Entry<AccessGroup, Finding>> found = new ArrayList<>();
    groups.forEach(
        group -> advice.apply(group).ifPresent(finding -> found.add(Map.entry(group, finding))));
    found.sort(Comparator.comparingDouble(entry -> -entry.getValue().savedNanos()));
    Map<SourceLine, List<Map.Entry<AccessGroup, Finding>>> byLine = new LinkedHashMap<>();
    found.forEach(
        entry ->
            byLine
                .computeIfAbsent(entry.getValue().source(), line -> new ArrayList<>())
                .add(entry));
    List<Finding> bounded = byLine.values().stream().map(AccessGroup::combined).toList();
    double bounds = bounded.stream().mapToDouble(Finding::savedNanos).sum();
    if (found.isEmpty() || bounds < least * groups.get(0).profile.nanos()) {
      return bounded;
    }
    LaunchProfile profile = groups.get(0).profile;
    Map<Integer, Relief> reliefs = new HashMap<>();
    found.forEach(entry -> reliefs.putAll(cure.apply(entry.getKey())));
    OptionalDouble saved = Saving.timeSaved(profile, reliefs);
    if (saved.isEmpty()) {
      return bounded;
    }
    return saved.getAsDouble() < least * profile.nanos()
        ? List.of()
        : bounded.stream()
            .map(each -> each.withTimedSaving(saved.getAsDouble() * each.savedNanos() / bounds))
            .toList();
  }

  /** Returns one relief for all its instructions. */
  Map<Integer, Relief> with(Relief relief) {
    Map<Integer, Relief> reliefs = new HashMap<>();
    samples.forEach(sample -> reliefs.put(sample.site().id(), relief));
    return reliefs;
  }

  /** Returns the share of all warps' time that they spent waiting for it. */
  double waitShare() {
    return samples.stream()
        .mapToInt(sample -> sample.site().id())
        .distinct()
        .mapToDouble(profile::waitShare)
        .sum();
  }

  /** Returns the warps of the whole launch. */
  static long warps(LaunchProfile profile) {
    return profile.launch().grid().count() * profile.launch().occupancy().warpsPerBlock();
  }

  private static Finding combined(List<Map.Entry<AccessGroup, Finding>> ofLine) {
    Finding worst = ofLine.get(0).getValue();
    if (ofLine.size() == 1) {
      return worst;
    }
    String others =
        ofLine.stream()
            .skip(1)
            .map(entry -> entry.getKey().subject())
            .collect(Collectors.joining(" and "));
    double saved = ofLine.stream().mapToDouble(entry -> entry.getValue().savedNanos()).sum();
    return Finding.advice(
        worst.kind(),
        worst.source(),
        worst.message() + "; this line's " + others + " are wasteful too",
        worst.fix(),
        Math.min(saved, ofLine.get(0).getKey().profile().activeNanos()));
  }

  static Optional<Region> region(LaunchProfile profile, AccessSample sample) {
    long address = sample.addresses().get(Integer.numberOfTrailingZeros(sample.mask()));
    return profile
        .launch()
        .region(sample.space(), address)
        .filter(region -> region.contains(address));
  }

  static String variable(LaunchProfile profile, AccessSample sample) {
    return region(profile, sample)
        .map(region -> '"' + region.name() + '"')
        .orElse(sample.space().name().toLowerCase(Locale.ROOT) + " memory");
  }

  /** Returns whether it is an ordinary load from global memory. */
  static boolean isPlainLoad(AccessSample sample) {
    return sample.space() == StateSpace.GLOBAL
        && sample.site().instruction().opcode().equals("ld")
        && sample.site().operation() == Site.Operation.LOAD
        && sample.site().ordering() == Site.Ordering.WEAK;
  }

  /** Returns whether it is an ordinary store to global memory. */
  static boolean isPlainStore(AccessSample sample) {
    return sample.space() == StateSpace.GLOBAL
        && sample.site().instruction().opcode().equals("st")
        && sample.site().operation() == Site.Operation.STORE
        && sample.site().ordering() == Site.Ordering.WEAK;
  }

  /** Returns how many times these global loads go over their buffer, or 0 if it is not known. */
  double timesOver() {
    return region(profile, samples.get(0))
        .map(buffer -> (double) sum(MemoryMetrics.GLOBAL_LOAD.ideal()) / (double) buffer.bytes())
        .orElse(0.0);
  }

  /** Tells whether these global loads are broadcasts, or use most of what they move. */
  boolean isRegular() {
    return sum(MemoryMetrics.GLOBAL_LOAD.moved()) < 2 * sum(MemoryMetrics.GLOBAL_LOAD.ideal())
        || samples.stream().allMatch(sample -> AddressPattern.of(sample).broadcast());
  }

  Site.Operation operation() {
    return samples.get(0).site().operation();
  }

  /** Returns the line of its first instruction. */
  SourceLine source() {
    return samples.get(0).site().source();
  }

  boolean onOneLine() {
    return samples.stream().map(sample -> sample.site().source()).distinct().count() == 1;
  }

  long sum(Metric metric) {
    return samples.stream()
        .mapToInt(sample -> sample.site().id())
        .distinct()
        .mapToLong(id -> profile.counters().get(id, metric))
        .sum();
  }

  /** Returns the sample of the instruction that scores highest, and the first among equals. */
  AccessSample worst(IntToLongFunction scoreOfId) {
    return Collections.max(
        samples, Comparator.comparingLong(sample -> scoreOfId.applyAsLong(sample.site().id())));
  }

  /** Names the accesses: {@code stores to "out"}. */
  String subject() {
    String verb =
        operation().isAtomic()
            ? "atomics on "
            : operation().writes() ? "stores to " : "loads from ";
    return verb + variable;
  }

  /** Writes a mean with at most one decimal. */
  static String mean(double total, long count) {
    long tenths = Math.round(10 * total / Math.max(1, count));
    return tenths % 10 == 0 ? Long.toString(tenths / 10) : tenths / 10 + "." + tenths % 10;
  }
}
