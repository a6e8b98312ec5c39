package io.github.warpsim.device.queue;

import io.github.warpsim.device.setup.ChipSpec;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A device's queues as the host sees them: it submits commands, and waits for them or asks after
 * them. The host has a simulated clock, which moves only when it waits or is told to.
 */
@Singleton
public final class Queues {
  /** The least time that asking after unfinished work takes. */
  private static final double POLL_NANOS = 1000;

  /**
   * Each further question in a row takes this share of the time spent asking, so few are needed.
   */
  private static final double POLL_GROWTH = 1.0 / 16;

  /** How many commands the host can be ahead of the device, in simulated time. */
  static final int MOST_AHEAD = 4096;

  private final Health health;
  private final Backlog backlog;
  private final Timeline timeline;
  private final List<Listener> listeners;
  private final CommandQueue legacy = new CommandQueue(0, true, 0);

  /** The queues with work that the host has not waited for as a whole. */
  private final Set<CommandQueue> used = new LinkedHashSet<>();

  /** The blocking queues that have had work since the legacy queue last did. */
  private final Set<CommandQueue> aheadOfLegacy = new LinkedHashSet<>();

  /** The streams' commands from the oldest that has not ended. */
  private final Deque<Operation> ahead = new ArrayDeque<>();

  private Host host = Host.ALONE;
  private int queues;
  private long operations;
  private double hostNanos;
  private double pollingNanos;

  /** What the host can do while one of its threads waits for work that is stuck. */
  public interface Host {
    /** A host of one thread whose code takes no time. */
    Host ALONE = () -> false;

    /** Lets the host act for a moment, and returns false if nothing of it can. */
    boolean mayStillAct();

    /** Lets the host's other threads act while work that may be waiting for them keeps polling. */
    default void yieldTurn() {}

    /**
     * Returns, once, how long the host has paused since it last submitted work. That time passes
     * for unfinished work that it asks after.
     */
    default double takePauseNanos() {
      return 0;
    }

    /** Returns what work takes that was not timed, so that a program's own figures stay finite. */
    default double untimedNanos() {
      return 0;
    }
  }

  /** Hears of the order of work. */
  public interface Listener {
    /** An operation has been submitted, and follows some others. Its work comes later. */
    default void submitted(Operation operation, List<Operation> predecessors) {}

    /** A queue has been made. */
    default void created(CommandQueue queue) {}

    /** An operation that was held back follows some more. */
    default void alsoFollows(Operation operation, List<Operation> predecessors) {}

    /** An operation has started, and now waits for the first time. */
    default void waits(Operation operation) {}

    /** An operation's work has been done, or dropped, which touches nothing. */
    default void done(Operation operation, Footprint footprint) {}

    /** The host has learnt that an operation has ended. */
    default void awaited(Operation operation) {}

    /** An operation has got its times. */
    default void ended(Operation operation) {}
  }

  @Inject
  Queues(ChipSpec chip, Health health, Set<Listener> listeners) {
    this(Sharing.of(chip.parameters()), health, listeners);
  }

  Queues(Sharing sharing, Health health, Set<Listener> listeners) {
    this.health = health;
    this.listeners = List.copyOf(listeners);
    timeline =
        new Timeline(
            sharing, operation -> this.listeners.forEach(listener -> listener.ended(operation)));
    backlog = new Backlog(health, sharing.concurrentKernels(), this::waits, this::done);
  }

  public void setHost(Host value) {
    host = value;
  }

  /** Returns the legacy default stream, which waits for every blocking queue as they do for it. */
  public CommandQueue legacy() {
    return legacy;
  }

  public CommandQueue create(boolean blocking, int priority) {
    CommandQueue queue = new CommandQueue(++queues, blocking, priority);
    listeners.forEach(listener -> listener.created(queue));
    return queue;
  }

  /** Puts a command at the end of a queue. */
  public Operation submit(CommandQueue queue, Command command) {
    return submit(queue, command, List.of());
  }

  /** Puts a command at the end of a queue, to start after some other operations too. */
  public Operation submit(CommandQueue queue, Command command, List<Operation> others) {
    awaitRoom();
    List<Operation> predecessors = tail(queue);
    predecessors.addAll(others);
    if (queue.equals(legacy)) {
      aheadOfLegacy.clear();
    } else if (queue.blocking()) {
      aheadOfLegacy.add(queue);
    }
    used.add(queue);
    Operation operation = new Operation(++operations, queue, command, predecessors, hostNanos);
    queue.last = operation;
    ahead.add(operation);
    return start(operation);
  }

  /**
   * Submits a command that follows only the given operations, as a graph's node does. A later
   * command of the queue must follow it, for the host to be able to wait for it.
   *
   * @param place what messages call the node
   */
  public Operation submitBranch(
      CommandQueue queue, Command command, List<Operation> predecessors, String place) {
    return start(branch(queue, command, predecessors, place));
  }

  /**
   * Submits such a command that also waits for {@link #release}, since not all that it follows is
   * known.
   */
  public Operation submitHeld(
      CommandQueue queue, Command command, List<Operation> predecessors, String place) {
    Operation operation = branch(queue, command, new ArrayList<>(predecessors), place);
    operation.undonePredecessors++;
    return start(operation);
  }

  /** Lets an operation that was held start after some more. */
  public void release(Operation held, List<Operation> predecessors) {
    held.predecessors.addAll(predecessors);
    listeners.forEach(listener -> listener.alsoFollows(held, predecessors));
    held.undonePredecessors--;
    backlog.add(held, predecessors);
  }

  /** Has more work submitted once an operation is done, in a later turn of the work that waits. */
  public void whenDone(Operation operation, Runnable submit) {
    backlog.whenDone(operation, submit);
  }

  /** Marks the end of a queue's work so far, as an event does, after some other operations too. */
  public Operation mark(CommandQueue queue, List<Operation> others) {
    return submit(queue, new Marker(0), others);
  }

  /** Has an operation's work done, without the host's waiting for it in simulated time. */
  public void complete(Operation operation) {
    while (!operation.isDone()) {
      boolean moving = backlog.run();
      if (operation.isDone()) {
        return;
      }
      if (moving) {
        host.yieldTurn();
      } else if (!host.mayStillAct() && !backlog.run() && !operation.isDone()) {
        backlog.abandon("the host waits for " + operation.queue);
      }
    }
  }

  /** Waits for an operation, and throws the device's fault if it has one. */
  public void await(Operation operation) {
    await(List.of(operation));
  }

  /** Waits for a queue's work so far, as {@link #await(Operation)} does. */
  public void await(CommandQueue queue) {
    await(tail(queue));
  }

  /** Waits for all work so far, as {@link #await(Operation)} does. */
  public void awaitAll() {
    await(lastOf(used));
    used.removeIf(queue -> Objects.requireNonNull(queue.last).hasEnded());
  }

  /**
   * Tells whether an operation has ended by the host's clock. If so, the host has waited for it.
   */
  public boolean poll(Operation operation) {
    return poll(List.of(operation));
  }

  /** Tells whether a queue's work so far has ended, as {@link #poll(Operation)} does. */
  public boolean poll(CommandQueue queue) {
    return poll(tail(queue));
  }

  /** Gives work that waits a turn, as the host may have acted. */
  public void resume() {
    backlog.run();
  }

  /** Tells whether any work waits to be done. */
  public boolean hasBacklog() {
    return !backlog.isEmpty();
  }

  /** Moves the host's clock on. */
  public void hostSpends(double nanos) {
    hostNanos += nanos;
    timeline.advanceTo(hostNanos);
  }

  /**
   * Finishes all work and gives it its times, as a report needs. It throws no fault, and orders
   * nothing.
   */
  public void drain() {
    for (Operation operation : lastOf(used)) {
      complete(operation);
      timeline.advanceThrough(operation);
      hostNanos = Math.max(hostNanos, operation.end);
    }
  }

  /**
   * As with a driver's queue of commands, a host that is too far ahead is held back. That orders
   * nothing. Work that is still waiting does not hold it, since it may be waiting for the host.
   */
  private void awaitRoom() {
    while (!ahead.isEmpty() && (ahead.element().hasEnded() || ahead.size() >= MOST_AHEAD)) {
      Operation oldest = ahead.remove();
      if (oldest.isDone() && !oldest.hasEnded()) {
        hostNanos = Math.max(hostNanos, timeline.advanceThrough(oldest, Double.POSITIVE_INFINITY));
      }
    }
  }

  private void await(List<Operation> awaited) {
    // Work that waits gets a turn even if what the host waits for is done.
    backlog.run();
    for (Operation operation : awaited) {
      complete(operation);
      timeline.advanceThrough(operation);
      hostNanos = Math.max(hostNanos, operation.end);
      listeners.forEach(listener -> listener.awaited(operation));
    }
    pollingNanos = 0;
    health.reveal();
  }

  private boolean poll(List<Operation> awaited) {
    backlog.run();
    timeline.advanceTo(hostNanos);
    double pauseEnd = hostNanos + host.takePauseNanos();
    for (Operation operation : awaited) {
      if (operation.isDone() && !operation.hasEnded()) {
        hostNanos = timeline.advanceThrough(operation, pauseEnd);
      }
    }
    if (awaited.stream().allMatch(Operation::hasEnded)) {
      await(awaited);
      return true;
    }
    double step = Math.max(POLL_NANOS, POLL_GROWTH * pollingNanos);
    // Work that is still waiting gives the clock nothing to catch up with.
    pollingNanos += awaited.stream().allMatch(Operation::isDone) ? step : 0;
    hostSpends(step);
    return false;
  }

  private Operation branch(
      CommandQueue queue, Command command, List<Operation> predecessors, String place) {
    Operation operation = new Operation(++operations, queue, command, predecessors, hostNanos);
    operation.place = place;
    return operation;
  }

  private Operation start(Operation operation) {
    listeners.forEach(listener -> listener.submitted(operation, operation.predecessors));
    backlog.add(operation, operation.predecessors);
    return operation;
  }

  /** Returns what a queue's next command would follow. */
  private List<Operation> tail(CommandQueue queue) {
    List<Operation> tail =
        lastOf(queue.equals(legacy) ? aheadOfLegacy : queue.blocking() ? Set.of(legacy) : Set.of());
    if (queue.last != null) {
      tail.add(queue.last);
    }
    return tail;
  }

  private static List<Operation> lastOf(Set<CommandQueue> queues) {
    List<Operation> last = new ArrayList<>();
    for (CommandQueue queue : queues) {
      if (queue.last != null) {
        last.add(queue.last);
      }
    }
    return last;
  }

  private void waits(Operation operation) {
    listeners.forEach(listener -> listener.waits(operation));
  }

  private void done(Operation operation, boolean ran, boolean waited) {
    Footprint footprint = ran ? operation.command().takeFootprint() : Footprint.NONE;
    listeners.forEach(listener -> listener.done(operation, footprint));
    Cost cost = ran ? operation.command().cost() : Cost.NONE;
    boolean untimed =
        cost.resource() != Cost.Resource.NONE && cost.leadNanos() + cost.workNanos() == 0;
    timeline.add(operation, untimed ? Cost.of(cost.resource(), host.untimedNanos()) : cost, waited);
  }
}
