package io.github.warpsim.cli.internal.command;

import io.github.warpsim.cli.internal.console.Console;
import io.github.warpsim.cli.internal.options.JsonOption;
import io.github.warpsim.cli.internal.options.PluginOptions;
import io.github.warpsim.cli.internal.text.Table;
import io.github.warpsim.cli.internal.text.Text;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.files.io.FileKind;
import io.github.warpsim.files.toolchain.CompileCache;
import io.github.warpsim.files.toolchain.Tool;
import io.github.warpsim.runtime.Plugins;
import io.github.warpsim.runtime.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code warpsim doctor}: what is installed, and the command for what is missing. */
@Command(name = "doctor", description = "Say what is installed, and how to get what is missing.")
public final class DoctorCommand implements Runnable {
  private static final int VERSION = 1;
  private static final Pattern RELEASE = Pattern.compile("\\d+\\.\\d+\\.\\d+");

  private final Console console;

  @Mixin private final PluginOptions plugins = new PluginOptions();
  @Mixin private final JsonOption json = new JsonOption();

  private record Item(String name, boolean ok, String detail, Optional<String> fix) {
    static Item fine(String name, String detail) {
      return new Item(name, true, detail, Optional.empty());
    }
  }

  private record Diagnosis(int version, List<Item> items) {}

  /** Creates the command. */
  public DoctorCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    json.outputs(FileKind.DOCTOR).reading(plugins.locations()).check();
    List<Item> items =
        List.of(
            Item.fine("warpsim", Simulator.version()),
            java(),
            architectures(),
            tool("nvcc", "needed for .cu and .asc files, not for PTX", Tool.INSTALL_CUDA),
            tool("ptxas", "without it, registers and spills are estimated", Tool.INSTALL_CUDA),
            tool("g++", "needed by nvcc and by exec", "sudo apt-get install g++"),
            libraryHeaders(),
            slurm(),
            cache());
    Table table = new Table("l").row("part", "state", "detail");
    for (Item item : items) {
      table.row(item.name(), item.ok() ? "ok" : "missing", item.detail());
      item.fix().ifPresent(fix -> table.row("", "", fix));
    }
    json.write(
        console, new Diagnosis(VERSION, items), table.render("", console.style(console.out())));
  }

  private static Item java() {
    Runtime runtime = Runtime.getRuntime();
    return Item.fine(
        "java",
        "%s on %s; %s, up to %s for buffers"
            .formatted(
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                Text.plural(runtime.availableProcessors(), "core"),
                Text.bytes((double) runtime.maxMemory())));
  }

  private Item architectures() {
    Plugins found = Plugins.load(plugins.locations());
    return found.problems().isEmpty() && !found.architectures().isEmpty()
        ? Item.fine("plugins", String.join(", ", found.architectures()))
        : new Item(
            "plugins",
            false,
            found.problems().isEmpty()
                ? "no architecture was found"
                : String.join("; ", found.problems()),
            Optional.of("rebuild or remove the plugin's jar"));
  }

  private static Item tool(String name, String purpose, String install) {
    try {
      Optional<Tool> tool = Tool.find(name);
      if (tool.isEmpty()) {
        return new Item(name, false, purpose, Optional.of(install));
      }
      Tool.Result result = tool.get().run(List.of("--version"));
      Path path = tool.get().executable();
      if (result.status() != 0) {
        return new Item(
            name,
            false,
            path + " does not run: " + Text.fit(result.output(), 60),
            Optional.of(install));
      }
      Optional<String> release =
          RELEASE.matcher(result.output()).results().findFirst().map(MatchResult::group);
      return Item.fine(name, release.map(number -> number + " at ").orElse("") + path);
    } catch (WarpsimException e) {
      return new Item(name, false, String.valueOf(e.getMessage()), Optional.of(install));
    }
  }

  /** nvcc is asked, since it alone knows where it looks. */
  private static Item libraryHeaders() {
    Item missing =
        new Item(
            "cublas",
            false,
            "needed only to build programs that use cuBLAS or cuRAND",
            Optional.of(Tool.INSTALL_LIBRARIES));
    List<String> probe =
        List.of("-M", "-x", "c++", "-include", "cublas_v2.h", "-include", "curand.h", "/dev/null");
    try {
      return Tool.find("nvcc")
          .filter(nvcc -> nvcc.run(probe).status() == 0)
          .map(nvcc -> Item.fine("cublas", "nvcc finds the headers of cuBLAS and cuRAND"))
          .orElse(missing);
    } catch (WarpsimException nvccIsBroken) {
      return missing;
    }
  }

  /** It is not run: even {@code sbatch --version} looks for a cluster on the network. */
  private static Item slurm() {
    Optional<String> install = Optional.of("sudo apt-get install slurm-client");
    return Tool.find("sbatch")
        .map(tool -> Item.fine("sbatch", tool.executable().toString()))
        .orElse(new Item("sbatch", false, "needed only for sweep --slurm", install));
  }

  private static Item cache() {
    Path folder = CompileCache.standard().folder();
    try {
      CompileCache.standard().requireUsable();
      return Item.fine("cache", folder.toString());
    } catch (WarpsimException e) {
      return new Item(
          "cache",
          false,
          folder + " cannot be written or is another user's, so every run compiles",
          Optional.of("export WARPSIM_CACHE=A-WRITABLE-FOLDER"));
    }
  }
}
