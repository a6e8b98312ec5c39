package io.github.warpsim.runtime.workload;

import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.json.JsonFile;
import io.github.warpsim.runtime.json.JsonValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Which kernels to launch on which data: a workload file, read and checked. */
public final class Workload {
  /** The version of the format. */
  public static final int VERSION = 1;

  private final JsonValue document;
  private final Path folder;
  private final Plan plan;

  /** One launch of a workload. */
  public record Launch(String kernel, LaunchConfig config) {}

  private Workload(JsonValue document, Path folder) {
    this.document = document;
    this.folder = folder;
    this.plan = new PlanReader(folder).read(document);
  }

  /** Reads a workload file. */
  public static Workload read(Path file) {
    return of(JsonFile.read(file), file.resolveSibling(""));
  }

  /**
   * Reads a workload whose paths start from a folder.
   *
   * @hidden shared with the command line, and not part of the API
   */
  public static Workload of(JsonValue document, Path folder) {
    return new Workload(document, folder);
  }

  /**
   * Returns this workload with one value changed.
   *
   * @param key keys and list indices joined by dots, such as {@code launches.0.block}
   * @hidden shared with the command line, and not part of the API
   */
  public Workload with(String key, JsonValue value) {
    return new Workload(document.with(List.of(key.split("\\.", -1)), value), folder);
  }

  /**
   * Returns the JSON that it was read from.
   *
   * @hidden shared with the command line, and not part of the API
   */
  public JsonValue document() {
    return document;
  }

  /** Returns its PTX or source file. */
  public Path source() {
    return plan.source();
  }

  /** Returns the macros and folders that it gives nvcc. */
  public List<String> compilerFlags() {
    return List.copyOf(plan.compilerFlags());
  }

  /** Returns its source and its data files. */
  public List<Path> inputFiles() {
    List<Path> files = new ArrayList<>(List.of(source()));
    Stream.concat(plan.buffers().stream(), plan.symbols().stream())
        .flatMap(
            b ->
                Stream.concat(
                    Stream.of(b.init()), b.expect().stream().map(Plan.Expectation::contents)))
        .filter(Contents.Stored.class::isInstance)
        .forEach(contents -> files.add(((Contents.Stored) contents).file()));
    return files;
  }

  /** Returns the names of its buffers, in order. */
  public List<String> bufferNames() {
    return plan.buffers().stream().map(Plan.Buffer::name).toList();
  }

  /** Returns its launches, in order. */
  public List<Launch> launches() {
    return plan.steps().stream()
        .filter(Plan.Launch.class::isInstance)
        .map(Plan.Launch.class::cast)
        .map(launch -> new Launch(launch.kernel().asText(), launch.config()))
        .toList();
  }

  /**
   * Loads, allocates, fills and launches, then compares the buffers with what is expected of them.
   * It stops after a launch that faults. The outcome is in the simulator's report.
   *
   * @return the buffers, as the last launch left them
   */
  public Buffers run(Simulator simulator) {
    return new PlanRunner(plan, simulator).run();
  }
}
