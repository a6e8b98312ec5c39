package io.github.warpsim.device.launch;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Severity;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.device.module.CppName;
import io.github.warpsim.device.module.DeviceKernel;
import io.github.warpsim.device.module.SourceNames;
import io.github.warpsim.device.order.CallSite;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.runtime.report.Cause;
import io.github.warpsim.runtime.report.ReportedFinding;
import io.github.warpsim.runtime.report.ReportedFinding.Place;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the findings of one launch into the report's, with their calls and buffers.
 *
 * @param site where the host made the launch
 */
record FindingContext(Launcher launcher, DeviceKernel kernel, ByteBuffer arguments, CallSite site) {
  ReportedFinding reported(Finding finding) {
    SourceNames names = kernel.module().sourceNames();
    boolean advice = finding.severity() == Severity.ADVICE;
    Place place = place(finding.source(), !advice);
    SourceLine related = isOwnLine(finding) ? finding.source() : finding.related();
    return new ReportedFinding(
        finding.kind(),
        finding.severity(),
        Optional.of(kernel.name()),
        Optional.of(launcher.journal.launchCount()),
        Optional.of(place.file()),
        Optional.of(place.line()),
        names.readable(finding.message()),
        names.readable(finding.fix()),
        Optional.ofNullable(related).map(line -> place(line, isOwnLine(finding))),
        finding.count(),
        finding.savedNanos(),
        Optional.of(true).filter(unused -> finding.savingTimed()),
        advice
            ? Optional.empty()
            : Optional.of(cause(finding)).filter(cause -> !cause.sentences().isEmpty()));
  }

  /** Tells whether the other side is the same line, inlined in the same way. */
  private static boolean isOwnLine(Finding finding) {
    SourceLine related = finding.related();
    if (related == null || !related.equals(finding.source())) {
      return false;
    }
    List<SourceLine.Frame> own = finding.source().stack();
    List<SourceLine.Frame> other = related.stack();
    return other.size() <= own.size()
        && IntStream.range(0, other.size())
            .allMatch(
                i ->
                    own.get(i).line() == other.get(i).line()
                        && own.get(i).file().equals(other.get(i).file()));
  }

  /** A line of a library gives way to the user's nearest call, which may be the host's. */
  private Place place(SourceLine line, boolean orHost) {
    SourceNames names = kernel.module().sourceNames();
    Place own = new Place(names.shorten(line.file()), line.line());
    if (!isLibrary(own)) {
      return own;
    }
    Stream<Place> callers =
        line.stack().stream()
            .dropWhile(frame -> frame.line() != line.line() || !frame.file().equals(line.file()))
            .map(frame -> new Place(names.shorten(frame.file()), frame.line()));
    return Stream.concat(callers, orHost ? site.stack().stream() : Stream.empty())
        .filter(caller -> !isLibrary(caller))
        .findFirst()
        .orElse(own);
  }

  private boolean isLibrary(Place place) {
    return kernel
        .module()
        .sourceNames()
        .isIn(launcher.settings.debugging().libraries(), place.file());
  }

  private Cause cause(Finding finding) {
    return new Cause(
        calls(finding.source()),
        isOwnLine(finding) ? List.of() : calls(finding.related()),
        site.stack().stream()
            .map(at -> new Cause.Frame(Optional.empty(), at.file(), at.line()))
            .toList(),
        buffers(finding.message()));
  }

  private List<Cause.Frame> calls(@Nullable SourceLine line) {
    List<SourceLine.Frame> stack = line == null ? List.of() : withoutInternals(line);
    return stack.size() < 2
        ? List.of()
        : stack.stream()
            .map(
                frame ->
                    new Cause.Frame(
                        Optional.of(CppName.of(frame.function()).toString())
                            .filter(name -> !name.isEmpty()),
                        kernel.module().sourceNames().shorten(frame.file()),
                        frame.line()))
            .toList();
  }

  /** Of the toolkit's functions, only the one that was called is of interest. */
  private List<SourceLine.Frame> withoutInternals(SourceLine line) {
    List<SourceLine.Frame> stack = line.stack();
    long toolkits =
        stack.stream()
            .takeWhile(
                frame ->
                    !frame.file().equals(line.file())
                        && !isLibrary(new Place(frame.file(), frame.line())))
            .count();
    return stack.subList((int) Math.max(0, toolkits - 1), stack.size());
  }

  /** Messages name a buffer in quotes. */
  private List<Cause.Buffer> buffers(String message) {
    return launcher.memory.allocations().stream()
        .map(Allocation::region)
        .filter(region -> message.contains('"' + region.name() + '"'))
        .map(this::describe)
        .filter(buffer -> buffer.parameter().isPresent() || buffer.allocatedAt().isPresent())
        .toList();
  }

  private Cause.Buffer describe(Region region) {
    List<Long> pointers = kernel.pointers(arguments);
    Optional<Integer> parameter =
        IntStream.range(0, pointers.size())
            .boxed()
            .filter(index -> region.contains(pointers.get(index)))
            .findFirst();
    return new Cause.Buffer(
        CppName.demangleIn(region.name()),
        parameter,
        parameter.flatMap(kernel::parameterName),
        launcher.allocationSites.of(region.start()).place());
  }
}
