package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Vocabulary;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.StateSpace;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Finds global accesses that move many more bytes than they use, and says why they do. */
public final class CoalescingAdvisor implements Advisor {
  /** One sector too many in five, as a misaligned warp of floats has, is the least reported. */
  private static final double LEAST_RATIO = 1.2;

  /** Lanes farther apart than this are more likely in different rows than in adjacent structs. */
  private static final int LARGEST_STRUCT = 256;

  private final ToIntFunction<Site> granuleBytes;

  /** Takes the alignment that the coalescer of each site wants. */
  public CoalescingAdvisor(ToIntFunction<Site> granuleBytes) {
    this.granuleBytes = granuleBytes;
  }

  @Override
  public List<Finding> advise(LaunchProfile profile) {

    if (profile.samples().stream()
        .noneMatch(sample -> isGlobal(sample) && wastes(profile, sample))) {
      return List.of();
    }
    List<AccessGroup> variables =
        AccessGroup.grouped(profile, CoalescingAdvisor::isGlobal, sample -> "anywhere");
    Set<AccessSample> fields = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<AccessSample> halos = Collections.newSetFromMap(new IdentityHashMap<>());
    for (AccessGroup variable : variables) {
      List<AddressPattern> all = variable.samples().stream().map(AddressPattern::of).toList();

      fields.addAll(structFields(all));
      halos.addAll(halo(all));
    }
    // The fields of a struct make one finding, on however many lines they are used.
    List<AccessGroup> groups =
        AccessGroup.grouped(
            profile,
            sample -> isGlobal(sample) && !halos.contains(sample) && wastes(profile, sample),
            sample -> fields.contains(sample) ? "struct" : sample.site().source());
    Optional<Finding> rows = ThreadRows.advise(groups);
    return rows.isPresent()
        ? List.of(rows.get())
        : AccessGroup.advise(
            groups,
            group -> finding(group, fields.containsAll(group.samples())),
            group -> group.with(Relief.COALESCED),
            Saving.WORTH_CHANGING);
  }

  private static boolean isGlobal(AccessSample sample) {
    Site.Operation operation = sample.site().operation();
    return sample.space() == StateSpace.GLOBAL
        && operation != Site.Operation.TEXTURE
        && operation != Site.Operation.PREFETCH;
  }

  static MemoryMetrics.Traffic traffic(AccessSample sample) {
    return MemoryMetrics.traffic(sample.site().operation(), StateSpace.GLOBAL);
  }

  private static boolean wastes(LaunchProfile profile, AccessSample sample) {
    long moved = profile.counters().get(sample.site().id(), traffic(sample).moved());
    long ideal = profile.counters().get(sample.site().id(), traffic(sample).ideal());
    if (moved < LEAST_RATIO * ideal) {
      return false;
    }
    if (AtomicAdvisor.fitsSharedMemory(profile, sample) && AddressPattern.of(sample).scattered()) {
      // Their cost is that they queue, which has advice of its own.
      return false;
    }
    // The first GPUs cannot broadcast, and move a sector for every lane.
    boolean broadcast =
        AddressPattern.of(sample).broadcast() && moved <= AddressPattern.BROADCAST_ELEMENTS * ideal;
    return !broadcast;
  }

  /** Returns the accesses that have a short stride in common, at different places within it. */
  private static List<AccessSample> structFields(List<AddressPattern> patterns) {
    return patterns.stream()
        .filter(
            pattern ->
                pattern.stride() > pattern.sample().bytes() && pattern.stride() <= LARGEST_STRUCT)
        .collect(Collectors.groupingBy(AddressPattern::strideByLane))
        .values()
        .stream()
        .filter(
            alike ->
                alike.stream()
                        .map(pattern -> pattern.lowest() % pattern.strideByLane())
                        .distinct()
                        .count()
                    > 1)
        .flatMap(alike -> alike.stream().map(AddressPattern::sample))
        .toList();
  }

  /**
   * Returns the accesses of a stencil, which are shifted against each other and cannot all be
   * aligned.
   */
  private static List<AccessSample> halo(List<AddressPattern> patterns) {
    List<AddressPattern> rows =
        patterns.stream()
            .filter(pattern -> pattern.step() == pattern.sample().bytes() && pattern.runs() <= 4)
            .toList();
    boolean shifted =
        rows.stream().map(pattern -> pattern.lowest() % Request.SECTOR_BYTES).distinct().count()
            > 1;
    return shifted ? rows.stream().map(AddressPattern::sample).toList() : List.of();
  }

  private Optional<Finding> finding(AccessGroup group, boolean struct) {
    MemoryMetrics.Traffic traffic = traffic(group.samples().get(0));
    Saving saving = Saving.ofBytes(group.profile(), waste(group));
    if (!saving.matters()) {
      return Optional.empty();
    }
    Counters counters = group.profile().counters();
    AccessSample worst =
        group.worst(id -> counters.get(id, traffic.moved()) - counters.get(id, traffic.ideal()));
    int granule = granuleBytes.applyAsInt(worst.site());
    AddressPattern pattern = AddressPattern.of(worst);
    Vocabulary words = group.profile().launch().vocabulary();
    Diagnosis diagnosis =
        struct
            ? GlobalPatterns.struct(pattern, group.onOneLine(), words)
            : GlobalPatterns.diagnose(pattern, granule, words);

    return Optional.of(
        Finding.advice(
            "uncoalesced",
            worst.site().source(),
            group.subject() + " " + sectors(group) + ": " + diagnosis.cause(),
            diagnosis.cure(),
            saving.savedOnSmsUsed()));
  }

  /** Says how many sectors a group's requests take, and how many they need. */
  static String sectors(AccessGroup group) {
    MemoryMetrics.Traffic traffic = traffic(group.samples().get(0));
    long requests = group.sum(traffic.requests());
    return "use %s sectors a request where %s would do"
        .formatted(
            AccessGroup.mean((double) group.sum(traffic.moved()) / Request.SECTOR_BYTES, requests),
            AccessGroup.mean((double) group.sum(traffic.ideal()) / Request.SECTOR_BYTES, requests));
  }

  /** Returns the bytes that a group moves beyond the ideal. */
  static long waste(AccessGroup group) {
    MemoryMetrics.Traffic traffic = traffic(group.samples().get(0));
    return group.sum(traffic.moved()) - group.sum(traffic.ideal());
  }

  @Override
  public Map<String, Double> metrics(LaunchProfile profile) {
    Counters counters = profile.counters();
    Map<String, Double> metrics = new TreeMap<>();
    double requested = 0;
    for (boolean loads : List.of(true, false)) {
      MemoryMetrics.Traffic traffic =
          loads ? MemoryMetrics.GLOBAL_LOAD : MemoryMetrics.GLOBAL_STORE;
      long requests = counters.total(traffic.requests());
      requested += (double) counters.total(traffic.requested());
      if (requests > 0) {
        metrics.put(
            "warpsim__global_" + (loads ? "load" : "store") + "_efficiency.pct",
            100.0 * counters.total(traffic.requested()) / counters.total(traffic.moved()));
        metrics.put(
            "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_"
                + (loads ? "ld" : "st")
                + ".ratio",
            (double) counters.total(traffic.sectors()) / requests);
      }
    }
    if (requested > 0) {
      metrics.put("warpsim__global_bytes_requested.per_second", requested / profile.nanos() * 1e9);
    }
    return metrics;
  }
}
