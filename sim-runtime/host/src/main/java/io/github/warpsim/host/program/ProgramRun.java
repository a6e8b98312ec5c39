package io.github.warpsim.host.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.device.setup.ChipSpec;
import io.github.warpsim.device.setup.Settings;
import io.github.warpsim.host.library.ProcessSetup;
import io.github.warpsim.runtime.report.Report;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** One run of a whole program: it is built if need be, started, served, and waited for. */
public final class ProgramRun {
  private static final int POLL_MILLIS = 50;
  private static final int SECONDS_TO_STOP = 1;

  /** The exit status of a process whose libraries or symbols the system's loader cannot find. */
  static final int STATUS_NOT_LOADED = 127;

  private static final int LONGEST_SCRIPT = 1 << 20;

  private final Plan plan;

  /**
   * What to run, and on what.
   *
   * @param sources the files to build it from; if there are none, the command starts with it
   * @param streams where its output and error go, if not to this process's own
   */
  public record Plan(
      List<Path> sources,
      List<String> command,
      ChipSpec chip,
      Settings settings,
      Optional<Streams> streams,
      Optional<Path> dump,
      Optional<ProcessSetup.Saving> saving) {}

  /**
   * How a run ended: its exit status, its report, what could not be done, and what else to know.
   */
  public record Outcome(int status, Report report, List<String> problems, List<String> notes) {}

  /** A program's standard output and error. */
  public record Streams(OutputStream out, OutputStream err) {}

  /** Prepares a run. */
  public ProgramRun(Plan plan) {
    this.plan = plan;
  }

  /** Runs the program to its end. */
  public Outcome run() {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new WarpsimException(
          "whole programs run only on Linux; use a container, or warpsim run");
    }
    try (Workspace workspace = new Workspace()) {
      StandIn standIn = new StandIn(workspace.newFolder("lib"));
      List<String> command = command(workspace, standIn);
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectInput(ProcessBuilder.Redirect.INHERIT);
      standIn.inject(builder.environment(), workspace.socket());
      standIn.supplyAbsent(Path.of(command.get(0)), builder.environment());
      String name =
          plan.sources().isEmpty() ? plan.command().get(0) : plan.sources().get(0).toString();
      requireRunnable(name, Path.of(command.get(0)), builder.environment());
      try (Server server = new Server(workspace.socket(), plan)) {
        int status = run(builder, server);
        if (status == STATUS_NOT_LOADED) {
          explainFailureToLoad(builder.environment());
        }
        return server.finish(status);
      }
    } catch (IOException e) {
      throw new WarpsimException("cannot run the program: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the program was interrupted");
    }
  }

  private int run(ProcessBuilder builder, Server server) throws IOException, InterruptedException {
    if (plan.streams().isEmpty()) {
      builder.inheritIO();
    }
    Process process = builder.start();
    try {
      server.start(process.pid());
      List<Thread> pumps =
          plan.streams()
              .map(
                  to ->
                      List.of(
                          pump(process.getInputStream(), to.out()),
                          pump(process.getErrorStream(), to.err())))
              .orElse(List.of());
      while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        if (plan.settings().cancelled().getAsBoolean()) {
          stop(process);
        }
      }
      for (Thread pump : pumps) {
        pump.join();
      }
      return process.exitValue();
    } finally {
      stop(process);
    }
  }

  private List<String> command(Workspace workspace, StandIn standIn) throws IOException {
    List<String> command = new ArrayList<>(plan.command());
    if (!plan.sources().isEmpty()) {
      SourceBuild build =
          new SourceBuild(plan.sources(), plan.settings().compilerFlags(), plan.chip(), standIn);
      command.add(0, build.build(workspace.newFolder("bin")).toString());
      return command;
    }
    command.set(0, locate(command.get(0)).toString());
    return command;
  }

  private static void requireRunnable(String name, Path file, Map<String, String> environment) {
    Optional<String> obstacle = Executable.obstacle(file, environment);
    if (obstacle.isPresent()) {
      throw new WarpsimException(name + ": " + obstacle.get());
    }
  }

  /**
   * A shell or a runner could not start something, so the binaries that it was given are checked,
   * and those that its scripts name.
   */
  private void explainFailureToLoad(Map<String, String> environment) throws IOException {
    Deque<String> texts = new ArrayDeque<>(plan.command());
    Set<String> seen = new HashSet<>();
    while (!texts.isEmpty()) {
      String text = texts.remove();
      for (String word : Lists.asList(text, text.split("[\\s;&|'\"()`]+", -1))) {
        File file = new File(word);
        if (file.isFile() && file.canRead() && seen.add(word)) {
          requireRunnable(word, file.toPath(), environment);
          String content =
              file.length() <= LONGEST_SCRIPT ? Files.readString(file.toPath(), ISO_8859_1) : "";
          if (content.startsWith("#!") || word.endsWith(".sh")) {
            texts.add(content);
          }
        }
      }
    }
  }

  /** Looks where a shell would, but in the current folder first, as the other commands do. */
  private static Path locate(String name) {
    List<Path> places = new ArrayList<>(List.of(Path.of(name.contains("/") ? name : "./" + name)));
    if (!name.contains("/")) {
      for (String folder : System.getenv().getOrDefault("PATH", "").split(":", -1)) {
        places.add(Path.of(folder, name).toAbsolutePath());
      }
    }
    String problem =
        Files.exists(places.get(0))
            ? "it is neither a program nor a source file; for a kernel or a workload, use warpsim run"
            : "no such program";
    return places.stream()
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(() -> new WarpsimException(name + ": " + problem));
  }

  private static Thread pump(InputStream from, OutputStream to) {
    Thread pump =
        new Thread(
            () -> {
              try (from) {
                from.transferTo(to);
                to.flush();
              } catch (IOException readerHasGone) {
                // The pipe is closed, and the program learns of it as it would from a shell.
              }
            },
            "warpsim-output");
    pump.setDaemon(true);
    pump.start();
    return pump;
  }

  private static void stop(Process process) throws InterruptedException {
    if (process.isAlive()) {
      List<ProcessHandle> all = new ArrayList<>(process.descendants().toList());
      all.add(process.toHandle());
      all.forEach(ProcessHandle::destroy);
      process.waitFor(SECONDS_TO_STOP, TimeUnit.SECONDS);
      all.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
