package io.github.warpsim.runtime;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.CacheConfig;
import io.github.warpsim.device.Device;
import io.github.warpsim.device.launch.LaunchCommand;
import io.github.warpsim.device.launch.LaunchShape;
import io.github.warpsim.device.launch.Launcher;
import io.github.warpsim.device.module.DeviceKernel;
import io.github.warpsim.device.queue.Queues;
import io.github.warpsim.runtime.report.LaunchReport;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A kernel of a {@link DeviceModule}. Its attributes hold for its later launches, as in CUDA. */
public final class Kernel {
  /** The carve-out that leaves the choice to the cache configuration and the driver. */
  public static final int DEFAULT_CARVEOUT = DeviceKernel.DEFAULT_CARVEOUT;

  private final DeviceKernel kernel;
  private final Device device;

  Kernel(DeviceKernel kernel, Device device) {
    this.kernel = kernel;
    this.device = device;
  }

  /**
   * A parameter as the PTX declares it.
   *
   * @param type such as {@code u64}, or {@code struct}
   */
  public record Parameter(String name, String type, int bytes) {}

  /** Returns its C++ name, without its parameters. */
  public String name() {
    return kernel.name();
  }

  /** Returns its name in the PTX. */
  public String entry() {
    return kernel.entry();
  }

  /** Returns its parameters, in order. */
  public List<Parameter> parameters() {
    return kernel.parameters().stream()
        .map(
            p ->
                new Parameter(p.name(), p.array() ? "struct" : p.type().ptxName(), (int) p.bytes()))
        .toList();
  }

  /**
   * Returns a tuning directive's numbers, such as those of {@code maxntid}; none if it is absent.
   */
  public List<Integer> directive(String directive) {
    return kernel.directive(directive);
  }

  /** Returns what a block of this size asks of an SM, for {@link Chip#occupancy}. */
  public BlockResources resources(int threads, int dynamicSharedBytes) {
    return kernel.resources(threads, dynamicSharedBytes);
  }

  /** Returns the bytes of local memory in a thread's own stack frame. */
  public int localBytes() {
    return kernel.localBytes();
  }

  /** {@code cudaFuncSetCacheConfig}: states a preference between L1 and shared memory. */
  public void setCacheConfig(CacheConfig config) {
    kernel.setCacheConfig(config);
  }

  /** Sets the preferred shared memory as a percentage of the most, or {@link #DEFAULT_CARVEOUT}. */
  public void setCarveout(int percent) {
    CudaException.translating(() -> kernel.setCarveout(percent));
  }

  /**
   * {@code cudaFuncSetSharedMemConfig}: chooses Kepler's 8-byte banks. Other chips have one width.
   */
  public void setEightByteBanks(boolean wide) {
    kernel.setEightByteBanks(wide);
  }

  /** States the registers of a thread. With 0, ptxas is asked, or else they are estimated. */
  public void setRegisters(int count) {
    CudaException.translating(() -> kernel.setRegisters(count));
  }

  /**
   * Runs the kernel to its end, or to a fault, which is then a finding in the report.
   *
   * @param arguments each a {@link Pointer}, an {@link Argument}, null, a boolean, or a number,
   *     which is converted to its parameter's type
   * @throws CudaException if the arguments are wrong, or the chip cannot start such a launch
   */
  public LaunchReport launch(LaunchConfig config, @Nullable Object... arguments) {
    return run(config, arguments, false);
  }

  /**
   * {@code cudaLaunchCooperativeKernel}: as {@link #launch}, for a kernel that synchronises its
   * grid.
   *
   * @throws CudaException also if the chip cannot hold all the blocks at once
   */
  public LaunchReport launchCooperative(LaunchConfig config, @Nullable Object... arguments) {
    return run(config, arguments, true);
  }

  /**
   * Returns the type that a pointer parameter points to, if the kernel's mangled name or its
   * accesses show that it would misread elements of the given type.
   *
   * @param parameter counted from 0
   */
  public Optional<ElementType> conflictingType(int parameter, ElementType held) {
    return kernel
        .pointeeTypes()
        .conflict(parameter, held.scalar())
        .map(type -> ElementType.valueOf(type.name()));
  }

  /** Throws what {@link #launch} would for these arguments, without running anything. */
  public void checkArguments(@Nullable Object... arguments) {
    pack(arguments);
  }

  private ByteBuffer pack(@Nullable Object[] arguments) {
    return new ArgumentPacker(
            name(),
            kernel.parameters(),
            kernel.info().parameterOffsets(),
            kernel.info().parameterBytes())
        .pack(Arrays.asList(arguments));
  }

  LaunchCommand prepare(
      Device target, LaunchConfig config, @Nullable Object[] arguments, boolean cooperative) {
    if (!target.equals(device)) {
      throw new CudaException(CudaError.INVALID_VALUE, name() + " was loaded by another simulator");
    }
    LaunchShape shape =
        new LaunchShape(config.grid(), config.block(), config.sharedBytes(), config.cluster());
    return device
        .launcher()
        .prepare(
            kernel,
            shape,
            pack(arguments),
            cooperative ? Set.of(Launcher.Option.COOPERATIVE) : Set.of());
  }

  private LaunchReport run(LaunchConfig config, @Nullable Object[] arguments, boolean cooperative) {
    Queues queues = device.queues();
    return CudaException.translating(
        () -> {
          device.health().reveal();
          LaunchCommand launch = prepare(device, config, arguments, cooperative);
          queues.complete(queues.submit(queues.legacy(), launch));
          if (launch.report().isEmpty()) {
            device.health().reveal();
          }
          return launch.report().orElseThrow();
        });
  }
}
