package io.github.warpsim.device.queue;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command that has been submitted: its place in the order of work, and its times. */
public final class Operation {
  /** Counts the device's operations in the order of the host's calls. */
  final long number;

  final CommandQueue queue;

  /** Its queue's priority when it was submitted. */
  final int priority;

  /** The operations that must end before it starts. They are dropped once it is on the timeline. */
  List<Operation> predecessors;

  /** When the host submitted it, and later the last end among its predecessors too. */
  double readyAt;

  /** What its last {@link Command#advance} came to, or null if it has not started. */
  Command.@Nullable Progress progress;

  /** Those whose work cannot be done before its own. */
  final List<Operation> heldBack = new ArrayList<>(0);

  int undonePredecessors;

  /** Which node of which graph it is, if it is one. */
  @Nullable String place;

  /** What was done while it waited, and so may have been what it waited for. */
  final Map<CommandQueue, Operation> doneMeanwhile = new LinkedHashMap<>(0);

  /** Those on the timeline that wait for its end. */
  final List<Timeline.Job> followers = new ArrayList<>(0);

  /** How long its work goes on after it has let a dependent launch start. */
  double epilogueNanos;

  double start = Double.NaN;
  double end = Double.NaN;

  private final Command command;
  private final double submittedAt;

  Operation(
      long number,
      CommandQueue queue,
      Command command,
      List<Operation> predecessors,
      double submittedAt) {
    this.number = number;
    this.queue = queue;
    priority = queue.priority();
    this.command = command;
    this.predecessors = predecessors;
    this.submittedAt = submittedAt;
    readyAt = submittedAt;
  }

  /** Returns when the host submitted it, in simulated nanoseconds. */
  public double submittedAt() {
    return submittedAt;
  }

  public Command command() {
    return command;
  }

  /** Tells whether it follows only its predecessors and not its queue, as a graph's node does. */
  public boolean isBranch() {
    return place != null;
  }

  /** Returns its queue, and its place in a graph, as messages give them. */
  public String where() {
    return place == null ? queue.toString() : place + " in " + queue;
  }

  public CommandQueue queue() {
    return queue;
  }

  /** Tells whether its work has been done. In simulated time it may still be running. */
  public boolean isDone() {
    return progress == Command.Progress.DONE;
  }

  /** Returns when it started, in simulated nanoseconds. The host must have waited for it. */
  public double start() {
    return start;
  }

  /** Returns when it ended, in simulated nanoseconds. The host must have waited for it. */
  public double end() {
    return end;
  }

  /** Tells whether it has got its times. */
  public boolean hasEnded() {
    return !Double.isNaN(end);
  }

  boolean isWaiting() {
    return progress != null && !isDone();
  }

  @Override
  public String toString() {
    return command.name() + " in " + where();
  }
}
