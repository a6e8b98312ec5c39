package io.github.warpsim.runtime;

import io.github.warpsim.core.Mode;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The choices of a {@link Simulator.Builder}, frozen. */
record Settings(
    Mode mode,
    boolean check,
    CacheStart caches,
    Predicate<String> kernelFilter,
    List<String> compilerFlags,
    List<Check> extraChecks,
    BiConsumer<LaunchReport, LaunchProfile> profiles,
    Simulator.Progress progress,
    int threads,
    long scheduleSeed,
    long instructionLimit,
    Consumer<String> output,
    BooleanSupplier cancelled) {

  /** Returns these with another listener and another reason to stop. */
  Settings with(Consumer<String> otherOutput, BooleanSupplier otherCancelled) {
    return new Settings(
        mode,
        check,
        caches,
        kernelFilter,
        compilerFlags,
        extraChecks,
        profiles,
        progress,
        threads,
        scheduleSeed,
        instructionLimit,
        otherOutput,
        otherCancelled);
  }
}
