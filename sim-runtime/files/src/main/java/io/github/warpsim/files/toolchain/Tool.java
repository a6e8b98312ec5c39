package io.github.warpsim.files.toolchain;

import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.files.io.Limit;
import io.github.warpsim.files.io.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** An installed program, such as nvcc. */
public record Tool(Path executable) {
  /** How to get nvcc and ptxas on a machine with no GPU. */
  public static final String INSTALL_CUDA =
      "micromamba create -n cuda -c conda-forge cuda-nvcc cuda-version=13.0"
          + " && micromamba activate cuda";

  /** The command that adds the headers of cuBLAS and cuRAND, and libraries to link with. */
  public static final String INSTALL_LIBRARIES =
      "micromamba install -c conda-forge libcublas-dev libcurand-dev";

  /** What a program did: its exit status, and its standard output and error together. */
  public record Result(int status, String output) {}

  /**
   * Looks for a program: where the system property {@code warpsim.name} or the variable {@code
   * WARPSIM_NAME} points ({@code none} means absent), then on the {@code PATH}, then in the CUDA
   * toolkit's usual places.
   */
  public static Optional<Tool> find(String name) {
    String variable = "WARPSIM_" + name.toUpperCase(Locale.ROOT);
    String chosen = System.getProperty("warpsim." + name, System.getenv(variable));
    if (chosen == null || chosen.isBlank()) {
      return folders().stream().flatMap(folder -> at(folder + "/" + name).stream()).findFirst();
    }
    if (chosen.equals("none")) {
      return Optional.empty();
    }
    String problem = variable + " is " + chosen + ", which is not a program";
    return Optional.of(at(chosen).orElseThrow(() -> new WarpsimException(problem)));
  }

  /** Runs the program to its end. An interrupt, a time limit or the JVM's exit stops it. */
  public Result run(List<String> arguments) {
    return run(arguments, Map.of());
  }

  /** Runs the program with some more environment variables. */
  Result run(List<String> arguments, Map<String, String> variables) {
    List<String> command = new ArrayList<>(List.of(executable.toString()));
    command.addAll(arguments);
    try (Scratch scratch = new Scratch()) {
      Path log = scratch.folder().resolve("output.txt");
      ProcessBuilder builder = new ProcessBuilder(command);
      builder.environment().putAll(variables);
      Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      process.getOutputStream().close();
      return new Result(await(process), TextFiles.decode(Files.readAllBytes(log)).strip());
    } catch (IOException e) {
      throw new WarpsimException("cannot run " + executable + ": " + e.getMessage());
    }
  }

  private int await(Process process) {
    Thread stopper = new Thread(() -> stop(process));
    Runtime.getRuntime().addShutdownHook(stopper);
    try {
      if (!process.waitFor(Limit.COMPILE_SECONDS.value(), TimeUnit.SECONDS)) {
        throw new WarpsimException(
            executable + " took too many seconds: " + Limit.COMPILE_SECONDS.advice());
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException(executable + " was interrupted");
    } finally {
      stop(process);
      Scratch.removeHook(stopper);
    }
  }

  private static void stop(Process process) {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
  }

  private static List<String> folders() {
    String path = System.getenv().getOrDefault("PATH", "");
    List<String> folders = new ArrayList<>(List.of(path.split(File.pathSeparator, -1)));
    folders.removeIf(String::isEmpty);
    for (String home : List.of("CUDA_HOME", "CUDA_PATH")) {
      Optional.ofNullable(System.getenv(home)).ifPresent(folder -> folders.add(folder + "/bin"));
    }
    folders.add("/usr/local/cuda/bin");
    return folders;
  }

  private static Optional<Tool> at(String path) {
    try {
      return List.of(Path.of(path), Path.of(path + ".exe")).stream()
          .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
          .findFirst()
          .map(file -> new Tool(file.toAbsolutePath()));
    } catch (InvalidPathException notAPath) {
      return Optional.empty();
    }
  }
}
