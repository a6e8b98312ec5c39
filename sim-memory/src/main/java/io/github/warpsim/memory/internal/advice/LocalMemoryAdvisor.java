package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.Vocabulary;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.memory.internal.metric.MemoryMetrics;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds traffic to local memory: arrays that cannot stay in registers, and spills. */
public final class LocalMemoryAdvisor implements Advisor {
  @Override
  public List<Finding> advise(LaunchProfile profile) {
    if (profile.samples().stream().noneMatch(sample -> sample.space() == StateSpace.LOCAL)) {
      return List.of();
    }
    Map<Boolean, List<AccessSample>> bySpill =
        profile.samples().stream()
            .filter(sample -> sample.space() == StateSpace.LOCAL)
            .filter(sample -> !isPrintfArgument(profile.launch(), sample))
            .collect(Collectors.partitioningBy(LocalMemoryAdvisor::isSpill));
    List<Finding> findings = new ArrayList<>();
    bySpill.forEach(
        (spills, samples) ->
            finding(new AccessGroup(profile, "local memory", samples), spills)
                .ifPresent(findings::add));
    return findings;
  }

  /** The arguments of printf are stored to local memory just before the call, on its line. */
  private static boolean isPrintfArgument(LaunchInfo launch, AccessSample sample) {
    if (!sample.site().operation().writes() || isSpill(sample)) {
      return false;
    }
    List<Instruction> code = launch.instructions();
    return code.stream()
        .skip(sample.site().id())
        .takeWhile(next -> next.source().equals(sample.site().source()))
        .anyMatch(next -> next.operands().contains(new Operand.FunctionName("vprintf")));
  }

  /** Spills are not in the PTX, so they are charged to instructions that use no local address. */
  private static boolean isSpill(AccessSample sample) {
    Instruction instruction = sample.site().instruction();
    boolean addressed = instruction.operands().stream().anyMatch(Operand.Address.class::isInstance);
    return !addressed
        || (instruction.space() != StateSpace.LOCAL && instruction.space() != StateSpace.GENERIC);
  }

  private static Optional<Finding> finding(AccessGroup group, boolean spills) {
    LaunchProfile profile = group.profile();
    Metric loaded = MemoryMetrics.LOCAL_LOAD.moved();
    Metric stored = MemoryMetrics.LOCAL_STORE.moved();
    long bytes = group.sum(loaded) + group.sum(stored);
    Saving saving = Saving.ofBytes(profile, bytes);
    if (bytes == 0 || !saving.matters()) {
      return Optional.empty();
    }
    AccessSample worst =
        group.worst(id -> profile.counters().get(id, loaded) + profile.counters().get(id, stored));
    long warps = AccessGroup.warps(profile);
    String traffic =
        "each warp makes %s loads and %s stores in local memory, which is as slow as global"
            .formatted(
                AccessGroup.mean((double) group.sum(MemoryMetrics.LOCAL_LOAD.requests()), warps),
                AccessGroup.mean((double) group.sum(MemoryMetrics.LOCAL_STORE.requests()), warps));
    Diagnosis diagnosis = diagnose(profile.launch(), spills);
    Finding bounded =
        Finding.advice(
            "local-memory",
            worst.site().source(),
            diagnosis.cause() + ": " + traffic,
            diagnosis.cure(),
            saving.savedOnSmsUsed());
    // The registers that end a spill also change the occupancy.
    return spills
        ? Optional.of(bounded)
        : Saving.timed(profile, bounded, group.with(Relief.REMOVED), Saving.WORTH_CHANGING);
  }

  private static Diagnosis diagnose(LaunchInfo launch, boolean spills) {
    Vocabulary words = launch.vocabulary();
    if (!spills) {
      return new Diagnosis(
          "an array that is indexed at run time, or whose address is taken, cannot stay in registers",
          "index it only with constants (%s its loops), or move it to shared memory as array[i][%s]"
              .formatted(words.of(FixTerm.UNROLL), words.of(FixTerm.THREAD_INDEX)));
    }
    boolean runsCallees = launch.instructions().size() > launch.kernel().instructions().size();
    return runsCallees
        ? new Diagnosis(
            "registers are saved on the stack across calls, or spilled",
            "let the compiler inline the calls (no recursion, function pointers or %s), or allow more registers"
                .formatted(words.of(FixTerm.NO_INLINE)))
        : new Diagnosis(
            "the live values do not fit in "
                + launch.resources().registers()
                + " registers and are spilled",
            "allow more registers%s, or keep fewer values live by unrolling less"
                .formatted(words.aside(FixTerm.MORE_REGISTERS)));
  }
}
