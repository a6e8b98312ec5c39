package io.github.warpsim.host.cudart;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.device.error.DeviceException;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.launch.LaunchCommand;
import io.github.warpsim.device.launch.LaunchShape;
import io.github.warpsim.device.launch.Launcher;
import io.github.warpsim.device.module.DeviceKernel;
import io.github.warpsim.device.queue.Command;
import io.github.warpsim.device.queue.CommandQueue;
import io.github.warpsim.host.library.Call;
import io.github.warpsim.host.library.HostPointer;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The calls that launch a kernel. */
record LaunchCalls(Context context) {
  /** The size of {@code cudaLaunchConfig_t}. */
  private static final int CONFIG_BYTES = 52;

  /** A {@code cudaLaunchConfig_t}. */
  record Configuration(LaunchShape shape, long stream, LaunchAttributes attributes) {
    static Configuration read(Context context, HostPointer pointer) {
      ByteBuffer given = pointer.read(CONFIG_BYTES);
      return new Configuration(
          config(dim3(given), dim3(given), given.getLong()),
          given.getLong(),
          LaunchAttributes.read(context, given.getLong(), given.getInt()));
    }
  }

  /** A launch as the program asked for it. */
  record Launch(
      LoadedKernel kernel, LaunchShape config, List<ByteBuffer> arguments, boolean cooperative) {}

  @Call
  void launch(
      long function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      HostPointer arguments,
      long sharedBytes,
      long stream,
      int cooperative,
      HostPointer extra) {
    LaunchShape config =
        config(new Dim3(gridX, gridY, gridZ), new Dim3(blockX, blockY, blockZ), sharedBytes);
    start(function, config, arguments, extra, stream, LaunchAttributes.plain(cooperative != 0));
  }

  @Call
  void cudaLaunchKernelExC(HostPointer configuration, long function, HostPointer arguments) {
    launchWithAttributes(configuration, function, arguments, new HostPointer(context.peer, 0));
  }

  @Call
  void launchWithAttributes(
      HostPointer configuration, long function, HostPointer arguments, HostPointer extra) {
    Configuration given = Configuration.read(context, configuration);
    long stream = given.stream();
    LaunchAttributes attributes = given.attributes();
    attributes.events().forEach(context.streams::event);
    start(function, given.shape(), arguments, extra, stream, attributes);
    attributes.events().forEach(event -> context.streams.record(event, stream));
  }

  private void start(
      long function,
      LaunchShape config,
      HostPointer arguments,
      HostPointer extra,
      long stream,
      LaunchAttributes stated) {
    LoadedKernel kernel = context.modules.kernel(function);
    List<ByteBuffer> values = kernel.readArguments(arguments, extra);
    if (context.modules.isHostFunction(function)) {
      context.peer.expect(function, arguments.address(), kernel.parameterSizes);
    }
    CommandQueue queue = context.streams.require(stream);
    LaunchAttributes attributes = stated.inStream(context, queue);
    int ownPriority = queue.priority();

    attributes.priority().ifPresent(queue::setPriority);
    try {
      if (!context.streams.capture(
          stream, () -> new Works.Launching(context, function, config, values, attributes))) {
        context.streams.submit(stream, command(kernel, config, values, attributes, false));
      }
    } catch (DeviceException e) {
      // CUDA 12 has an error of its own for a grid or block that is too large.
      throw e.error() == ErrorCode.INVALID_VALUE && context.cudaMajor < 13
          ? ErrorCode.INVALID_CONFIGURATION.because(e.reason())
          : e;
    } finally {

      queue.setPriority(ownPriority);
    }
  }

  /** Returns a launch for a stream or for one replay of a graph, or fails as CUDA would. */
  Command command(
      LoadedKernel kernel,
      LaunchShape config,
      List<ByteBuffer> values,
      LaunchAttributes attributes,
      boolean inGraph) {
    requireOptIn(kernel, config);
    LaunchShape shape = kernel.clusters.shape(config, attributes.cluster());
    int ownCarveout = kernel.carveoutPercent();
    attributes.carveoutPercent().ifPresent(kernel::setCarveout);
    try {
      return command(
          new Launch(kernel, shape, values, attributes.cooperative()), attributes, inGraph);
    } finally {
      kernel.setCarveout(ownCarveout);
    }
  }

  private Command command(Launch launch, LaunchAttributes attributes, boolean inGraph) {
    DeviceKernel kernel = launch.kernel().configured();
    Set<Launcher.Option> options = EnumSet.noneOf(Launcher.Option.class);
    if (launch.cooperative()) {
      options.add(Launcher.Option.COOPERATIVE);
    }
    if (inGraph) {
      options.add(Launcher.Option.IN_GRAPH);
    }
    LaunchCommand command =
        context
            .device()
            .launcher()
            .prepare(kernel, launch.config(), kernel.pack(launch.arguments()), options);
    command.setWindow(attributes.window(context));
    if (attributes.dependent()) {
      command.startEarly();
    }
    context.capture.watch(launch, command);
    return new Surrounded(
        command,
        work -> {
          context.buffers.mirrors().aroundLaunch(launch.arguments(), work);
          context.buffers.checkReadOnly();
        });
  }

  private void requireOptIn(LoadedKernel kernel, LaunchShape config) {
    if (config.sharedBytes() > kernel.mostDynamicSharedBytes()) {
      throw ErrorCode.INVALID_VALUE.because(
          "%s asks for %s bytes of dynamic shared memory, and may have %s; cudaFuncSetAttribute raises that to the chip's limit"
              .formatted(
                  kernel.kernel.name(), config.sharedBytes(), kernel.mostDynamicSharedBytes()));
    }
  }

  static LaunchShape config(Dim3 grid, Dim3 block, long sharedBytes) {
    return new LaunchShape(
        grid, block, sharedBytes >>> 31 == 0 ? (int) sharedBytes : Integer.MAX_VALUE);
  }

  static Dim3 dim3(ByteBuffer struct) {
    return new Dim3(struct.getInt(), struct.getInt(), struct.getInt());
  }
}
