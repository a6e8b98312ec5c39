package io.github.warpsim.core.internal.timing;

import io.github.warpsim.core.internal.exec.Copies;
import io.github.warpsim.core.internal.exec.RequestTrace;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.ptx.StateSpace;
import java.util.Objects;

/** Sends the requests of an SM's bundles to its memory, and notes the answers on scoreboards. */
final class RequestSender {
  /** A warp's tickets are its scoreboard entries, and then its groups of asynchronous copies. */
  private static final int TICKET_BITS =
      Integer.SIZE - Integer.numberOfLeadingZeros(Scoreboard.ENTRIES + Copies.TIMED_GROUPS - 1);

  private RequestSender() {}

  /** Sends a bundle's requests, and returns when the queue has taken them, or {@code ready}. */
  static double send(
      WarpTimer timer,
      Bundle bundle,
      SmMemory memory,
      long cycle,
      double ready,
      RequestRecorder recorder) {
    boolean offChip = false;
    for (Bundle.Transaction transaction : bundle.transactions()) {
      if (sendAll(timer, transaction, memory, cycle, recorder)) {
        offChip = isOffChip(recorder.request);
      }
    }
    Stall reason = offChip ? Stall.LG_THROTTLE : Stall.MIO_THROTTLE;
    return recorder.stalls.between(
        bundle.transactions()[0].id(), reason, ready, (double) memory.acceptsAt());
  }

  /** Returns whether there was any request: an access that no lane makes has none. */
  private static boolean sendAll(
      WarpTimer timer,
      Bundle.Transaction transaction,
      SmMemory memory,
      long cycle,
      RequestRecorder recorder) {
    if (transaction.kind() != OpClass.MEMORY) {
      recorder.synthesise(timer, transaction);
      sendOne(timer, transaction, memory, cycle, recorder);
      return true;
    }
    long[] trace = timer.trace;
    int start = timer.traceStart;
    long lone = RequestTrace.lone(trace, start, transaction.slot());
    if (lone != RequestTrace.NOT_LONE) {
      RequestTrace.readLone(lone, recorder.sites, recorder.request);
      sendOne(timer, transaction, memory, cycle, recorder);
      return true;
    }
    int first = start + RequestTrace.first(trace, start, transaction.slot());
    int end = start + RequestTrace.end(trace, start, transaction.slot());
    for (int at = first; at != end; ) {
      at = RequestTrace.read(trace, at, recorder.sites, recorder.request);
      sendOne(timer, transaction, memory, cycle, recorder);
    }
    return first != end;
  }

  private static void sendOne(
      WarpTimer timer,
      Bundle.Transaction transaction,
      SmMemory memory,
      long cycle,
      RequestRecorder recorder) {
    Request request = recorder.request;
    int entry = transaction.entry();
    Copies copies = timer.copies;
    if (entry < 0 && copies != null && isCopy(request)) {
      entry = Scoreboard.ENTRIES + copies.sent(request.site().id());
    }
    int ticket = entry < 0 ? -1 : timer.slot << TICKET_BITS | entry;
    long answer = memory.issue(request, cycle, ticket, recorder.counters);
    if (entry < Scoreboard.ENTRIES && entry >= 0) {
      timer.expect(transaction, answer, isOffChip(request));
    } else if (entry >= 0 && answer != SmMemory.PENDING) {
      complete(timer, ticket, answer);
    }
  }

  /** Returns the slot of the warp that a ticket was given for. */
  static int slotOf(int ticket) {
    return ticket >> TICKET_BITS;
  }

  /** Notes the answer to a ticket. */
  static void complete(WarpTimer timer, int ticket, long cycle) {
    int entry = ticket & (1 << TICKET_BITS) - 1;
    if (entry < Scoreboard.ENTRIES) {
      timer.complete(entry, cycle);
    } else {
      Objects.requireNonNull(timer.copies).answered(entry - Scoreboard.ENTRIES, cycle);
    }
  }

  private static boolean isCopy(Request request) {
    return request.site().operation() == Site.Operation.LOAD
        && request.site().instruction().opcode().equals("cp");
  }

  private static boolean isOffChip(Request request) {
    return request.space() == StateSpace.GLOBAL || request.space() == StateSpace.LOCAL;
  }
}
