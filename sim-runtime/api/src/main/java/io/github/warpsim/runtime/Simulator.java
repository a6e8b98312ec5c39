package io.github.warpsim.runtime;

import io.github.warpsim.core.Mode;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.device.Device;
import io.github.warpsim.device.setup.Checking;
import io.github.warpsim.device.setup.Settings;
import io.github.warpsim.host.cudart.KernelAnswers;
import io.github.warpsim.runtime.debug.Debugging;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One simulated device. Load a module, allocate and copy, launch, and read the report:
 *
 * <pre>{@code
 * try (Simulator gpu = Simulator.builder("h100").build()) {
 *   Pointer data = gpu.memory().upload("data", values);
 *   gpu.load(Path.of("scale.ptx")).kernel("scale").launch(LaunchConfig.of(4, 256), data, 2f);
 *   float[] scaled = gpu.memory().downloadFloats(data, values.length);
 *   Report report = gpu.report();
 * }
 * }</pre>
 *
 * <p>Bad input throws a {@link WarpsimException}. A fault in a kernel is a finding, and as in CUDA
 * the next call that waits for the device throws a {@link CudaException}. A simulator is for one
 * thread at a time; several simulators are independent.
 */
public final class Simulator implements AutoCloseable {
  /** The warp instructions after which a launch counts as hung, unless the builder says. */
  public static final long DEFAULT_INSTRUCTION_LIMIT = 20_000_000_000L;

  private final Chip chip;
  private final int threads;
  private final Device device;
  private final DeviceStream defaultStream;
  private final Memory memory;

  /** Hears how far a launch has come. */
  @FunctionalInterface
  public interface Progress {
    /** Called often, with the share of a launch's blocks that are done; with 1 once, at its end. */
    void advanced(String kernel, double done);
  }

  private Simulator(Chip chip, Settings settings) {
    this.chip = chip;
    threads = settings.threads();
    device = Device.create(chip.spec(), settings);
    device.launcher().nested().setAnswers(new KernelAnswers(chip.spec()));
    defaultStream = new DeviceStream(device, device.queues().legacy());
    memory = new Memory(device, defaultStream);
  }

  /** Starts on a device with an architecture from the class path, or from a user's JSON file. */
  public static Builder builder(String architecture) {
    return builder(Plugins.load().chip(architecture));
  }

  /** Starts on a device with a chip that may come from other plugins, or have been changed. */
  public static Builder builder(Chip chip) {
    return new Builder(chip);
  }

  /** Returns the release of warpsim, such as {@code 0.1.0}. */
  public static String version() {
    return Device.version();
  }

  /** Returns the chip that is simulated. */
  public Chip chip() {
    return chip;
  }

  /** Returns the calls that allocate and copy. */
  public Memory memory() {
    return memory;
  }

  /** Returns the legacy default stream, which {@link Kernel#launch} and {@link Memory} use. */
  public DeviceStream defaultStream() {
    return defaultStream;
  }

  /**
   * {@code cudaStreamCreate}: returns a stream that waits for the default one, as that does for it.
   */
  public DeviceStream newStream() {
    return newStream(true, 0);
  }

  /**
   * {@code cudaStreamCreateWithPriority}.
   *
   * @param blocking false for {@code cudaStreamNonBlocking}
   * @param priority the lowest number goes first
   */
  public DeviceStream newStream(boolean blocking, int priority) {
    return new DeviceStream(device, device.queues().create(blocking, priority));
  }

  /** Loads a PTX file, or compiles a CUDA or other source file with the installed nvcc. */
  public DeviceModule load(Path source) {
    return load(source, List.of());
  }

  /** Loads a file, giving nvcc these flags before the builder's. */
  public DeviceModule load(Path source, List<String> compilerFlags) {
    return new DeviceModule(device.modules().load(source, compilerFlags), device, memory);
  }

  /** Returns the PTX that {@link #load(Path, List)} would load. */
  public String ptx(Path source, List<String> compilerFlags) {
    return device.modules().ptx(source, compilerFlags);
  }

  /**
   * Loads PTX text.
   *
   * @param file what messages call it; source files in the same folder get relative names
   */
  public DeviceModule loadPtx(String ptx, String file) {
    return new DeviceModule(device.modules().loadPtx(ptx, file), device, memory);
  }

  /**
   * {@code cudaDeviceSynchronize}: waits for the launches so far.
   *
   * @throws CudaException if one of them faulted
   */
  public void synchronize() {
    CudaException.translating(() -> device.queues().awaitAll());
  }

  /**
   * Finishes the work so far, and returns the simulated time from its first start to its last end.
   */
  public double nanos() {
    return device.nanos();
  }

  /** Returns how many host threads the simulation may use. */
  public int threads() {
    return threads;
  }

  /** Adds a finding of the caller's own to the report, such as a wrong output. */
  public void addFinding(ReportedFinding finding) {
    device.journal().found(finding);
  }

  /** Returns the report of everything so far. It can be read even after a fault. */
  public Report report() {
    return device.report();
  }

  /** Stops the device's host threads. */
  @Override
  public void close() {
    device.close();
  }

  /** The choices for a device. It can build any number of them. */
  public static final class Builder {
    private Chip chip;
    private Mode mode = Mode.TIMING;
    private Checking checking = Checking.WITHIN_BUDGET;
    private CacheStart caches = CacheStart.KEPT;
    private Predicate<String> kernelFilter = kernel -> true;
    private List<String> compilerFlags = List.of();
    private final List<Check> extraChecks = new ArrayList<>();
    private BiConsumer<LaunchReport, LaunchProfile> profiles = (report, profile) -> {};
    private Progress progress = (kernel, done) -> {};
    private int threads = Runtime.getRuntime().availableProcessors();
    private long scheduleSeed;
    private boolean shortCuts = true;
    private long instructionLimit = DEFAULT_INSTRUCTION_LIMIT;
    private Consumer<String> output = text -> {};
    private BooleanSupplier cancelled = () -> false;
    private Debugging debugging = Debugging.NONE;

    private Builder(Chip chip) {
      this.chip = chip;
    }

    /** Changes one of the chip's parameters, such as {@code l2.size} to {@code 4MiB}. */
    public Builder set(String key, String value) {
      chip = chip.with(key, value);
      return this;
    }

    /** Chooses between counters and time, the default, and results only. */
    public Builder mode(Mode value) {
      mode = value;
      return this;
    }

    /**
     * With true, checks every launch whole, as {@code --check} does. With false, turns the checks
     * off, as {@code --no-check} does.
     */
    public Builder check(boolean value) {
      checking = value ? Checking.WHOLE : Checking.OFF;
      return this;
    }

    /** Checks as much of each kernel as its budget allows, which is the default. */
    public Builder checkWithinBudget() {
      checking = Checking.WITHIN_BUDGET;
      return this;
    }

    /**
     * With false, every launch is executed whole, and timed whole unless the mode is functional.
     */
    public Builder shortCuts(boolean allowed) {
      shortCuts = allowed;
      return this;
    }

    /** Chooses what the caches hold when a launch starts. */
    public Builder caches(CacheStart value) {
      caches = value;
      return this;
    }

    /** Times and checks only the kernels whose C++ or PTX name passes; the others just run. */
    public Builder kernels(Predicate<String> filter) {
      kernelFilter = filter;
      return this;
    }

    /** Gives nvcc more flags, such as {@code -DTILE=16}. */
    public Builder compilerFlags(List<String> flags) {
      compilerFlags = List.copyOf(flags);
      return this;
    }

    /** Adds a check of the caller's own. It runs even if the others do not. */
    public Builder watch(Check extra) {
      extraChecks.add(extra);
      return this;
    }

    /**
     * Marks libraries, and asks for the watches, the trace and the stop that help to find a cause.
     */
    public Builder debugging(Debugging value) {
      debugging = value;
      return this;
    }

    /** Adds a listener for each timed launch's counters by instruction, which no report keeps. */
    public Builder onProfile(BiConsumer<LaunchReport, LaunchProfile> listener) {
      profiles = profiles.andThen(listener);
      return this;
    }

    /** Sets who hears of progress. */
    public Builder onProgress(Progress listener) {
      progress = listener;
      return this;
    }

    /** Sets who receives what kernels print, one character for each byte. By default no one. */
    public Builder onOutput(Consumer<String> listener) {
      output = listener;
      return this;
    }

    /** Sets a condition that stops a running launch; its report then says where its warps were. */
    public Builder cancelWhen(BooleanSupplier condition) {
      cancelled = condition;
      return this;
    }

    /** Sets the host threads, by default one for each processor. No result depends on it. */
    public Builder threads(int count) {
      threads = (int) positive("host threads", count);
      return this;
    }

    /** Shuffles the order of warps and blocks, to expose races; 0 is the hardware's order. */
    public Builder scheduleSeed(long seed) {
      scheduleSeed = seed;
      return this;
    }

    /** Sets the warp instructions after which a launch counts as hung. */
    public Builder instructionLimit(long count) {
      instructionLimit = positive("the instruction limit", count);
      return this;
    }

    /** Builds a device with empty memory and caches. */
    public Simulator build() {
      return new Simulator(chip, settings());
    }

    Chip chip() {
      return chip;
    }

    Settings settings() {
      return new Settings(
          mode,
          checking,
          caches == CacheStart.COLD,
          caches == CacheStart.WARM,
          shortCuts,
          kernelFilter,
          compilerFlags,
          List.copyOf(extraChecks),
          profiles,
          progress::advanced,
          threads,
          scheduleSeed,
          instructionLimit,
          output,
          cancelled,
          debugging);
    }

    private static long positive(String what, long value) {
      if (value < 1) {
        throw new WarpsimException(what + " must be at least 1, not " + value);
      }
      return value;
    }
  }
}
