package io.github.warpsim.device.order;

import io.github.warpsim.core.Vocabulary;
import io.github.warpsim.core.internal.footprint.ByteRange;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.footprint.Touch.Kind;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.device.journal.Journal;
import io.github.warpsim.device.queue.Command;
import io.github.warpsim.device.queue.CommandQueue;
import io.github.warpsim.device.queue.Footprint;
import io.github.warpsim.device.queue.Operation;
import io.github.warpsim.device.queue.Queues;
import io.github.warpsim.device.setup.Checking;
import io.github.warpsim.device.setup.Settings;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.runtime.report.ReportedFinding;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds operations that touch the same bytes with nothing to order them. It goes by happens-before,
 * so the order in which this run did their work does not matter. docs/checking.md has the rules.
 *
 * <p>When an operation's work is done, its footprint is compared with the marks that earlier ones
 * left in the {@link Shadow}, and added to them. Marks that the host has waited for are dropped.
 */
@Singleton
public final class OrderCheck implements Queues.Listener {
  /** What each SM records of a program's launch while no second stream exists yet. */
  private static final long RANGES_BEFORE_STREAMS = 1024;

  private static final int LEAST_SWEEP = 256;

  final Shadow shadow = new Shadow();
  private final HappensBefore order = new HappensBefore();
  private final OrderFindings findings;
  private final Checking checking;
  private final AllocationSites sites;
  private final HostAccesses host;
  private final Map<Operation, Node> nodes = new WeakHashMap<>();

  /** The operations that are not done, in the order of the host's calls. */
  private final Map<Node, Command> pending = new LinkedHashMap<>();

  /** The launches that have started, and wait. */
  private final List<Node> waiting = new ArrayList<>();

  private Supplier<CallSite> caller = () -> CallSite.UNKNOWN;
  private long rangesPerSm;
  private int queues;
  private int sweepAt = LEAST_SWEEP;

  @Inject
  OrderCheck(
      DeviceMemory memory,
      AllocationSites sites,
      Architecture architecture,
      Journal journal,
      Settings settings) {
    this(memory, sites, architecture.vocabulary(), journal::found, settings.checking());
  }

  OrderCheck(
      DeviceMemory memory,
      AllocationSites sites,
      Vocabulary words,
      Consumer<ReportedFinding> journal,
      Checking checking) {
    this.checking = checking;
    this.sites = sites;
    findings = new OrderFindings(memory, sites, words, journal);
    host = new HostAccesses(shadow, order, findings, memory);
  }

  /** Returns the check of the CPU's own accesses. */
  public HostAccesses host() {
    return host;
  }

  /** Returns the words for the host's calls. */
  public Vocabulary vocabulary() {
    return findings.vocabulary();
  }

  /** Sets the words for the host's calls, if they are not the chip's. */
  public void setVocabulary(Vocabulary words) {
    findings.setVocabulary(words);
  }

  /** Takes what tells where a whole program has made its current call. */
  public void setCaller(Supplier<CallSite> value) {
    caller = value;
    rangesPerSm =
        Math.max(rangesPerSm, checking == Checking.WHOLE ? Long.MAX_VALUE : RANGES_BEFORE_STREAMS);
  }

  /**
   * Returns where the host has made its current call, such as the launch that is being prepared.
   */
  public CallSite callSite() {
    return caller.get();
  }

  /**
   * Returns how many ranges of device memory each SM of a launch should record. All are needed once
   * work can overlap. Until then a launch can only meet a stream that is created after it.
   */
  public long rangesPerSm() {
    return checking == Checking.OFF ? 0 : rangesPerSm;
  }

  /** Notes that the current call has allocated the buffer at an address. */
  public void allocated(long address) {
    sites.add(address, callSite());
  }

  /** Reports a call that is given an address whose free the host has not waited for. */
  public void checkNotFreed(long address, String call) {
    shadow.meet(
        ByteRange.of(address, 1),
        mark ->
            checking != Checking.OFF
                && mark.kind() == Kind.FREE
                && !order.host.includes(mark.node()),
        (free, at) -> findings.callAfterFree(call, callSite(), free));
  }

  /**
   * Notes that a host function is about to run. It may tell any thread so, by means that are not
   * seen here, and so the host counts as having waited for what came before it.
   */
  public void hostFunctionStarts(Command function) {
    for (Map.Entry<Node, Command> entry : pending.entrySet()) {
      if (entry.getValue().equals(function)) {
        Node node = entry.getKey();
        order.start(node);
        node.onHost = true;
        host.learn(node.before);
        return;
      }
    }
  }

  @Override
  public void created(CommandQueue queue) {
    if (++queues > 1 || !queue.blocking()) {
      rangesPerSm = Long.MAX_VALUE;
    }
  }

  @Override
  public void submitted(Operation operation, List<Operation> predecessors) {
    List<Node> before = new ArrayList<>(predecessors.size());
    Node node = new Node(operation.queue(), callSite(), before, order.host);
    node.branch = operation.isBranch();
    for (Operation predecessor : predecessors) {
      before.add(node(predecessor));
      node.deferred |= !predecessor.isDone();
    }
    if (node.branch || operation.command().startsEarly()) {
      rangesPerSm = Long.MAX_VALUE;
    }
    nodes.put(operation, node);
    pending.put(node, operation.command());
  }

  @Override
  public void alsoFollows(Operation operation, List<Operation> predecessors) {
    Node node = node(operation);
    node.predecessors =
        Stream.concat(node.predecessors.stream(), predecessors.stream().map(this::node)).toList();
  }

  @Override
  public void waits(Operation operation) {
    Node node = node(operation);
    order.start(node);
    node.waited = true;
    node.deferred = true;
    if (operation.command().waves() > 0) {
      waiting.add(node);
      // It may tell the host that it has started.
      host.learn(node.before);
    }
  }

  @Override
  public void done(Operation operation, Footprint footprint) {
    Node node = node(operation);
    order.start(node);
    waiting.remove(node);
    node.kernel = footprint.kernel();
    node.launch = footprint.launch();
    if (!footprint.touches().isEmpty()) {
      node.name = operation.command().name();
      node.where = operation.where();
      check(node, footprint.touches(), operation.command().startsEarly());
    }
    if (node.onHost) {
      // It may have waited for any thread.
      node.acquire(order.host);
    }
    waiting.forEach(other -> other.meanwhile = other.meanwhile.join(node.after));
    node.predecessors = List.of();
    pending.remove(node);
  }

  @Override
  public void awaited(Operation operation) {
    host.learn(node(operation).after);
    if (pending.isEmpty() && order.allAwaited()) {
      shadow.clear();
    }
  }

  private Node node(Operation operation) {
    return Objects.requireNonNull(nodes.get(operation));
  }

  private void check(Node node, List<Touch> touches, boolean startsEarly) {
    // An operation that follows all others can meet none of them, and has no flag to learn from.
    boolean alone = order.followsAll(node) && !startsEarly && !shadow.hasFrees();
    for (Touch touch : touches) {
      alone &= !touch.kind().isLifetime();
    }
    if (!alone) {
      compare(node, touches, startsEarly);
    }
    Clock settled = settled();
    for (Touch touch : touches) {
      Mark mark = Mark.of(node, touch);
      Predicate<Mark> replaced =
          other ->
              settled.includes(other.node())
                  || (node.before.includes(other.node()) && mark.supersedes(other));
      if (alone) {
        shadow.postpone(touch, mark, replaced);
      } else {
        shadow.add(touch, mark, replaced);
      }
      host.marked(mark, touch.ranges());
    }
    if (shadow.cellCount() > sweepAt) {
      shadow.removeIf(mark -> settled.includes(mark.node()));
      sweepAt = Math.max(LEAST_SWEEP, 2 * shadow.cellCount());
    }
  }

  private void compare(Node node, List<Touch> touches, boolean startsEarly) {
    touches.forEach(touch -> followFlags(Mark.of(node, touch), touch));
    for (Touch touch : checking == Checking.OFF ? List.<Touch>of() : touches) {
      Mark mark = Mark.of(node, touch);
      Predicate<Mark> unordered = other -> mark.usesFreed(other) || !ordered(node, other.node());
      report(mark, touch, unordered.and(mark::conflictsWith), findings::unordered);
      if (startsEarly && !touch.has(Touch.AFTER_WAIT)) {
        report(mark, touch, other -> overlapsEarly(mark, other), findings::beforeGridWait);
      }
    }
  }

  /** Returns what comes before every operation that is still to be checked. */
  private Clock settled() {
    return pending.keySet().iterator().next().awaited;
  }

  private static boolean ordered(Node one, Node other) {
    return one.after.includes(other) || other.after.includes(one);
  }

  /** Orders an operation after those whose flags it reads. */
  private void followFlags(Mark mark, Touch touch) {
    Node node = mark.node();
    boolean strong = mark.kind() == Kind.FLAG_READ || mark.kind() == Kind.ATOMIC;
    if (strong) {
      // Which flag a waiting launch has set, or has waited for, is not known: it may be any.
      waiting.forEach(other -> node.acquire(other.after));
      node.acquire(node.meanwhile);
      if (node.deferred && host.reaches(touch)) {
        node.acquire(order.host);
      }
    }
    if (strong || (mark.kind() == Kind.READ && node.kernel == null)) {
      for (ByteRange range : touch.ranges()) {
        shadow.meet(range, mark::polls, (flag, at) -> node.acquire(flag.released()));
      }
    }
  }

  /**
   * A dependent launch starts once the one before has triggered it, and sees none of its stores.
   */
  private static boolean overlapsEarly(Mark early, Mark other) {
    return other.node().kernel != null
        && early.node().predecessors.contains(other.node())
        && (other.kind().writes() || other.has(Touch.AFTER_TRIGGER))
        && early.conflictsWith(other)
        && !early.node().awaited.includes(other.node())
        && !early.node().acquired.includes(other.node());
  }

  private void report(Mark mark, Touch touch, Predicate<Mark> wanted, OrderFindings.Sink sink) {
    Map<Mark, Long> met = new LinkedHashMap<>();
    touch.ranges().forEach(range -> shadow.meet(range, wanted, met::putIfAbsent));
    met.forEach((other, address) -> sink.found(mark, other, address));
  }
}
