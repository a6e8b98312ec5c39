package io.github.warpsim.host.program;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.host.bridge.Peer;
import io.github.warpsim.host.bridge.PeerGoneException;
import io.github.warpsim.host.bridge.Request;
import io.github.warpsim.host.build.BuildTools;
import io.github.warpsim.host.cudart.CudaRuntime;
import io.github.warpsim.host.cudart.RuntimeSession;
import io.github.warpsim.host.library.HostProcess;
import io.github.warpsim.host.library.LibrarySession;
import io.github.warpsim.host.library.ProcessSetup;
import io.github.warpsim.runtime.report.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The thread that serves one process. Its results may be read after {@link #join}. */
final class Connection {
  /** The exit statuses that a process is ended with: those of warpsim for the same causes. */
  private static final int STATUS_UNSUPPORTED = 2;

  private static final int STATUS_INTERNAL_ERROR = 3;
  private static final int STATUS_INTERRUPTED = 130;

  /** How long the calls that a process made without waiting are still served after its end. */
  private static final long SECONDS_TO_CATCH_UP = 5;

  /** The programs with which nvcc and CMake find out about the GPU. */
  private static final Pattern PROBES =
      Pattern.compile("__nvcc_device_query|CMakeDetermineCompilerABI_CUDA\\.bin");

  final List<String> problems = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  private final SocketChannel channel;
  private final ProgramRun.Plan plan;
  private final long firstPid;
  private final UnaryOperator<String> folderNames;
  private final Thread thread = new Thread(this::run, "warpsim-process");
  private volatile boolean gone;
  private volatile BooleanSupplier mayBeAhead = () -> false;
  private volatile String command = "";
  private @Nullable HostProcess process;
  private List<LibrarySession.Summary> summaries = List.of();
  private boolean isFirst;
  private boolean isBuildTool;
  private @Nullable Throwable failure;

  /** Takes what turns a command line into the name of a folder of its own. */
  Connection(
      SocketChannel channel,
      ProgramRun.Plan plan,
      long firstPid,
      UnaryOperator<String> folderNames) {
    this.channel = channel;
    this.plan = plan;
    this.firstPid = firstPid;
    this.folderNames = folderNames;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /** Stops a running launch, and makes the process's next call its last. */
  void hangUp() throws IOException {
    giveUp();
    channel.close();
  }

  private void giveUp() {
    if (!gone && mayBeAhead.getAsBoolean()) {
      Uninterruptibles.joinUninterruptibly(thread, SECONDS_TO_CATCH_UP, TimeUnit.SECONDS);
    }
    gone = true;
  }

  /** Waits for the session's end, and throws what the simulator itself failed with. */
  void join() throws InterruptedException {
    thread.join();
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  /** Returns the process's command line, without its program's folder. */
  String command() {
    return command;
  }

  /** Tells whether it is a compiler, a linker or their probe, which has no place in the report. */
  boolean isBuildTool() {
    return isBuildTool;
  }

  boolean hasSaved() {
    return summaries.stream().anyMatch(LibrarySession.Summary::savedWorkload);
  }

  List<Report> reports() {
    return summaries.stream().flatMap(summary -> summary.reports().stream()).toList();
  }

  private void run() {
    try (channel) {
      try {
        serve(new Peer(channel));
      } catch (PeerGoneException ended) {
        gone = true;
      }
      summaries = process == null ? List.of() : process.finish();
    } catch (WarpsimException e) {
      problems.add(command + ": " + e.getMessage());
    } catch (IOException e) {
      failure = new UncheckedIOException(e);
    } catch (RuntimeException | Error e) {
      failure = failure == null ? e : failure;
    }
  }

  private void serve(Peer peer) {
    List<String> words = new ArrayList<>(List.of(peer.procFile("cmdline").split("\0", 0)));
    String program = words.isEmpty() ? "" : words.remove(0).replaceFirst(".*/", "");
    command = (program + " " + String.join(" ", words)).strip();
    isFirst = peer.pid() == firstPid;
    mayBeAhead = peer::mayBeAhead;
    ProcessHandle.of(peer.pid()).ifPresent(handle -> handle.onExit().thenRunAsync(this::giveUp));
    peer.answer(0);
    Request first = peer.nextRequest();
    isBuildTool =
        HostLibraries.ALL.get(first.library()) instanceof BuildTools
            || PROBES.matcher(program).matches();
    try {
      process = new HostProcess(peer, setup(program));
      answerUntilInterrupted(process, first);
      peer.quit(STATUS_INTERRUPTED);
    } catch (WarpsimException e) {
      problems.add(command + ": " + e.getMessage());
      peer.quit(STATUS_UNSUPPORTED);
    } catch (PeerGoneException ended) {
      throw ended;
    } catch (RuntimeException | Error e) {
      // An interrupted JVM is shutting down, and refuses some work, such as starting ptxas.
      failure = isInterrupted() ? null : e;
      peer.quit(STATUS_INTERNAL_ERROR);
    }
  }

  /** The program never sees the result of a call that was cut short. */
  private void answerUntilInterrupted(HostProcess caller, Request first) {
    caller
        .switchboard()
        .serve(
            first,
            request -> {
              long result = sessionFor(request, caller).answer(request);
              if (isInterrupted()) {
                return false;
              }
              caller.peer().answer(result);
              return true;
            });
  }

  /** The bridge's own calls are about the one device, whichever library's call led to them. */
  private static LibrarySession sessionFor(Request request, HostProcess caller) {
    return RuntimeSession.isBridgeCall(request.name())
        ? CudaRuntime.sessionOf(caller)
        : caller.session(HostLibraries.ALL.get(request.library()));
  }

  private boolean isInterrupted() {
    return plan.settings().cancelled().getAsBoolean();
  }

  /**
   * The process that was started writes straight into the user's folders, and others below them.
   */
  private ProcessSetup setup(String program) {
    String own = isFirst ? "" : folderNames.apply(command);
    return new ProcessSetup(
        plan.chip(),
        plan.settings(),
        () -> gone || isInterrupted(),
        !plan.sources().isEmpty(),
        plan.sources().isEmpty()
            ? program
            : plan.sources().get(0).resolveSibling(program).toString(),
        plan.dump().map(folder -> folder.resolve(own)),
        plan.saving()
            .map(s -> new ProcessSetup.Saving(s.folder().resolve(own), s.first(), s.last())),
        note -> notes.add(program + ": " + note),
        problem -> problems.add(command + ": " + problem));
  }
}
