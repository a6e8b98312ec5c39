package io.github.warpsim.host.cudart;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.device.Device;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.queue.Queues;
import io.github.warpsim.host.bridge.PeerGoneException;
import io.github.warpsim.host.library.Call;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * The program, as the device's queues see it: threads that may act while one of them waits, and a
 * thread for host functions. Its own code takes no simulated time, unless it polls.
 */
final class ProgramHost implements Queues.Host {
  /** A program divides by the times that it measures, so untimed work still takes some. */
  private static final double UNTIMED_NANOS = 1000;

  private static final long FULL_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(400);
  private static final long LEAST_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long PARK_MICROS = 200;

  /** How often in a row every thread must be seen blocked for the host to count as stuck. */
  private static final int STUCK_SIGHTINGS = 20;

  /** How long other threads may run without helping a stuck device before it counts as hung. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);

  /** A program that makes no call for this long may be watching memory, so the device goes on. */
  private static final long SILENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /**
   * A longer pause before a query is the program's own sleep or work, and passes on the device too.
   */
  private static final long LEAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final String SUBMIT_NANOS = "streams.submitNanos";
  private static final String TIMESTAMP_NANOS = "streams.timestampNanos";

  private final Context context;
  private final double submitNanos;
  private final double timestampNanos;

  /** The host functions that have been reached and have not returned, in order. */
  private final Deque<HostFunction> running = new ArrayDeque<>();

  /**
   * How long a call waits for a host function that it has let start. One that returns in this time
   * has the same place in the order of work on every run. It shrinks while it is exceeded, as by
   * functions that wait for the program.
   */
  private long graceNanos = FULL_GRACE_NANOS;

  private boolean functionHeld;
  private boolean functionStarted;
  private boolean asking;
  private long lastCallEnded = System.nanoTime();
  private long pausedNanos;
  private long answeredAtStall = -1;
  private long stalledSince;
  private int sightings;

  /** The calls that the bridge's own threads make. */
  @WorksAfterFault
  record Calls(Context context) {
    @Call
    void callbackReturned() {
      context.watch.stopSampling();
      context.host.running.remove().returned();
    }

    /** Returns whether the bridge should go on asking. */
    @Call
    long idle() {
      ProgramHost host = context.host;
      if (host.hasBacklog() && System.nanoTime() - host.lastCallEnded > SILENCE_NANOS) {
        context.queues().resume();
      }
      host.asking = host.hasBacklog();
      return host.asking ? 1 : 0;
    }
  }

  ProgramHost(Context context) {
    this.context = context;
    Parameters chip = context.setup.chip().parameters();
    submitNanos = chip.has(SUBMIT_NANOS) ? chip.number(SUBMIT_NANOS) : 0;
    timestampNanos = chip.has(TIMESTAMP_NANOS) ? chip.number(TIMESTAMP_NANOS) : 0;
  }

  static boolean isOwnCall(String name) {
    return name.equals("idle") || name.equals("callbackReturned") || name.equals("hostAccess");
  }

  /** Has the program's thread for host functions run one. */
  void start(HostFunction command, long function, long first, long second, long third) {
    context.device().order().hostFunctionStarts(command);
    if (running.isEmpty()) {
      context.watch.startSampling(command);
    }
    context.peer.callBack(function, first, second, third);
    running.add(command);
    functionStarted = true;
  }

  /**
   * Hears that a host function is held until the program's next call, or its silence. Until then it
   * cannot have told the program that earlier work has ended, so an early access is a fault.
   */
  void held() {
    functionHeld = true;
  }

  /** Hears that one of the program's calls has come. */
  void callStarted() {
    long pause = System.nanoTime() - lastCallEnded;
    pausedNanos += pause >= LEAST_PAUSE_NANOS ? pause : 0;
    context.watch.compareEdges();
    if (functionHeld && context.hasDevice()) {
      functionHeld = false;
      context.queues().resume();
      awaitFunctions();
    }
  }

  /** Hears that it has been answered, and sees to the work that it has left waiting. */
  void callEnded() {
    awaitFunctions();
    if (!asking && hasBacklog() && context.peer.isWaiting()) {
      asking = true;
      context.peer.keepAsking();
    }
    lastCallEnded = System.nanoTime();
  }

  private void awaitFunctions() {
    while (functionStarted) {
      functionStarted = false;
      long deadline = System.nanoTime() + graceNanos;
      while (!running.isEmpty() && System.nanoTime() < deadline) {
        park();
      }
      if (running.isEmpty() && context.hasDevice()) {
        graceNanos = FULL_GRACE_NANOS;
        context.queues().resume();
      } else {
        graceNanos = Math.max(LEAST_GRACE_NANOS, graceNanos / 4);
        context.watch.stopSampling();
      }
    }
  }

  /** Charges the host for submitting work, which cannot have run during its earlier pauses. */
  void submitting() {
    submitting(submitNanos);
  }

  /** Does so for a call that takes another time. */
  void submitting(double nanos) {
    pausedNanos = 0;
    context.queues().hostSpends(nanos);
  }

  /** Returns how long the device takes to record an event with its time. */
  double timestampNanos() {
    return timestampNanos;
  }

  @Override
  public double takePauseNanos() {
    long taken = pausedNanos;
    pausedNanos = 0;
    return (double) taken;
  }

  /** Finishes a device's work. What still needs a process that has ended is dropped. */
  void finishWork(Device device) {
    try {
      device.queues().drain();
    } catch (PeerGoneException ended) {
      device.health().faulted(ErrorCode.LAUNCH_FAILURE, "the program has ended");
      device.queues().drain();
    }
  }

  @Override
  public void yieldTurn() {
    // The device has moved, so any stall starts afresh.
    answeredAtStall = -1;
    if (!context.switchboard.isClosed()) {
      park();
    }
  }

  @Override
  public boolean mayStillAct() {
    if (context.switchboard.isClosed() || context.setup.cancelled().getAsBoolean()) {
      return false;
    }
    park();
    if (answeredAtStall != context.switchboard.answered()) {
      answeredAtStall = context.switchboard.answered();
      stalledSince = System.nanoTime();
      sightings = 0;
    }
    sightings = context.switchboard.hasBusyThread() ? 0 : sightings + 1;
    return sightings < STUCK_SIGHTINGS
        && (!running.isEmpty() || System.nanoTime() - stalledSince < PATIENCE_NANOS);
  }

  @Override
  public double untimedNanos() {
    return UNTIMED_NANOS;
  }

  /** Tells whether all the work so far has been done, host functions included. */
  boolean isAtRest() {
    return running.isEmpty() && !hasBacklog();
  }

  private boolean hasBacklog() {
    return context.hasDevice() && context.queues().hasBacklog();
  }

  private void park() {
    context.watch.update();
    context.switchboard.park(PARK_MICROS);
    context.errors.calledBy(context.switchboard.current().thread());
  }
}
