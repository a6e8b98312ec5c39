package io.github.warpsim.device.module;

import com.google.common.base.Suppliers;
import io.github.warpsim.core.internal.exec.DeviceRuntime;
import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.device.setup.ChipSpec;
import io.github.warpsim.files.toolchain.CompileCache;
import io.github.warpsim.files.toolchain.PtxasOptions;
import io.github.warpsim.files.toolchain.PtxasOptions.Option;
import io.github.warpsim.files.toolchain.PtxasTool;
import io.github.warpsim.files.toolchain.Targets;
import io.github.warpsim.files.toolchain.Tool;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.runtime.report.LaunchReport.RegisterSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a kernel's registers: as given, or else from ptxas, or else by estimate. */
public final class RegisterCounts {
  private static final int MOST_REGISTERS = 255;
  private static final int FIRST_WITH_HINTS = 70;

  private final @Nullable String ptx;
  private final Program program;
  private final ChipSpec chip;
  private final PtxasOptions options;
  private final int cap;
  private final Map<String, Optional<PtxasTool.Usage>> known = new HashMap<>();

  /** One for each kernel, since budgets are equal only if they share theirs. */
  private final Map<String, Supplier<Optional<Listing>>> listings = new HashMap<>();

  /** A register budget, and where its count came from. */
  public record Count(RegisterBudget budget, RegisterSource from) {}

  /** The PTX is null if it is not meant for ptxas. */
  RegisterCounts(@Nullable String ptx, Program program, ChipSpec chip, PtxasOptions options) {
    this.cap =
        Math.min(
            chip.maxRegisters().orElse(MOST_REGISTERS),
            options.numbers(Option.MAX_REGISTERS).stream().findFirst().orElse(MOST_REGISTERS));
    this.options = options;
    this.ptx = ptx;
    this.program = program;
    this.chip = chip;
  }

  /** Takes the count that the user gave, or 0 for none, and the simulator's own estimate. */
  Count of(Function kernel, int given, IntSupplier estimate) {
    Supplier<Optional<Listing>> listing =
        listings.computeIfAbsent(kernel.name(), name -> Suppliers.memoize(() -> listing(name)));
    if (given != 0) {
      return new Count(new RegisterBudget(given, listing), RegisterSource.GIVEN);
    }
    return usage(kernel.name())
        .map(
            usage ->
                new Count(new RegisterBudget(usage.registers(), listing), RegisterSource.PTXAS))
        .orElseGet(
            () ->
                new Count(
                    new RegisterBudget(Math.min(estimate.getAsInt(), cap), listing),
                    RegisterSource.ESTIMATE));
  }

  /** The machine code of an older chip is too unlike what today's ptxas makes. */
  private Optional<Listing> listing(String entry) {
    return chip.computeCapability().orElse(0) < FIRST_WITH_HINTS
        ? Optional.empty()
        : usage(entry).flatMap(usage -> usage.listing().get());
  }

  /**
   * Most runs launch one kernel of a module, so the first is compiled alone and the second brings
   * in all the rest. A kernel that ptxas refuses fails the whole module, but not the others alone.
   */
  private Optional<PtxasTool.Usage> usage(String entry) {
    if (!known.containsKey(entry) && known.size() == 1) {
      askPtxas(List.of()).forEach((name, usage) -> known.putIfAbsent(name, Optional.of(usage)));
    }
    return known.computeIfAbsent(
        entry, name -> Optional.ofNullable(askPtxas(List.of("--entry=" + name)).get(name)));
  }

  private Map<String, PtxasTool.Usage> askPtxas(List<String> selection) {
    Tool tool = Tool.find("ptxas").orElse(null);
    Integer capability = chip.computeCapability().orElse(null);
    if (tool == null || ptx == null || capability == null) {
      return Map.of();
    }
    List<String> flags = new ArrayList<>(selection);
    flags.add(Targets.ptxasTarget(program.target(), capability));
    if (program.functions().values().stream()
        .anyMatch(f -> !f.defined() && f.name().startsWith(DeviceRuntime.PREFIX))) {
      flags.add("--compile-only");
    }
    flags.addAll(options.arguments(cap < MOST_REGISTERS ? Optional.of(cap) : Optional.empty()));
    return new PtxasTool(tool, CompileCache.standard()).usage(ptx, flags);
  }
}
