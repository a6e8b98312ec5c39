package io.github.warpsim.host.program;

import io.github.warpsim.device.Device;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Gives each process that connects a thread and a device, and gathers what they leave. */
final class Server implements AutoCloseable {
  /** What is added to a signal's number to make the status of a process that it killed. */
  private static final int SIGNALLED = 128;

  private static final int LAST_SIGNAL = 31;
  private static final int SEGMENTATION_FAULT = 11;

  private final ProgramRun.Plan plan;
  private final ServerSocketChannel listener;
  private final List<Connection> connections = new CopyOnWriteArrayList<>();
  private final Set<String> folderNames = ConcurrentHashMap.newKeySet();
  private final long startNanos = System.nanoTime();
  private @Nullable Thread acceptor;

  /** Listens on a socket, which is private because its folder is. */
  Server(Path socket, ProgramRun.Plan plan) throws IOException {
    this.plan = plan;
    listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      listener.bind(UnixDomainSocketAddress.of(socket));
    } catch (IOException e) {
      listener.close();
      throw e;
    }
  }

  /** Starts to answer, given the process that was started. */
  void start(long firstPid) {
    acceptor = new Thread(() -> accept(firstPid), "warpsim-accept");
    acceptor.setDaemon(true);
    acceptor.start();
  }

  /** Ends every session, now that the program has exited, and merges their reports. */
  ProgramRun.Outcome finish(int status) throws IOException, InterruptedException {
    close();
    for (Connection connection : connections) {
      connection.join();
    }
    // Processes connect in any order under a parallel test runner.
    List<Connection> sorted =
        connections.stream().sorted(Comparator.comparing(Connection::command)).toList();
    List<String> problems = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    MergedReport merged;
    try (Device idle = Device.create(plan.chip(), plan.settings())) {
      merged = new MergedReport(idle.report());
    }
    for (Connection connection : sorted) {
      problems.addAll(connection.problems);
      notes.addAll(connection.notes);
      if (!connection.isBuildTool()) {
        merged.add(connection.command(), connection.reports());
      }
    }
    if (plan.settings().cancelled().getAsBoolean()) {
      merged.markInterrupted();
    } else if (status > SIGNALLED && status <= SIGNALLED + LAST_SIGNAL) {
      notes.add(ending(status - SIGNALLED));
    } else if (status == ProgramRun.STATUS_NOT_LOADED) {
      notes.add(
          "status 127 is that of a command that was not found, or of a binary that lacks a library or a function; give that binary to warpsim exec to learn which");
    } else if (sorted.stream().allMatch(Connection::isBuildTool)) {
      notes.add("no process called the CUDA runtime, so nothing was simulated");
    }
    if (plan.saving().isPresent()
        && problems.isEmpty()
        && sorted.stream().noneMatch(Connection::hasSaved)) {
      problems.add(
          "--save-workload saved nothing: no process got to launch " + plan.saving().get().first());
    }
    return new ProgramRun.Outcome(
        status,
        merged.report((System.nanoTime() - startNanos) / 1e9),
        problems.stream().distinct().toList(),
        notes.stream().distinct().toList());
  }

  @Override
  public void close() throws IOException {
    listener.close();
    try {
      if (acceptor != null) {
        acceptor.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    for (Connection connection : connections) {
      connection.hangUp();
    }
  }

  /** A shell would say so, but it sees only warpsim's own exit. */
  private static String ending(int signal) {
    return signal == SEGMENTATION_FAULT
        ? "the program's host code had a segmentation fault; reading a device pointer there is one cause"
        : "the program's status is that of a process killed by signal " + signal;
  }

  private void accept(long firstPid) {
    try {
      while (true) {
        Connection connection = new Connection(listener.accept(), plan, firstPid, this::folderName);
        connections.add(connection);
        connection.start();
      }
    } catch (IOException closed) {
      // The program has exited.
    }
  }

  /** Returns a name for the folder of a process's files, which no other process has. */
  private String folderName(String command) {
    String plain = command.replaceAll("[^\\w.=-]+", "_").replaceFirst("^\\.", "_");
    String stem = plain.substring(0, Math.min(plain.length(), 120));
    String name = stem;
    for (int repeat = 2; !folderNames.add(name); repeat++) {
      name = stem + "-" + repeat;
    }
    return name;
  }
}
