package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Block;
import io.github.warpsim.core.internal.exec.Copies;
import io.github.warpsim.core.internal.exec.RequestTrace;
import io.github.warpsim.core.internal.exec.SmState;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Unit;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the requests of an SM's bundles to its memory, and notes the answers on scoreboards. */
final class RequestSender implements SmMemory.Completions {
  /**
   * A ticket is a warp's slot followed by this many bits, which number a scoreboard entry or,
   * beyond those, a group of asynchronous copies.
   */
  private static final int TICKET_BITS = SubCore.bitsFor(Scoreboard.ENTRIES + Copies.TIMED_GROUPS);

  /** Sends the lines of bulk copies, whose tickets follow those of the warps. */
  final BulkSender bulk;

  private final SmMemory memory;
  private final SmState sm;
  private final long emptyCycles;
  private final int storeQueueRequests;
  private final TimedKernel kernel;
  private final WarpTimer[] timers;
  private final @Nullable TrafficRecorder traffic;
  private final @Nullable SmEvents events;

  /** The slots of the warps with pending entries. */
  private final int[] pending;

  private int pendingCount;

  /** When the port to the other SMs of a cluster has room again. */
  private long remoteAcceptsAt;

  /** A recorder of traffic, if there is one, is shown every request that leaves the chip. */
  RequestSender(
      SmState sm,
      SmSpec spec,
      SmMemory memory,
      TimedKernel kernel,
      WarpTimer[] timers,
      @Nullable TrafficRecorder traffic,
      @Nullable SmEvents events) {
    this.memory = events == null ? memory : events;
    this.sm = sm;
    storeQueueRequests = spec.storeQueueRequests;
    emptyCycles = (long) spec.latency(Pipe.FETCH);
    this.events = events;
    this.kernel = kernel;
    this.timers = timers;
    this.traffic = traffic;
    pending = new int[timers.length];
    bulk = new BulkSender(this.memory, timers, traffic, events, timers.length << TICKET_BITS);
  }

  /** Sends a bundle's requests, and returns when the queue has taken them, or {@code ready}. */
  long send(WarpTimer timer, Bundle bundle, long tick, long ready, RequestRecorder recorder) {
    long cycle = Ticks.cycle(tick);
    boolean offChip = false;
    for (Bundle.Transaction transaction : bundle.transactions()) {
      if (events != null) {
        events.sending(timer, transaction);
      }
      if (timer.passedOver >= 0 && transaction.kind() != OpClass.HELD_REQUEST) {
        // A load that no lane makes has no request, but its destination is busy for a while.
        if (transaction.entry() >= 0) {
          timer.expect(transaction, cycle + emptyCycles, false);
        }
        continue;
      }
      if (timer.bulk != null && transaction.kind() == OpClass.MEMORY) {
        bulk.start(timer.bulk, transaction.id(), cycle);
      }
      long lone = timer.copies == null ? lone(timer, transaction) : RequestTrace.NOT_LONE;
      if (lone != RequestTrace.NOT_LONE) {
        long answer = memory.issueShared(RequestTrace.passes(lone), cycle);
        if (transaction.entry() >= 0) {
          timer.expect(transaction, answer, false);
        }
        offChip = false;
      } else if (sendAll(timer, transaction, cycle, recorder)) {
        offChip = isOffChip(recorder.request);
      }
    }
    long accepted = Ticks.of(Math.max(memory.acceptsAt(), remoteAcceptsAt));
    if (accepted <= ready) {
      return ready;
    }
    // The scheduler keeps to a warp while its own queue has room, so a run of stores stays
    // together.
    boolean stored = offChip && recorder.request.site().operation() == Site.Operation.STORE;
    if (stored && ++timer.storeRun < storeQueueRequests) {
      return ready;
    }
    timer.storeRun = 0;
    Stall reason = offChip ? Stall.LG_THROTTLE : Stall.MIO_THROTTLE;
    return recorder.stalls.between(bundle.transactions()[0].id(), reason, ready, accepted);
  }

  /** Returns what a bundle waits for while its scheduler's path for requests is busy. */
  Stall throttle(Bundle bundle) {
    Bundle.Transaction first = bundle.transactions()[0];
    boolean onChip =
        first.kind() == OpClass.SHUFFLE
            || sm.launch.kernel.instructions().get(first.id()).space() == StateSpace.SHARED;
    return onChip ? Stall.MIO_THROTTLE : Stall.LG_THROTTLE;
  }

  /** Takes a transaction's request if it is a lone one in shared memory. */
  private static long lone(WarpTimer timer, Bundle.Transaction transaction) {
    return transaction.kind() == OpClass.MEMORY
        ? RequestTrace.lone(timer.trace, timer.traceStart, transaction.slot())
        : transaction.kind() == OpClass.HELD_REQUEST
            ? timer.held.takeLone(transaction.slot())
            : RequestTrace.NOT_LONE;
  }

  /** Returns whether there was any request: an access that no lane makes has none. */
  private boolean sendAll(
      WarpTimer timer, Bundle.Transaction transaction, long cycle, RequestRecorder recorder) {
    long[] trace = timer.trace;
    int start = timer.traceStart;
    int slot = transaction.slot();
    switch (transaction.kind()) {
      case MEMORY -> {
        int first = RequestTrace.first(trace, start, slot);
        int end = RequestTrace.end(trace, start, slot);
        sendRange(timer, transaction, trace, first, end, cycle, recorder);
        return first != end;
      }
      case HELD_REQUEST -> {
        int end = timer.held.take(slot);
        if (end > 0) {
          sendRange(timer, transaction, timer.held.words(slot), 0, end, cycle, recorder);
        }
        return end > 0;
      }
      case FENCE -> {
        if (RequestTrace.first(trace, start, slot) != RequestTrace.end(trace, start, slot)) {
          boolean acquires = !sm.launch.kernel.instructions().get(transaction.id()).has("release");
          timer.expect(transaction, memory.fence(cycle, acquires) + sm.launch.fenceCycles, true);
        }
        return false;
      }
      default -> {
        recorder.synthesise(timer, transaction);
        sendOne(timer, transaction, cycle, recorder);
        return true;
      }
    }
  }

  private void sendRange(
      WarpTimer timer,
      Bundle.Transaction transaction,
      long[] words,
      int first,
      int end,
      long cycle,
      RequestRecorder recorder) {
    for (int at = first; at != end; ) {
      at = RequestTrace.read(words, at, kernel.sites, recorder.request);
      sendOne(timer, transaction, cycle, recorder);
    }
  }

  private void sendOne(
      WarpTimer timer, Bundle.Transaction transaction, long cycle, RequestRecorder recorder) {
    Request request = recorder.request;
    request.setScheduler(timer.scheduler);
    int entry = transaction.entry();
    Copies copies = timer.copies;
    if (entry < 0 && copies != null && isCopy(request)) {
      entry = Scoreboard.ENTRIES + copies.sent(request.site().id());
    }
    int ticket = entry < 0 ? -1 : timer.slot << TICKET_BITS | entry;
    long answer =
        request.space() == StateSpace.SHARED
            ? sendShared(timer, request, cycle)
            : memory.issue(request, cycle, ticket, recorder.counters);
    if (traffic != null && isOffChip(request)) {
      traffic.note(request, cycle, answer, ticket);
    }
    if (entry >= Scoreboard.ENTRIES) {
      if (answer != SmMemory.PENDING) {
        answer(ticket, answer);
      }
    } else if (entry >= 0) {
      if (answer == SmMemory.PENDING && timer.pendingEntries == 0) {
        pending[pendingCount++] = timer.slot;
      }
      timer.expect(transaction, answer, isOffChip(request));
    } else if (request.site().operation().writes() && Ticks.of(answer) > timer.drainsAt) {
      timer.drainsAt = Ticks.of(answer);
      timer.drainingId = transaction.id();
    }
  }

  private long sendShared(WarpTimer timer, Request request, long cycle) {
    long answer = memory.issueShared(request.passes(), cycle);
    if (request.lineCount() == 0) {
      return answer;
    }
    Block own = Objects.requireNonNull(timer.path).warp.block;
    Site.Operation operation = request.site().operation();
    double sent = 0;
    for (int line = 0; line < request.lineCount(); line++) {
      int sectors = Integer.bitCount(request.sectors(line));
      if (operation.isAtomic()) {
        // Lanes on one address go one after another.
        int words = request.lanes(line) * Math.max(1, request.bytesPerLane() / Integer.BYTES);
        sectors *= (words - 1) / Integer.bitCount(request.words(line)) + 1;
      }
      int flits = operation.writes() ? sectors : 1;
      int replyFlits = operation == Site.Operation.STORE ? 0 : sectors;
      sent =
          Math.max(
              sent, sm.port.transfer(cycle, flits, own.holder(request.line(line)), replyFlits));
    }
    remoteAcceptsAt = sm.port.acceptsAt();
    return Math.max(answer, (long) (sent + sm.launch.clusterCosts.latency()));
  }

  /**
   * Collects the answers to all pending requests, and then passes each warp that had one to the
   * consumer.
   */
  void collect(Counters counters, Consumer<WarpTimer> answered) {
    memory.collect(this, counters);
    bulk.collected();
    for (int index = 0; index != pendingCount; index++) {
      WarpTimer timer = timers[pending[index]];
      timer.pendingEntries = 0;
      answered.accept(timer);
    }
    pendingCount = 0;
  }

  @Override
  public void complete(int ticket, long cycle) {
    if (traffic != null) {
      traffic.complete(ticket, cycle);
    }
    if (!bulk.answer(ticket, cycle)) {
      answer(ticket, cycle);
    }
  }

  private void answer(int ticket, long cycle) {
    WarpTimer timer = timers[ticket >> TICKET_BITS];
    int entry = ticket & (1 << TICKET_BITS) - 1;
    if (entry < Scoreboard.ENTRIES) {
      timer.complete(entry, cycle, kernel);
    } else {
      Objects.requireNonNull(timer.copies).answered(entry - Scoreboard.ENTRIES, cycle);
    }
  }

  private static boolean isCopy(Request request) {
    return request.site().operation() == Site.Operation.LOAD
        && request.site().instruction().unit() == Unit.COPY;
  }

  private static boolean isOffChip(Request request) {
    return request.space() == StateSpace.GLOBAL || request.space() == StateSpace.LOCAL;
  }
}
