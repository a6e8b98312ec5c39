package io.github.warpsim.runtime.internal.sweep;

import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.files.io.TextFiles;
import io.github.warpsim.files.json.JsonFile;
import io.github.warpsim.files.json.JsonValue;
import io.github.warpsim.files.json.JsonWriter;
import io.github.warpsim.files.text.Names;
import io.github.warpsim.files.toolchain.Tool;
import io.github.warpsim.runtime.Chip;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.internal.workload.WorkloadFile;
import io.github.warpsim.runtime.report.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs a workload at each point. A point's key is one of:
 *
 * <ul>
 *   <li>{@code arch};
 *   <li>a path into the workload, such as {@code launches.0.args.2} or {@code buffers.in.count};
 *   <li>a launch's own key, such as {@code block}, which changes it in every launch;
 *   <li>any parameter of the architecture.
 * </ul>
 */
public final class WorkloadExperiment implements Experiment {
  private static final String ARCH = "arch";
  private static final Set<String> SECTIONS =
      Set.of("source", "defines", "buffers", "symbols", "textures", "launches");
  private static final List<String> LAUNCH_KEYS =
      List.of("kernel", "grid", "block", "sharedBytes", "cacheConfig", "carveout", "registers");

  private final WorkloadFile workload;
  private final String architecture;
  private final Function<String, Chip> chips;
  private final Function<Chip, Simulator.Builder> builders;
  private final String options;

  /**
   * Describes the experiment.
   *
   * @param architecture the one to use unless {@code arch} is varied
   * @param chips finds an architecture by its name
   * @param builders makes a new builder for a chip
   * @param options text that differs whenever the builders' choices do
   */
  public WorkloadExperiment(
      WorkloadFile workload,
      String architecture,
      Function<String, Chip> chips,
      Function<Chip, Simulator.Builder> builders,
      String options) {
    this.workload = workload;
    this.architecture = architecture;
    this.chips = chips;
    this.builders = builders;
    this.options = options;
  }

  @Override
  public Report run(Point point, int hostThreads) {
    try (Simulator simulator =
        builders
            .apply(changed(chips.apply(architectureAt(point)), point))
            .threads(hostThreads)
            .build()) {
      workloadAt(point).run(simulator);
      return simulator.report();
    }
  }

  @Override
  public boolean hasSameChip(Point point, Report report) {
    Chip chip = chips.apply(architectureAt(point));
    Map<String, String> overrides = new HashMap<>(chip.overrides());
    overrides.putAll(parametersAt(point));
    return report.arch().equals(chip.name()) && report.overrides().equals(overrides);
  }

  @Override
  public Provenance provenance(List<Point> points) {
    Map<String, Chip> used = new TreeMap<>();
    Set<String> values = new HashSet<>();
    for (Point point : points) {
      used.computeIfAbsent(architectureAt(point), chips);
      values.addAll(parametersAt(point).values());
    }
    requireKnownParameters(points.get(0), List.copyOf(used.values()));
    Map<String, String> inputs = new TreeMap<>();
    inputs.put("options", options);
    inputs.put("workload", Digests.ofText(JsonWriter.toJson(workload.document())));
    used.keySet().stream()
        .map(Path::of)
        .filter(file -> Files.isRegularFile(file) && file.toString().matches("(?i).*(/.*|json)"))
        .forEach(file -> add(inputs, "chip", file, Digests.ofFiles(List.of(file))));
    CodeInUse code = new CodeInUse(used.values(), values, addFiles(points, inputs));
    return new Provenance(inputs, code.build(), () -> derived(points, used, code));
  }

  /** Adds the kernel and data files, and returns the kernel files. */
  private Set<Path> addFiles(List<Point> points, Map<String, String> inputs) {
    Set<Path> sources = new HashSet<>();
    Set<Object> seen = new HashSet<>();
    forEachWorkload(
        points,
        (name, varied) -> {
          Path source = varied.source();
          once(
              seen,
              List.of(name, source, varied.compilerFlags()),
              () -> {
                String digest = Digests.ofText(TextFiles.read(source));
                add(inputs, isPtx(source) ? "file" : "source", source, digest);
              });
          sources.add(source);
          varied.inputFiles().stream()
              .filter(file -> !file.equals(source) && seen.add(file))
              .forEach(file -> add(inputs, "file", file, Digests.ofFiles(List.of(file))));
        });
    return sources;
  }

  /** Compiled PTX is digested too, so that a change to a header or to the compiler is seen. */
  private Map<String, String> derived(List<Point> points, Map<String, Chip> used, CodeInUse code) {
    forEachPoint(
        points, point -> changed(used.computeIfAbsent(architectureAt(point), chips), point));
    Map<String, String> derived = code.outsidePlugins();
    for (Chip chip : used.values()) {
      Map<String, String> values = new TreeMap<>(chip.parameters().values());
      values.keySet().removeIf(key -> code.isIdle(key) && !chip.overrides().containsKey(key));
      derived.merge(
          "parameters of " + chip.name(), Digests.ofText(values.toString()), Digests::ofBoth);
    }
    // Registers and the order of instructions are ptxas's, or else estimated.
    derived.put("ptxas", Tool.find("ptxas").isPresent() ? "installed" : "absent");
    Set<Object> seen = new HashSet<>();
    forEachWorkload(
        points,
        (name, varied) ->
            once(
                seen,
                List.of(name, varied.source(), varied.compilerFlags()),
                () -> {
                  String digest = Digests.ofText(ptx(varied, chips.apply(name)));
                  if (!isPtx(varied.source())) {
                    add(derived, "PTX of", varied.source(), digest);
                  }
                }));
    return derived;
  }

  private void forEachWorkload(List<Point> points, BiConsumer<String, WorkloadFile> action) {
    forEachPoint(points, point -> action.accept(architectureAt(point), workloadAt(point)));
  }

  /** Runs an action for each point, and passes on its refusal only if it refuses them all. */
  private static void forEachPoint(List<Point> points, Consumer<Point> action) {
    List<WarpsimException> refusals = new ArrayList<>();
    for (Point point : points) {
      try {
        action.accept(point);
      } catch (WarpsimException e) {
        refusals.add(e); // The point will fail in its turn, unless they all would.
      }
    }
    if (refusals.size() == points.size()) {
      throw refusals.get(0);
    }
  }

  /** Runs an action unless it has succeeded for this key before. */
  private static void once(Set<Object> seen, Object key, Runnable action) {
    if (!seen.contains(key)) {
      action.run();
      seen.add(key);
    }
  }

  private String ptx(WorkloadFile varied, Chip chip) {
    try (Simulator simulator = builders.apply(chip).build()) {
      return simulator.ptx(varied.source(), varied.compilerFlags());
    }
  }

  private String architectureAt(Point point) {
    return point.values().getOrDefault(ARCH, architecture);
  }

  private static Chip changed(Chip base, Point point) {
    Chip chip = base;
    for (Map.Entry<String, String> value : parametersAt(point).entrySet()) {
      chip = chip.with(value.getKey(), value.getValue());
    }
    return chip;
  }

  private static Map<String, String> parametersAt(Point point) {
    Map<String, String> values = new LinkedHashMap<>(point.values());
    values.keySet().removeIf(key -> !isParameter(key));
    return values;
  }

  private WorkloadFile workloadAt(Point point) {
    WorkloadFile varied = workload;
    for (Map.Entry<String, String> value : point.values().entrySet()) {
      for (String path : pathsOf(value.getKey())) {
        varied = varied.with(path, json(value.getKey(), value.getValue()));
      }
    }
    return varied;
  }

  private List<String> pathsOf(String key) {
    if (!LAUNCH_KEYS.contains(key)) {
      return isPath(key) ? List.of(key) : List.of();
    }
    List<JsonValue> steps = workload.document().get("launches").elements();
    List<String> paths = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).find("kernel").isPresent()) {
        paths.add("launches." + i + "." + key);
      }
    }
    return paths;
  }

  /** An extent may be written as {@code 16x16}, since commas separate the values. */
  private static JsonValue json(String key, String text) {
    if (key.matches("(.*\\.)?(grid|block)") && text.matches("\\d+(x\\d+)+")) {
      return JsonFile.parse(Arrays.toString(text.split("x", -1)), "--vary " + key);
    }
    return JsonValue.ofOption("--vary", key, text);
  }

  private static void requireKnownParameters(Point point, List<Chip> used) {
    List<String> known = new ArrayList<>(List.of(ARCH));
    known.addAll(LAUNCH_KEYS);
    used.forEach(chip -> known.addAll(chip.settings().keySet()));
    for (String key : point.values().keySet()) {
      if (isParameter(key) && !known.contains(key)) {
        throw new WarpsimException("--vary: " + Names.unknown("key", key, known));
      }
    }
  }

  private static boolean isParameter(String key) {
    return !key.equals(ARCH) && !LAUNCH_KEYS.contains(key) && !isPath(key);
  }

  private static boolean isPath(String key) {
    return SECTIONS.contains(key.split("\\.", 2)[0]);
  }

  private static boolean isPtx(Path source) {
    return source.toString().toLowerCase(Locale.ROOT).endsWith(".ptx");
  }

  private static void add(Map<String, String> digests, String kind, Path file, String digest) {
    digests.merge(kind + " " + file.getFileName(), digest, Digests::ofBoth);
  }
}
