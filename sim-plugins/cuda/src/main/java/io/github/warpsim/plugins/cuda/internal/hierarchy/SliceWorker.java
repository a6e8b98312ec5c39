package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.Lookahead;
import io.github.warpsim.cache.SlicedL2;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.plugins.cuda.internal.hierarchy.Outbox.Kind;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Serves the lines of an epoch that belong to some of the L2's columns, on one host thread. */
final class SliceWorker {
  private static final int ANTICIPATED_LINES = 64;

  /** A queued line is its words from the parcel, and then its group above its index there. */
  private static final int WORDS = Parcel.WORDS + 1;

  private final SlicedL2 l2;
  private final SmSpec spec;
  private final Routes routes;
  private final Group[] groups;
  private final int index;
  private final Lookahead lookahead = new Lookahead();
  private @Nullable Tally[] tallies = {};
  private long[] queue = {};
  private int[] starts = {};

  /** Makes the worker of one launch that gets each group's parcel of the given index. */
  SliceWorker(SlicedL2 l2, SmSpec spec, Routes routes, Group[] groups, int index) {
    this.l2 = l2;
    this.spec = spec;
    this.routes = routes;
    this.groups = groups;
    this.index = index;
  }

  /** Answers its parcels, whose lines were all sent from the one cycle to the other. */
  void serve(long earliest, long latest) {
    int end = WORDS * enqueue(earliest, Math.toIntExact(latest - earliest + 1));
    for (int from = 0; from < end; from += WORDS * ANTICIPATED_LINES) {
      int to = Math.min(end, from + WORDS * ANTICIPATED_LINES);
      anticipate(from, to);
      for (int at = from; at < to; at += WORDS) {
        Group group = groupAt(at);
        group.parcels[index].answers[(int) queue[at + 3]] =
            serve(queue[at], queue[at + 1], queue[at + 2], group);
      }
    }
  }

  /** Adds what it has served in the launch to the counters. */
  void finish(Counters counters) {
    Arrays.stream(tallies).filter(Objects::nonNull).forEach(tally -> tally.addTo(counters));
  }

  /** Merges the parcels in order of cycle and group, by counting, and returns how many lines. */
  private int enqueue(long earliest, int span) {
    if (starts.length <= span) {
      starts = new int[2 * span];
    }
    Arrays.fill(starts, 0, span + 1, 0);
    for (Group group : groups) {
      Parcel parcel = group.parcels[index];
      for (int line = 0; line < parcel.count; line++) {
        starts[(int) (parcel.cycle(line) - earliest) + 1]++;
      }
    }
    for (int cycle = 1; cycle <= span; cycle++) {
      starts[cycle] += starts[cycle - 1];
    }
    int count = starts[span];
    if (queue.length < WORDS * count) {
      queue = new long[2 * WORDS * count];
    }
    for (Group group : groups) {
      enqueue(group, earliest);
    }
    return count;
  }

  private void enqueue(Group group, long earliest) {
    Parcel parcel = group.parcels[index];
    for (int line = 0; line < parcel.count; line++) {
      int at = WORDS * starts[(int) (parcel.cycle(line) - earliest)]++;
      queue[at] = parcel.lines[Parcel.WORDS * line];
      queue[at + 1] = parcel.lines[Parcel.WORDS * line + 1];
      queue[at + 2] = parcel.lines[Parcel.WORDS * line + 2];
      queue[at + 3] = (long) group.index << 32 | line;
    }
  }

  private Group groupAt(int at) {
    return groups[(int) (queue[at + 3] >>> 32)];
  }

  /** Fetches the tags that some of the queued lines will need. */
  private void anticipate(int from, int to) {
    for (int at = from; at < to; at += WORDS) {
      long place = queue[at];
      int mask = Parcel.mask(queue[at + 2]);
      Group group = groupAt(at);
      int entry = l2.entry(place, group.partition);
      if (tally(queue[at + 2]).kind == Kind.READ) {
        l2.anticipateRead(place, mask, entry, group.index, lookahead);
      } else {
        l2.anticipateChange(place, mask, entry, lookahead);
      }
    }
    lookahead.fetch();
  }

  private long serve(long place, long cycle, long word, Group group) {
    Tally tally = tally(word);
    int entry = l2.entry(place, group.partition);
    int mask = Parcel.mask(word);
    if (tally.kind == Kind.READ) {
      return read(place, mask, entry, group.index, cycle, tally);
    }
    if (tally.kind == Kind.WRITE) {
      return (long) l2.write(place, mask, entry, tally.route.inL2(), cycle, tally.traffic);
    }
    return atomic(place, mask, entry, Parcel.repeats(word), cycle, tally);
  }

  private long read(long place, int sectors, int entry, int group, long cycle, Tally tally) {
    long joined = l2.join(place, sectors, entry, group, cycle);
    if (joined != SlicedL2.ALONE) {
      tally.merged += bitCount(sectors);
      return -Math.max(1, joined);
    }
    long served = (long) l2.read(place, sectors, entry, tally.route.inL2(), cycle, tally.traffic);
    l2.offer(place, sectors, entry, group, served);
    return served;
  }

  /** A slice updates a sector in a cycle, but lanes on one address wait for each other's result. */
  private long atomic(long place, int words, int entry, int repeats, long cycle, Tally tally) {
    double turn = tally.route.floating() ? spec.floatAtomicCycles : spec.integerAtomicCycles;
    double cycles = Math.max(bitCount(Request.sectorsOf(words)), repeats);
    return (long) l2.atomic(place, words, entry, cycles, repeats * turn, cycle, tally.traffic);
  }

  private Tally tally(long word) {
    int key = Parcel.purpose(word);
    Tally tally = key < tallies.length ? tallies[key] : null;
    return tally == null ? addTally(key) : tally;
  }

  private Tally addTally(int key) {
    if (key >= tallies.length) {
      tallies = Arrays.copyOf(tallies, 2 * key + 1);
    }
    Tally tally = new Tally(key, routes);
    tallies[key] = tally;
    return tally;
  }
}
