package io.github.warpsim.device.order;

import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.Severity;
import io.github.warpsim.core.Vocabulary;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.footprint.Touch.Kind;
import io.github.warpsim.files.text.Names;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.runtime.report.ReportedFinding;
import io.github.warpsim.runtime.report.ReportedFinding.Place;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts missing waits into words. Repeats between the same two places are one finding. */
final class OrderFindings {
  private static final String MISSING_WAIT = "missing-wait";
  private static final String USE_AFTER_FREE = "use-after-free";

  private final DeviceMemory memory;
  private final AllocationSites sites;
  private Vocabulary words;
  private final Consumer<ReportedFinding> journal;
  private final Map<List<Object>, ReportedFinding> known = new HashMap<>();

  /** Takes two marks that meet, the later one first, and an address at which they do. */
  interface Sink {
    void found(Mark later, Mark earlier, long address);
  }

  OrderFindings(
      DeviceMemory memory,
      AllocationSites sites,
      Vocabulary words,
      Consumer<ReportedFinding> journal) {
    this.memory = memory;
    this.sites = sites;
    this.words = words;
    this.journal = journal;
  }

  Vocabulary vocabulary() {
    return words;
  }

  void setVocabulary(Vocabulary value) {
    words = value;
  }

  void unordered(Mark later, Mark earlier, long address) {
    report(List.of(key(later), key(earlier)), () -> describe(later, earlier, address));
  }

  /**
   * A dependent launch starts only when every block of the kernel before it has triggered it or
   * ended. So what was done before that has at worst not become visible yet, which CUB itself
   * relies on.
   */
  void beforeGridWait(Mark later, Mark earlier, long address) {
    boolean overlaps = earlier.has(Touch.AFTER_TRIGGER);
    report(
        List.of(key(later), key(earlier)),
        () ->
            located(
                ReportedFinding.ofHost(
                    MISSING_WAIT,
                    overlaps ? Severity.ERROR : Severity.WARNING,
                    "%s %s %s before it waits for %s, which %s it%s; %s"
                        .formatted(
                            name(later),
                            verb(later),
                            bytes(address),
                            name(earlier),
                            verb(earlier),
                            line(earlier),
                            overlaps
                                ? "a dependent launch starts while the kernel before it still runs"
                                : "that was before it let this launch start, but only the wait promises that it is visible"),
                    "call cudaGridDependencySynchronize() (griddepcontrol.wait) before this access"),
                place(later),
                earlier,
                later.node()));
  }

  void hostAccess(boolean writes, CallSite site, Mark mark, long address, Severity zeroCopy) {
    boolean kernel = mark.node().kernel != null;
    report(
        List.of(writes, site.place(), key(mark)),
        () ->
            located(
                ReportedFinding.ofHost(
                    kernel ? "unsynchronized-zero-copy" : MISSING_WAIT,
                    kernel ? zeroCopy : Severity.ERROR,
                    "the host %s %s while %s, which %s it%s, may still be running"
                        .formatted(
                            writes ? "writes" : "reads",
                            bytes(address),
                            name(mark),
                            verb(mark),
                            line(mark)),
                    "call %s on %s, or %s, before the access"
                        .formatted(
                            words.of(FixTerm.HOST_WAIT),
                            mark.node().queue,
                            words.of(FixTerm.DEVICE_WAIT))),
                site.place(),
                mark,
                null));
  }

  void callAfterFree(String call, CallSite site, Mark free) {
    report(
        List.of(call, site.place(), key(free)),
        () ->
            located(
                ReportedFinding.ofHost(
                    USE_AFTER_FREE,
                    Severity.ERROR,
                    call + " uses a buffer after " + name(free),
                    "free the buffer after its last use, in a stream that waits for that use"),
                site.place(),
                free,
                null));
  }

  private void report(List<Object> key, Supplier<ReportedFinding> first) {
    journal.accept(known.computeIfAbsent(key, unused -> first.get()));
  }

  private ReportedFinding describe(Mark later, Mark earlier, long address) {
    if (later.kind() == Kind.FREE || earlier.kind() == Kind.FREE) {
      Mark free = earlier.kind() == Kind.FREE ? earlier : later;
      Mark use = earlier.kind() == Kind.FREE ? later : earlier;
      boolean follows = use.node().before.includes(free.node());
      return between(
          USE_AFTER_FREE,
          later,
          earlier,
          (follows
                  ? "%s comes before %s, which %s the buffer%s"
                  : "%s does not wait for %s, which %s the buffer%s")
              .formatted(name(free), name(use), verb(use), line(use)),
          follows ? "free the buffer after its last use" : wait(free, use));
    }
    String message =
        earlier.kind() == Kind.ALLOCATE
            ? "%s %s %s, but does not wait for %s"
                .formatted(name(later), verb(later), bytes(address), name(earlier))
            : "%s %s %s, and %s %s it%s; nothing orders the two"
                .formatted(
                    name(later),
                    verb(later),
                    bytes(address),
                    name(earlier),
                    verb(earlier),
                    line(earlier));
    return between(MISSING_WAIT, later, earlier, message, wait(later, earlier));
  }

  /** Returns how to make one operation wait for another. */
  private String wait(Mark waiter, Mark awaited) {
    if (waiter.node().queue.equals(awaited.node().queue)) {
      return "add an edge between the two nodes of the graph: cudaGraphAddDependencies, or cudaEventRecord and cudaStreamWaitEvent while capturing";
    }
    return "call %s in %s after %s, and then %s on that event in %s before %s; or have the host call %s between the two"
        .formatted(
            words.of(FixTerm.EVENT_RECORD),
            awaited.node().queue,
            awaited.node().name,
            words.of(FixTerm.STREAM_WAIT),
            waiter.node().queue,
            waiter.node().name,
            words.of(FixTerm.HOST_WAIT));
  }

  private static ReportedFinding between(
      String kind, Mark later, Mark earlier, String message, String fix) {
    return located(
        ReportedFinding.ofHost(kind, Severity.ERROR, message, fix),
        place(later),
        earlier,
        later.node());
  }

  /**
   * Returns a finding at a place or else at the related one, in the launch of an operation if that
   * is one.
   */
  private static ReportedFinding located(
      ReportedFinding bare, Optional<Place> place, Mark related, @Nullable Node in) {
    Optional<Node> launch = Optional.ofNullable(in).filter(node -> node.kernel != null);
    return new ReportedFinding(
        bare.kind(),
        bare.severity(),
        launch.map(node -> node.kernel),
        launch.map(node -> node.launch),
        place.or(() -> place(related)).map(Place::file),
        place.or(() -> place(related)).map(Place::line),
        bare.message(),
        bare.fix(),
        place.flatMap(own -> place(related)),
        1,
        0,
        Optional.empty(),
        Optional.empty());
  }

  /** Buffers and offsets change from one round of a loop to the next, and lines do not. */
  private static List<?> key(Mark mark) {
    Optional<Place> place = place(mark);
    return Arrays.asList(
        mark.kind(), mark.node().kernel, place.isPresent() ? place : mark.node().name);
  }

  private static Optional<Place> place(Mark mark) {
    SourceLine source = mark.source();
    return source == null
        ? mark.node().site.place()
        : Optional.of(new Place(source.file(), source.line()));
  }

  private static String name(Mark mark) {
    Node node = mark.node();
    return node.name
        + " in "
        + node.where
        + node.site.aside(node.kernel == null && !node.branch ? "called at" : "launched at");
  }

  private static String verb(Mark mark) {
    return mark.kind().isAtomic() ? "updates" : mark.kind().writes() ? "writes" : "reads";
  }

  private static String line(Mark mark) {
    return mark.source() == null ? "" : " at " + mark.source();
  }

  private String bytes(long address) {
    Allocation buffer = memory.find(address);
    return buffer == null
        ? "address 0x" + Long.toHexString(address)
        : "offset "
            + (address - buffer.start())
            + " of "
            + Names.quote(buffer.region().name())
            + sites.of(address).aside("allocated at");
  }
}
