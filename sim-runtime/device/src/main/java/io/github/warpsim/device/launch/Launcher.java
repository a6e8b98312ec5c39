package io.github.warpsim.device.launch;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Mode;
import io.github.warpsim.core.OutOfResourcesException;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.internal.exec.ClusterLimits;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.device.debug.Probes;
import io.github.warpsim.device.error.DeviceException;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.graph.GraphCosts;
import io.github.warpsim.device.journal.Journal;
import io.github.warpsim.device.module.CppName;
import io.github.warpsim.device.module.DeviceKernel;
import io.github.warpsim.device.nested.NestedLaunches;
import io.github.warpsim.device.order.AllocationSites;
import io.github.warpsim.device.order.OrderCheck;
import io.github.warpsim.device.queue.Health;
import io.github.warpsim.device.reuse.Repeats;
import io.github.warpsim.device.setup.ChipSpec;
import io.github.warpsim.device.setup.Settings;
import io.github.warpsim.engine.Engine;
import io.github.warpsim.engine.Launch;
import io.github.warpsim.engine.LaunchRun;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.ptx.PtxException;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Set;

/** Makes launch commands, as the user's settings ask. A launch that the chip refuses fails here. */
@Singleton
public final class Launcher {
  final DeviceMemory memory;
  final Settings settings;
  final Health health;
  final Journal journal;
  final OrderCheck order;
  final AllocationSites allocationSites;
  final Repeats repeats;

  /** The time before a launch's first block starts: in a stream, and as a graph's node. */
  private final double leadNanos;

  private final double nodeLeadNanos;

  private final NestedLaunches nested;
  private final Engine engine;
  private final Architecture architecture;
  private final List<Check> checks;
  private final int smCount;
  private final Probes probes;
  private final ClusterLimits clusters;
  private long gridBarrier;

  /** A way in which a launch differs from a plain one by the host. */
  public enum Option {
    /** Its blocks may wait for each other, so all must be resident. */
    COOPERATIVE,
    /** It is a node of a graph, which costs less. */
    IN_GRAPH,
    /** A kernel makes it, and it finds the caches as its parent has left them. */
    FROM_KERNEL
  }

  @Inject
  Launcher(
      ChipSpec chip,
      Engine engine,
      Architecture architecture,
      DeviceMemory memory,
      Settings settings,
      Health health,
      Journal journal,
      OrderCheck order,
      AllocationSites allocationSites,
      Probes probes,
      Repeats repeats,
      NestedLaunches nested,
      Set<Check> checks) {
    this.nested = nested;
    smCount = chip.parameters().integer("sm.count");
    leadNanos = chip.parameters().number("launch.nanos");
    nodeLeadNanos = GraphCosts.of(chip.parameters()).kernelNanos();
    clusters = ClusterLimits.from(chip.parameters());
    this.engine = engine;
    this.architecture = architecture;
    this.memory = memory;
    this.settings = settings;
    this.health = health;
    this.journal = journal;
    this.order = order;
    this.allocationSites = allocationSites;
    this.probes = probes;
    this.repeats = repeats;
    this.checks = List.copyOf(checks);
  }

  /** Returns what serves the calls that kernels make of the runtime. */
  public NestedLaunches nested() {
    return nested;
  }

  /** Returns a launch with the kernel's present attributes, ready to be submitted once. */
  public LaunchCommand prepare(
      DeviceKernel kernel, LaunchShape given, ByteBuffer arguments, Set<Option> options) {
    boolean child = options.contains(Option.FROM_KERNEL);
    requirePositive(kernel, given);
    LaunchShape shape = ClusterShapes.settle(kernel, given, clusters.mostBlocks());
    boolean chosen = settings.chooses(kernel.name(), kernel.entry());
    Launch launch =
        new Launch(
            kernel.module().image(),
            kernel.function(),
            shape.grid(),
            shape.block(),
            shape.cluster(),
            arguments.duplicate().order(ByteOrder.LITTLE_ENDIAN),
            shape.sharedBytes(),
            kernel.registers().budget(),
            kernel.cacheConfig(),
            kernel.carveoutPercent(),
            kernel.eightByteBanks(),
            chosen ? settings.mode() : Mode.FUNCTIONAL,
            settings.coldCaches() && !child,
            options.contains(Option.COOPERATIVE) ? gridWorkspace(kernel, shape) : 0,
            options.contains(Option.IN_GRAPH) ? nodeLeadNanos : leadNanos);
    List<Check> watching =
        probes.addTo(chosen ? checks : List.of(), kernel, launch.parameters(), chosen);
    return kernel.info().callsDeviceRuntime() && !child
        ? new ParentLaunch(this, kernel, launch, watching)
        : new LaunchCommand(this, kernel, launch, watching);
  }

  /** Hands a launch to the engine, and gives its refusal CUDA's code. */
  LaunchRun accept(Launch launch, List<Check> watching, Launch.Listener listener) {
    try {
      return engine.prepare(launch, watching, listener);
    } catch (PtxException e) {
      throw new WarpsimException(CppName.demangleIn(String.valueOf(e.getMessage())), e);
    } catch (OutOfResourcesException e) {
      throw ErrorCode.LAUNCH_OUT_OF_RESOURCES.because(
          CppName.demangleIn(String.valueOf(e.getMessage())));
    } catch (WarpsimException e) {
      throw ErrorCode.INVALID_VALUE.because(CppName.demangleIn(String.valueOf(e.getMessage())));
    }
  }

  /** Returns where the driver keeps the grid's barrier. All blocks must be resident to reach it. */
  private long gridWorkspace(DeviceKernel kernel, LaunchShape shape) {
    int threads = (int) Math.min(shape.block().count(), Integer.MAX_VALUE);
    int perSm = architecture.occupancy(kernel.resources(threads, shape.sharedBytes())).blocks();
    long size = shape.cluster() == null ? 1 : shape.cluster().count();
    long resident = size == 1 ? (long) smCount * perSm : size * clusters.resident(size, perSm);
    if (resident > 0 && shape.grid().count() > resident) {
      throw new DeviceException(
          ErrorCode.COOPERATIVE_LAUNCH_TOO_LARGE,
          "a cooperative launch of %s can have %s blocks, not %s"
              .formatted(kernel.name(), resident, shape.grid().count()));
    }
    if (gridBarrier == 0) {
      gridBarrier =
          memory.allocate("the grid's barrier", Long.BYTES, Allocation.Kind.DEVICE).start();
    }
    return gridBarrier;
  }

  private static void requirePositive(DeviceKernel kernel, LaunchShape shape) {
    for (Dim3 extent : List.of(shape.grid(), shape.block())) {
      if (extent.x() < 1 || extent.y() < 1 || extent.z() < 1) {
        throw new DeviceException(
            ErrorCode.INVALID_VALUE,
            "cannot launch "
                + kernel.name()
                + ": each extent of "
                + extent
                + " must be at least 1");
      }
    }
    if (shape.sharedBytes() < 0) {
      throw new DeviceException(
          ErrorCode.INVALID_VALUE,
          "cannot launch " + kernel.name() + " with negative shared memory");
    }
  }
}
