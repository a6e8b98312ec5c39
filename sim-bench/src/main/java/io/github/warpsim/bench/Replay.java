package io.github.warpsim.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.workload.Buffers;
import io.github.warpsim.runtime.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;

/** A corpus case whose one launch can be repeated on the same device, with its code warm. */
final class Replay implements AutoCloseable {
  private final Simulator gpu;
  private final Kernel kernel;
  private final LaunchConfig config;
  private final Object[] arguments;

  Replay(String name, Simulator.Builder device) throws IOException {
    Path file = Path.of("corpus/kernels", name + ".json");
    Workload workload = Workload.read(file);
    gpu = device.build();
    Buffers buffers = workload.run(gpu);
    JsonNode launch = new ObjectMapper().readTree(file.toFile()).path("launches").path(0);
    kernel = gpu.load(workload.source()).kernel(launch.path("kernel").asText());
    kernel.setRegisters(launch.path("registers").asInt());
    config = workload.launches().get(0).config();
    arguments =
        launch
            .path("args")
            .valueStream()
            .map(
                argument ->
                    argument.isTextual()
                        ? buffers.pointer(argument.asText())
                        : argument.numberValue())
            .toArray();
  }

  /** Launches, and returns the warp instructions that ran. */
  long launch() {
    return kernel.launch(config, arguments).warpInstructions();
  }

  @Override
  public void close() {
    gpu.close();
  }
}
