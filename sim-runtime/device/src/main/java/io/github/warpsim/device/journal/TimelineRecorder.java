package io.github.warpsim.device.journal;

import io.github.warpsim.device.queue.Footprint;
import io.github.warpsim.device.queue.Operation;
import io.github.warpsim.device.queue.Queues;
import io.github.warpsim.runtime.report.Activity;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Keeps when each timed launch, copy and memset ran, and in which stream. */
@Singleton
public final class TimelineRecorder implements Queues.Listener {
  private final Journal journal;
  private final Map<Operation, List<Journal.Entry>> running = new HashMap<>();

  /** When each operation that has not ended was submitted, the earliest first. */
  private final Map<Operation, Double> submissions = new LinkedHashMap<>();

  /** The activities before which another may yet turn out to have started. */
  private final NavigableMap<Double, List<Activity>> recent = new TreeMap<>();

  private final PackedList<Activity> earlier = new PackedList<>(Packing.ACTIVITIES);

  @Inject
  TimelineRecorder(Journal journal) {
    this.journal = journal;
  }

  @Override
  public void submitted(Operation operation, List<Operation> predecessors) {
    submissions.put(operation, operation.submittedAt());
  }

  @Override
  public void done(Operation operation, Footprint footprint) {
    running.put(operation, journal.takeTimedEntries());
  }

  @Override
  public void ended(Operation operation) {
    double nanos = operation.end() - operation.start();
    for (Journal.Entry entry :
        Objects.requireNonNullElse(running.remove(operation), List.<Journal.Entry>of())) {
      double start = rounded(operation.start() + entry.from() * nanos);
      recent
          .computeIfAbsent(start, first -> new ArrayList<>(1))
          .add(
              new Activity(
                  entry.kind(),
                  entry.index(),
                  entry.buffer(),
                  0,
                  operation.queue().id(),
                  start,
                  rounded((entry.to() - entry.from()) * nanos)));
    }
    // Nothing starts before it is submitted, but for rounding.
    double settled = submissions.values().iterator().next() - 1;
    submissions.remove(operation);
    while (!recent.isEmpty() && recent.firstKey() < settled) {
      earlier.addAll(recent.pollFirstEntry().getValue());
    }
  }

  /** Returns the activities that have ended, in order of their start. */
  public List<Activity> activities() {
    return earlier.snapshot(recent.values().stream().flatMap(List::stream).toList());
  }

  /** Keeps three decimals, as a launch's own time does. */
  private static double rounded(double nanos) {
    return Math.rint(nanos * 1000) / 1000;
  }
}
