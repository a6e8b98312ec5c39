package io.github.warpsim.device.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Simulated time for the whole device. An operation comes here once its work has been done and its
 * {@link Cost} is known, starts when its predecessors have ended, and advances at the rate that
 * {@link Sharing} gives it beside the others. Time never runs past the host's clock unless the host
 * waits, so an operation that is submitted later can still overlap with those before it.
 */
final class Timeline {
  /** Less work than this is the rounding of a rate. */
  private static final double NEGLIGIBLE_NANOS = 1e-6;

  private final Sharing sharing;
  private final Consumer<Operation> onEnd;
  private final List<Job> active = new ArrayList<>();
  private double now;

  /** An operation that has not ended yet. */
  static final class Job {
    final Operation operation;
    final Cost cost;
    final double waves;

    /** The nanoseconds that it would still need alone. */
    double left;

    /** The share of its speed alone at which it advances. */
    double rate;

    private final boolean waited;
    private int blockers;

    Job(Operation operation, Cost cost, double waves, boolean waited) {
      this.operation = operation;
      this.cost = cost;
      this.waves = waves;
      this.waited = waited;
      left = cost.workNanos();
    }

    boolean hasStarted() {
      return !Double.isNaN(operation.start);
    }

    double workFrom() {
      return operation.readyAt + cost.leadNanos();
    }

    double waveNanos() {
      return cost.workNanos() / Math.max(1, Math.ceil(waves));
    }

    /** Returns the work that will be left when its present wave of blocks has ended. */
    double leftAfterWave() {
      return left == 0
          ? 0
          : waveNanos() * Math.max(0, Math.ceil((left - NEGLIGIBLE_NANOS) / waveNanos()) - 1);
    }

    /** Tells whether it has blocks running, or a copy under way, which nothing can displace. */
    boolean isInWave() {
      return hasStarted() && left - leftAfterWave() < waveNanos() - NEGLIGIBLE_NANOS;
    }

    /** Returns the share of the chip's places for blocks that it can use now. */
    double wantedPlaces() {
      return leftAfterWave() > 0 ? 1 : waves - Math.max(0, Math.ceil(waves) - 1);
    }
  }

  Timeline(Sharing sharing, Consumer<Operation> onEnd) {
    this.sharing = sharing;
    this.onEnd = onEnd;
  }

  /**
   * Takes an operation whose work has been done, as has that of all that it follows.
   *
   * @param waited whether it had to wait for other work or the host after it had started
   */
  void add(Operation operation, Cost alone, boolean waited) {
    Cost cost = operation.command().startsEarly() ? early(operation, alone) : alone;
    operation.epilogueNanos = Math.min(cost.handover().epilogueNanos(), cost.workNanos());
    Job job = new Job(operation, cost, operation.command().waves(), waited);
    for (Operation before : operation.predecessors) {
      if (before.hasEnded()) {
        operation.readyAt = Math.max(operation.readyAt, before.end);
      } else {
        follow(job, before);
      }
    }
    for (Operation other : operation.doneMeanwhile.values()) {
      if (!other.hasEnded()) {
        follow(job, other);
      }
    }
    operation.doneMeanwhile.clear();
    if (job.blockers == 0) {
      activate(job);
    }
  }

  /** Advances to a time. */
  void advanceTo(double time) {
    while (!active.isEmpty() && step(time)) {
      // Each step ends an operation or changes the rates.
    }
    now = Math.max(now, time);
  }

  /** Advances to the end of an operation that has been added. */
  void advanceThrough(Operation operation) {
    advanceThrough(operation, Double.POSITIVE_INFINITY);
  }

  /** Does the same, but not past a limit, and returns the time that it has reached. */
  double advanceThrough(Operation operation, double limit) {
    while (!operation.hasEnded() && step(limit)) {
      // Each step ends an operation or changes the rates.
    }
    return now;
  }

  /** Returns the cost of a dependent launch. An idle stream has nothing for it to overlap with. */
  private Cost early(Operation operation, Cost alone) {
    return operation.predecessors.stream()
        .filter(before -> before.command().waves() > 0 && !before.hasEnded())
        .findFirst()
        .map(before -> alone.overlapping(sharing.dependentNanos(), before.epilogueNanos))
        .orElse(alone);
  }

  private static void follow(Job job, Operation before) {
    before.followers.add(job);
    job.blockers++;
  }

  /** One that waited has been running all along, and has only the work after its wait left. */
  private void activate(Job job) {
    Operation operation = job.operation;
    for (Operation before : operation.predecessors) {
      operation.readyAt = Math.max(operation.readyAt, before.end);
    }
    operation.predecessors = List.of();
    if (job.waited && job.workFrom() < now) {
      operation.start = operation.readyAt;
      job.left =
          Math.max(
              job.left - (now - job.workFrom()), Math.min(job.left, job.cost.afterWaitNanos()));
    }
    active.add(job);
  }

  /** Advances to the next change of rates, and returns false if that lies past the limit. */
  private boolean step(double limit) {
    sharing.setRates(active, now);
    double next = Double.POSITIVE_INFINITY;
    for (Job job : active) {
      next = Math.min(next, nextChange(job));
    }
    double until = Math.max(now, Math.min(next, limit));
    List<Job> ended = new ArrayList<>();
    for (Job job : active) {
      if (job.rate > 0 && (until > now || job.left == 0)) {
        job.operation.start = job.hasStarted() ? job.operation.start : now - job.cost.leadNanos();
        boolean ends = now + job.left / job.rate <= until + NEGLIGIBLE_NANOS;
        job.left -= job.rate * (until - now);
        if (ends) {
          ended.add(job);
        }
      }
    }
    now = until;
    ended.forEach(this::end);
    return next <= limit;
  }

  private double nextChange(Job job) {
    if (job.rate == 0) {
      return job.workFrom() > now ? job.workFrom() : Double.POSITIVE_INFINITY;
    }
    double work = active.size() > 1 ? job.left - job.leftAfterWave() : job.left;
    return Math.max(job.left == 0 ? now : Math.nextUp(now), now + work / job.rate);
  }

  private void end(Job job) {
    Operation operation = job.operation;
    active.remove(job);
    operation.end = now;
    onEnd.accept(operation);
    for (Job follower : operation.followers) {
      if (--follower.blockers == 0) {
        activate(follower);
      }
    }
    operation.followers.clear();
  }
}
