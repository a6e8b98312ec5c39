package io.github.warpsim.host.cudart;

import io.github.warpsim.core.CacheConfig;
import io.github.warpsim.core.Severity;
import io.github.warpsim.device.Device;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.memory.MemoryManager;
import io.github.warpsim.device.order.CallSite;
import io.github.warpsim.device.queue.Queues;
import io.github.warpsim.host.bridge.CodeMap;
import io.github.warpsim.host.bridge.Peer;
import io.github.warpsim.host.bridge.PeerGoneException;
import io.github.warpsim.host.bridge.Switchboard;
import io.github.warpsim.host.image.Images;
import io.github.warpsim.host.library.HostProcess;
import io.github.warpsim.host.library.ProcessSetup;
import io.github.warpsim.memory.texture.Sampling;
import io.github.warpsim.memory.texture.TextureLayout;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one process has of CUDA: its device, and all that it has made there. */
public final class Context {
  /** What kernels print is held until the host waits, unless it grows beyond this. */
  private static final int MOST_HELD_OUTPUT = 1 << 20;

  final Peer peer;
  public final ProcessSetup setup;
  final Switchboard switchboard;
  final ProgramHost host;
  final HostWatch watch = new HostWatch(this);

  /** The CUDA release whose runtime the present call was made to, such as 13. */
  int cudaMajor = CudaRuntime.NEWEST;

  final DeviceProperties properties;
  public final Buffers buffers;
  public final Images images;
  public final Pools pools = new Pools();
  final ManagedAdvice advice = new ManagedAdvice();
  public final Contexts contexts = new Contexts(this);
  final Modules modules;
  final Limits limits;
  final Errors errors = new Errors();
  final FailedCalls failedCalls = new FailedCalls();
  final Streams streams = new Streams(this);
  final Map<Long, CudaArray> arrays = new HashMap<>();
  final Map<Long, Texture> textures = new TreeMap<>();
  final Capture capture;
  final Graphs graphs = new Graphs(this);
  final Pipelining pipelining = new Pipelining(this);

  /** The preferences of kernels that have none of their own. */
  CacheConfig cacheConfig = CacheConfig.NONE;

  BankWidth bankWidth = BankWidth.FOUR_BYTES;

  private final CodeMap code;
  private final StringBuilder printed = new StringBuilder();
  private final List<Report> reports = new ArrayList<>();
  private @Nullable Device device;
  private @Nullable CallSite statedSite;

  /** A texture object, with the two structs that described it. */
  record Texture(
      long address,
      TextureLayout layout,
      Sampling sampling,
      ByteBuffer resource,
      ByteBuffer settings) {}

  Context(HostProcess process) {
    peer = process.peer();
    switchboard = process.switchboard();
    setup = process.setup();
    host = new ProgramHost(this);
    code = new CodeMap(peer, Path.of(setup.ptxName()).resolveSibling(""));
    properties = new DeviceProperties(setup.chip());
    images = new Images(peer, setup);
    buffers = new Buffers(this);
    modules = new Modules(this);
    capture = new Capture(this);
    limits = new Limits(this);
  }

  /** Returns the device, which is built when it is first needed. */
  Device device() {
    if (device == null) {
      device = Device.create(setup.chip(), setup.settings().with(this::printed, setup.cancelled()));
      device.modules().reserveBelow(Buffers.FIRST_BUFFER);
      device.queues().setHost(host);
      device.order().setCaller(this::callSite);
      if (watch.isOn()) {
        device.order().host().setWatcher(watch);
      }
      limits.applyTo(device);
    }
    return device;
  }

  /** Reports an error finding, and faults the device with the same message. */
  void fault(ErrorCode error, String kind, String message, String fix) {
    device().journal().found(ReportedFinding.ofHost(kind, Severity.ERROR, message, fix));
    device().health().faulted(error, message);
  }

  boolean hasDevice() {
    return device != null;
  }

  /** Returns where the program has made the current call. */
  CallSite callSite() {
    return statedSite != null ? statedSite : code.siteOf(switchboard.current().callers());
  }

  /** Takes the place of the next call from a script, whose lines are not on the native stack. */
  void stateCallSite(String file, int line) {
    statedSite = line == 0 ? CallSite.UNKNOWN : code.siteAt(file, line);
  }

  void forgetCallSite() {
    statedSite = null;
  }

  /** Returns the device's memory. */
  public MemoryManager memory() {
    return device().memory();
  }

  Queues queues() {
    return device().queues();
  }

  /**
   * Waits for some work. As on a GPU, what kernels have printed appears then, even after a fault.
   */
  public void await(Consumer<Queues> wait) {
    try {
      wait.accept(queues());
      pools.trim();
    } finally {
      flushOutput();
    }
  }

  void flushOutput() {
    if (!printed.isEmpty()) {
      peer.print(printed.toString());
      printed.setLength(0);
    }
  }

  /** {@code cudaDeviceReset}: forgets everything but the report so far. */
  void reset() {
    if (device != null) {
      device.queues().drain();
    }
    flushOutput();
    watch.stop();
    buffers.unshareAll();
    closeDevice();
    modules.unloadAll();
    errors.recover();
    streams.reset();
    pools.reset();
    graphs.reset();
    arrays.clear();
    textures.clear();
    limits.reset();
    bankWidth = BankWidth.FOUR_BYTES;
    cacheConfig = CacheConfig.NONE;
  }

  /** Ends the device, and returns a report for each that the process has had. */
  List<Report> closeDevice() {
    List<ReportedFinding> failures = failedCalls.takeFindings();
    Device closing = failures.isEmpty() ? device : device();
    if (closing != null) {
      try (closing) {
        host.finishWork(closing);
        failures.forEach(closing.journal()::found);
        reports.add(lastReport(closing));
        capture.finish();
        buffers.forgetAll();
      } finally {
        device = null;
      }
    }
    return reports;
  }

  /**
   * The report finishes the queued work. Each piece that needs a process that has ended is dropped.
   */
  private static Report lastReport(Device closing) {
    while (true) {
      try {
        return closing.report();
      } catch (PeerGoneException dropped) {
        // The rest of the work may not need the process.
      }
    }
  }

  private void printed(String text) {
    limits.notePrintfUsed();
    printed.append(text);
    if (printed.length() > MOST_HELD_OUTPUT && peer.isWaiting()) {
      flushOutput();
    }
  }
}
