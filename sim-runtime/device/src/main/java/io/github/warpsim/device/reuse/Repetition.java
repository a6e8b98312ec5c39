package io.github.warpsim.device.reuse;

import com.google.common.collect.Iterables;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Severity;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.sampling.Settling;
import io.github.warpsim.core.internal.sampling.ShortCut;
import io.github.warpsim.engine.LaunchKey;
import io.github.warpsim.engine.LaunchResult;
import io.github.warpsim.engine.LaunchRun;
import io.github.warpsim.engine.Passage;
import io.github.warpsim.engine.Sampler;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.BufferUses;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.memory.internal.space.Snapshot;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much of one launch has to be done. Nothing, if it repeats an execution and its time
 * is known; only its execution, if it is steered as launches whose figures have settled were; or
 * else all of it.
 */
public final class Repetition {
  /** Comparing or copying this many bytes costs less than executing a warp instruction. */
  private static final long BYTES_PER_INSTRUCTION = 128;

  /** The same for starting a launch. */
  private static final long BYTES_PER_LAUNCH = 1 << 16;

  private final Repeats repeats;
  private final DeviceMemory memory;
  private final LaunchRun run;
  private final Sampler sampler;
  private final LaunchKey key;
  private final long ranges;
  private final boolean timed;
  private final @Nullable Execution earlier;
  private final Repeats.@Nullable Course course;
  private final boolean sameInputs;
  private final boolean sameResults;
  private final boolean sameCourse;
  private final Settling<Figures> settling;
  private final @Nullable Figures figures;
  private final Map<Allocation, Snapshot> outputsBefore = new HashMap<>();
  private boolean untimed;

  /** What a launch comes to: its entry in the report, its findings and its footprint. */
  public record Outcome(LaunchReport report, List<Finding> findings, List<Touch> touches) {}

  Repetition(Repeats repeats, LaunchRun run, Sampler sampler, boolean timed, long ranges) {
    this.repeats = repeats;
    this.run = run;
    this.sampler = sampler;
    this.timed = timed;
    this.ranges = ranges;
    memory = repeats.memory;
    key = sampler.key();
    earlier = repeats.executions.get(key);
    course = repeats.courses.get(sampler.steeredKey());
    sameInputs = earlier != null && earlier.inputs().unchanged(memory);
    sameResults = earlier != null && sameInputs && earlier.outputsCanBeRedone(memory);
    sameCourse = course != null && course.steering().unchanged(memory);
    settling =
        course != null && sameCourse
            ? course.settling()
            : earlier != null && sameResults ? earlier.settling() : new Settling<>(repeats.caches);
    figures = timed ? settling.begin(0) : null;
  }

  /**
   * Ends the launch and returns its outcome, if it need not be executed; or else prepares for that.
   */
  public Optional<Outcome> skip() {
    if (earlier != null
        && sameResults
        && (figures != null || !timed)
        && earlier.ranges() >= ranges
        && (earlier.checked() > 0 || !run.wouldBeChecked())) {
      earlier.redo(memory);
      run.skip(figures == null ? null : figures.passage, earlier.report().warpInstructions());
      settling.end();
      return Optional.of(
          figures == null
              ? new Outcome(earlier.report(), earlier.findings(), earlier.touches())
              : withFigures(figures, earlier.checked(), earlier.findings(), earlier.touches()));
    }
    if (figures != null && sameCourse) {
      untimed = true;
      run.leaveUntimed(figures.passage);
      if (figures.ranges >= ranges) {
        run.recordUpTo(0);
      }
    }
    if (earlier != null && sameInputs) {
      copyOutputs(earlier);
    }
    return Optional.empty();
  }

  /**
   * Returns the outcome of a launch that has ended, if it was executed untimed and has known
   * figures.
   */
  public Optional<Outcome> known(LaunchResult result, List<Touch> touches) {
    return figures != null && untimed && result.completed()
        ? Optional.of(
            withFigures(
                figures,
                result.checkedInstructions(),
                result.findings(),
                figures.ranges >= ranges ? figures.touches : touches))
        : Optional.empty();
  }

  /**
   * Keeps what later launches can use of one that has run to its end without waiting for anything.
   */
  public void remember(Outcome outcome) {
    LaunchReport report = outcome.report();
    if (!report.completed()
        || Iterables.any(outcome.findings(), finding -> finding.severity() == Severity.ERROR)) {
      repeats.executions.remove(key);
      return;
    }
    Passage passage = sampler.passage();
    if (passage != null && !untimed) {
      Figures measured =
          new Figures(
              report,
              outcome.findings().stream().filter(Repetition::isAdvice).toList(),
              passage,
              outcome.touches(),
              ranges);
      boolean certain = settling.followsFlush() && measured.areCostly();
      settling.measured(measured, (before, times) -> certain || measured.agreeWith(before, times));
    }
    settling.end();
    if (earlier != null
        && sameInputs
        && (sameCourse || passage == null)
        && earlier.learnsNothing()) {
      repeats.executions.put(key, earlier.missedAgain());
      return;
    }
    List<BufferUses.Use> uses = memory.uses().all();
    if (passage != null && !sameCourse && sampler.allowed().contains(ShortCut.REUSE_FIGURES)) {
      rememberCourse(uses, report);
    }
    if (sampler.allowed().contains(ShortCut.REUSE_RESULTS) && canWatch(uses, report)) {
      rememberExecution(uses, outcome);
    }
  }

  private void rememberCourse(List<BufferUses.Use> uses, LaunchReport report) {
    List<BufferUses.Use> steering =
        uses.stream()
            .filter(use -> use.readers.stream().anyMatch(sampler.steering()::steers))
            .toList();
    if (steering.stream().noneMatch(use -> use.written) && canWatch(steering, report)) {
      repeats.courses.put(
          sampler.steeredKey(),
          new Repeats.Course(
              Stamp.inputs(buffers(steering), course == null ? null : course.steering()),
              settling));
    }
  }

  private void rememberExecution(List<BufferUses.Use> uses, Outcome outcome) {
    List<BufferUses.Use> inputs = new ArrayList<>();
    List<Output> outputs = new ArrayList<>();
    for (BufferUses.Use use : uses) {
      if (use.written) {
        outputs.add(new Output(use.buffer, !use.readers.isEmpty(), outputsBefore.get(use.buffer)));
      } else {
        inputs.add(use);
      }
    }
    LaunchReport report = outcome.report();
    // What the checks have seen of an execution holds for every repeat of it.
    if (earlier != null
        && sameResults
        && earlier.checked() > report.checkedInstructions().orElse(0L)) {
      report = repeats.journal.share(repeated(report, earlier.checked()));
    }
    repeats.executions.put(
        key,
        new Execution(
            Stamp.inputs(buffers(inputs), earlier == null ? null : earlier.inputs()),
            outputs,
            outcome.touches(),
            ranges,
            outcome.findings().stream().filter(finding -> !timed || !isAdvice(finding)).toList(),
            report,
            settling,
            earlier != null && sameInputs && !sameResults ? earlier.misses() + 1 : 0,
            2 * bytes(outputsBefore.keySet())));
  }

  /**
   * Copies the outputs that are not intact, to learn whether they are reset between repeats. After
   * it has failed, that is tried ever more seldom.
   */
  private void copyOutputs(Execution execution) {
    if (!sameResults && Integer.bitCount(execution.misses()) > 1) {
      return;
    }
    List<Allocation> changing =
        execution.outputs().stream()
            .filter(output -> output.hasCopies() || !output.isIntact(memory))
            .map(output -> output.buffer(memory))
            .filter(Objects::nonNull)
            .toList();
    long bytes = bytes(changing);
    if (bytes > 0
        && bytes <= Math.min(worthHandling(execution.report()), Repeats.MOST_COPIED_BYTES / 2)) {
      repeats.makeRoom(2 * bytes);
      changing.forEach(buffer -> outputsBefore.put(buffer, new Snapshot(buffer)));
    }
  }

  /**
   * Tells whether it pays to watch some buffers, of which the shared ones have to be compared each
   * time.
   */
  private static boolean canWatch(List<BufferUses.Use> uses, LaunchReport report) {
    long shared = 0;
    for (BufferUses.Use use : uses) {
      shared += use.buffer.isShared() ? use.buffer.bytes() : 0;
    }
    return shared <= Math.min(worthHandling(report), Repeats.MOST_COPIED_BYTES);
  }

  private Outcome withFigures(Figures known, long checked, List<Finding> own, List<Touch> touches) {
    List<Finding> findings = new ArrayList<>(own);
    for (Finding advice : known.advice) {
      if (own.stream().noneMatch(finding -> finding.kind().equals(advice.kind()))) {
        findings.add(advice);
      }
    }
    return new Outcome(known.report(checked, repeats.journal::share), findings, touches);
  }

  /** Returns the report of a launch that has another's figures. */
  static LaunchReport repeated(LaunchReport first, long checked) {
    return new LaunchReport(
        first.kernel(),
        first.entry(),
        first.grid(),
        first.block(),
        first.registers(),
        first.occupancy(),
        first.completed(),
        first.warpInstructions(),
        first.threadInstructions(),
        Optional.of(checked),
        first.timedShare().map(share -> 0.0),
        first.bottleneck(),
        first.utilisation(),
        first.stalls(),
        first.metrics(),
        first.lines());
  }

  private static long worthHandling(LaunchReport report) {
    return BYTES_PER_LAUNCH + BYTES_PER_INSTRUCTION * report.warpInstructions();
  }

  private static List<Allocation> buffers(List<BufferUses.Use> uses) {
    return uses.stream().map(use -> use.buffer).toList();
  }

  private static long bytes(Collection<Allocation> buffers) {
    return buffers.stream().mapToLong(Allocation::bytes).sum();
  }

  private static boolean isAdvice(Finding finding) {
    return finding.severity() == Severity.ADVICE;
  }
}
