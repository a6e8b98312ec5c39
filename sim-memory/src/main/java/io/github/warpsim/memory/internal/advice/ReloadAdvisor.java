package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.StateSpace;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds global data that a thread loads or stores on one line and loads again on another. */
final class ReloadAdvisor implements Advisor {
  /** What a thread can keep in registers, and a block in shared memory, and still have company. */
  private static final int REGISTER_BYTES = 256;

  static final int SHARED_BYTES = 48 * 1024;

  /**
   * The accesses to one buffer that would go.
   *
   * @param first the line's accesses that first meet the data
   * @param loads those of later lines
   * @param stores those that a later line overwrites
   */
  private record Passes(AccessGroup first, List<AccessGroup> loads, List<AccessGroup> stores) {}

  @Override
  public List<Finding> advise(LaunchProfile profile) {

    List<Passes> buffers =
        AccessGroup.byLine(
                profile, each -> AccessGroup.isPlainLoad(each) || AccessGroup.isPlainStore(each))
            .stream()
            .collect(
                Collectors.groupingBy(
                    AccessGroup::variable, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .flatMap(lines -> passes(lines).stream())
            .toList();
    return buffers.isEmpty() ? List.of() : finding(profile, buffers).stream().toList();
  }

  /** Takes a buffer's accesses by line, in the order of the code. */
  private static Optional<Passes> passes(List<AccessGroup> lines) {
    AccessGroup first = lines.get(0);
    List<AccessGroup> later = lines.stream().skip(1).filter(line -> revisits(line, first)).toList();
    List<AccessGroup> loads =
        later.stream()
            .filter(line -> !line.operation().writes() && !line.source().equals(first.source()))
            .filter(line -> line.isRegular() && line.timesOver() < ReuseAdvisor.MANY_TIMES / 2)
            .toList();
    List<AccessGroup> stores = lines.stream().filter(line -> line.operation().writes()).toList();
    // What is written may be there for other threads, unless every line keeps to the thread's own
    // elements.
    boolean own = stores.isEmpty() || later.size() == lines.size() - 1;
    return loads.isEmpty()
            || !own
            || 2 * loads.stream().mapToLong(ReloadAdvisor::bytes).sum() < bytes(first)
        ? Optional.empty()
        : Optional.of(new Passes(first, loads, stores.subList(0, Math.max(0, stores.size() - 1))));
  }

  private static boolean revisits(AccessGroup line, AccessGroup first) {
    Set<List<Object>> seen =
        first.samples().stream().map(ReloadAdvisor::place).collect(Collectors.toSet());
    return line.samples().stream().map(ReloadAdvisor::place).anyMatch(seen::contains);
  }

  private static List<Object> place(AccessSample access) {
    return List.of(access.block(), access.warp(), access.addresses());
  }

  private static long bytes(AccessGroup line) {
    return line.sum(MemoryMetrics.traffic(line.operation(), StateSpace.GLOBAL).requested());
  }

  private static Optional<Finding> finding(LaunchProfile profile, List<Passes> buffers) {
    // One array can hold first what was loaded, and then what is computed from it.
    long blockBytes =
        buffers.stream().mapToLong(each -> bytes(each.first)).max().orElseThrow()
            / profile.launch().grid().count();
    long threadBytes = blockBytes / profile.launch().block().count();
    List<AccessGroup> loads = buffers.stream().flatMap(each -> each.loads.stream()).toList();
    double moved =
        (double)
            loads.stream().mapToLong(line -> line.sum(MemoryMetrics.GLOBAL_LOAD.moved())).sum();
    double relieved = Saving.ofLoads(profile, moved).savedNanos();
    double room = profile.activeNanos() * (1 - Saving.busiest(profile));
    if ((threadBytes > REGISTER_BYTES && blockBytes > SHARED_BYTES)
        || !Saving.worthRewriting(profile, relieved + room)) {
      return Optional.empty();
    }
    Finding bounded =
        Finding.advice(
            "repeated-load",
            loads.get(0).source(),
            "a thread loads again "
                + buffers.stream()
                    .map(ReloadAdvisor::describe)
                    .collect(Collectors.joining(", and ")),
            threadBytes <= REGISTER_BYTES
                ? "keep a thread's %s bytes in a small array between the passes, with a size that is known when compiling (%s its loops)"
                    .formatted(threadBytes, profile.launch().vocabulary().of(FixTerm.UNROLL))
                : "keep a block's %s bytes in shared memory between the passes"
                    .formatted(blockBytes),
            relieved);
    Map<Integer, Relief> reliefs = new HashMap<>();
    Stream.concat(loads.stream(), buffers.stream().flatMap(each -> each.stores.stream()))
        .forEach(line -> reliefs.putAll(line.with(Relief.REMOVED)));
    // What the waiting costs shows only when the launch is timed again.
    return Saving.timed(profile, bounded, reliefs, Saving.WORTH_REWRITING)
        .filter(found -> found.savingTimed() || Saving.worthRewriting(profile, relieved / 2));
  }

  private static String describe(Passes buffer) {
    return "what it %s %s at line %s"
        .formatted(
            buffer.first.operation().writes() ? "stored to" : "loaded from",
            buffer.first.variable(),
            buffer.first.source().line());
  }
}
