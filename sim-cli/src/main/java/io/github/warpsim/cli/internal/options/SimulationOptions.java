package io.github.warpsim.cli.internal.options;

import io.github.warpsim.cli.internal.console.Console;
import io.github.warpsim.cli.internal.text.Coverage;
import io.github.warpsim.cli.internal.text.Wildcards;
import io.github.warpsim.core.Mode;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.files.text.Names;
import io.github.warpsim.runtime.CacheStart;
import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that simulates: which chip, and how. */
public final class SimulationOptions {
  @Mixin private final ChipOptions chips = new ChipOptions();

  @Option(
      names = "--mode",
      paramLabel = "M",
      description =
          "timing (default: exact results, with time that is extrapolated once it is steady), detailed (times everything) or functional (results only).")
  private Mode mode = Mode.TIMING;

  @Option(
      names = "--check",
      description =
          "Check every launch whole for races and undefined values. By default each kernel is checked up to a budget.")
  private boolean check;

  @Option(
      names = "--no-check",
      description = "Do not check for races, missing waits and undefined values.")
  private boolean noCheck;

  @Option(
      names = "--caches",
      paramLabel = "STATE",
      description =
          "What caches hold at a launch: kept (default: what earlier launches left), cold (nothing) or warm (what the same launch leaves).")
  private CacheStart caches = CacheStart.KEPT;

  @Option(
      names = "--only",
      paramLabel = "KERNEL",
      description = "Time and check only this kernel; the others just run. * matches anything.")
  private final List<String> only = new ArrayList<>();

  @Option(
      names = "--schedule-seed",
      paramLabel = "N",
      description = "Shuffle the order of warps and blocks. Default: 0, the hardware's order.")
  private long scheduleSeed;

  @Option(
      names = "--max-instructions",
      paramLabel = "N",
      converter = Converters.Count.class,
      description =
          "The warp instructions after which a launch counts as hung. Default: ${DEFAULT-VALUE}.")
  private long instructionLimit = Simulator.DEFAULT_INSTRUCTION_LIMIT;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Host threads; the report is the same for every N. Default: all cores.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Mixin private final CompilerOptions compiler = new CompilerOptions();

  /** Returns the options that choose chips. */
  public ChipOptions chips() {
    return chips;
  }

  /** Returns the flags for nvcc. */
  public List<String> compilerFlags() {
    return compiler.flags();
  }

  /** Returns what a run with these options looked at. */
  Coverage coverage(Optional<String> cutShort, int suppressed) {
    return new Coverage(!noCheck, List.copyOf(only), cutShort, suppressed);
  }

  /** Refuses an option that the others leave without effect. */
  public void requireEffective() {
    if (check && noCheck) {
      throw new WarpsimException(
          "--check and --no-check contradict each other; leave one of them out");
    }
    if (mode == Mode.FUNCTIONAL && caches != CacheStart.KEPT) {
      throw new WarpsimException(
          "--caches has no effect with --mode functional, which has no caches; leave one of them out");
    }
  }

  /** Returns whether launches and copies are timed. */
  boolean timed() {
    return mode.isTimed();
  }

  /** Returns the host threads to use. */
  public int threads() {
    return threads;
  }

  /** Returns a builder with these options, which shows nothing and cannot be interrupted. */
  public Simulator.Builder builder(Chip chip) {
    Simulator.Builder builder = Simulator.builder(chip);
    return (check || noCheck ? builder.check(check) : builder)
        .mode(mode)
        .caches(caches)
        .kernels(
            kernel ->
                only.isEmpty() || only.stream().anyMatch(p -> Wildcards.kernel(p).test(kernel)))
        .scheduleSeed(scheduleSeed)
        .instructionLimit(instructionLimit)
        .threads(threads)
        .compilerFlags(compiler.flags());
  }

  /** Returns a builder that also shows progress on a terminal, and stops at Ctrl-C. */
  public Simulator.Builder builder(Chip chip, Console console) {
    Simulator.Builder builder = builder(chip).cancelWhen(console.stopSignal());
    return console.errIsTerminal()
        ? builder.onProgress(new ProgressLine(console.err(), System::nanoTime))
        : builder;
  }

  /**
   * Refuses an {@code --only} that matched nothing, which would pass every check without looking.
   */
  public void requireMatches(Report report) {
    List<String> names =
        report.launches().stream()
            .flatMap(l -> Stream.of(l.kernel(), l.entry()))
            .distinct()
            .toList();
    boolean ranAll = report.launches().stream().allMatch(LaunchReport::completed);
    for (String pattern : only) {
      if (ranAll && names.stream().noneMatch(Wildcards.kernel(pattern))) {
        throw new WarpsimException("--only: " + Names.unknown("kernel", pattern, names));
      }
    }
  }
}
