package io.github.warpsim.plugins.cuda.internal.hierarchy;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.SlicedL2;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Request;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serves the lines of an epoch that belong to some of the L2's columns, on one host thread. It
 * finishes one column before the next, since the tags of one fit in the host's cache.
 */
final class ColumnWorker {
  private static final int PARCEL_BITS = 6;

  /** So few lines are sorted sooner one by one than by counting. */
  private static final int FEW_LINES = 16;

  private final SlicedL2 l2;
  private final SmSpec spec;
  private final Routes routes;
  private final Post post;
  private @Nullable Tally[] tallies = {};

  /** A column's lines in order, each as its index in its parcel above the parcel's in the post. */
  private int[] queue = {};

  private int[] starts = {};

  /** The parcels of an epoch that have any line, in order of group, and their range of cycles. */
  static final class Post {
    final Parcel[] parcels;
    int count;
    long earliest;
    long latest;

    Post(int groups) {
      parcels = new Parcel[groups];
    }
  }

  ColumnWorker(SlicedL2 l2, SmSpec spec, Routes routes, Post post) {
    this.l2 = l2;
    this.spec = spec;
    this.routes = routes;
    this.post = post;
  }

  /** Answers the lines of the columns from one up to another. */
  void serve(int from, int end) {
    for (int column = from; column < end; column++) {
      int count = 0;
      for (int at = 0; at < post.count; at++) {
        count += post.parcels[at].first(column + 1) - post.parcels[at].first(column);
      }
      if (count > 0) {
        serveColumn(column, count);
      }
    }
  }

  /** Adds what it has served since the last call to the counters. */
  void count(Counters counters) {
    Arrays.stream(tallies).filter(Objects::nonNull).forEach(tally -> tally.moveTo(counters));
  }

  private void serveColumn(int column, int count) {
    if (queue.length < count) {
      queue = new int[2 * count];
    }
    if (count <= FEW_LINES || post.count == 1) {
      sortByInsertion(column);
    } else {
      sortByCounting(column);
    }
    if (l2.anticipate(column)) {
      expect(column);
    }
    for (int at = 0; at < count; at++) {
      serveLine(parcelOf(queue[at]), queue[at] >> PARCEL_BITS);
    }
  }

  private void expect(int column) {
    for (int index = 0; index < post.count; index++) {
      Parcel parcel = post.parcels[index];
      for (int line = parcel.first(column), end = parcel.first(column + 1); line != end; line++) {
        long place = parcel.place(line);
        // A read's sectors or a whole line's words: either leaves a copy in the entry slice.
        boolean copies = parcel.mask(line) == -1 || Tally.isRead(parcel.purpose(line));
        l2.expect(place, l2.entry(place, parcel.partition), copies);
      }
    }
    l2.fetchExpected(column);
  }

  private void sortByInsertion(int column) {
    int count = 0;
    for (int index = 0; index < post.count; index++) {
      Parcel parcel = post.parcels[index];
      for (int line = parcel.first(column); line != parcel.first(column + 1); line++) {
        int at = count++;
        for (; at > 0 && cycleOf(queue[at - 1]) > parcel.cycles[line]; at--) {
          queue[at] = queue[at - 1];
        }
        queue[at] = line << PARCEL_BITS | index;
      }
    }
  }

  private void sortByCounting(int column) {
    long earliest = post.earliest;
    int span = Math.toIntExact(post.latest - earliest + 1);
    if (starts.length < span) {
      starts = new int[2 * span];
    }
    Arrays.fill(starts, 0, span, 0);

    for (int index = 0; index < post.count; index++) {
      Parcel parcel = post.parcels[index];
      for (int line = parcel.first(column), end = parcel.first(column + 1); line != end; line++) {
        starts[(int) (parcel.cycles[line] - earliest)]++;
      }
    }
    for (int cycle = 0, start = 0; cycle < span; cycle++) {
      int lines = starts[cycle];
      starts[cycle] = start;
      start += lines;
    }
    for (int index = 0; index < post.count; index++) {
      Parcel parcel = post.parcels[index];
      for (int line = parcel.first(column), end = parcel.first(column + 1); line != end; line++) {
        queue[starts[(int) (parcel.cycles[line] - earliest)]++] = line << PARCEL_BITS | index;
      }
    }
  }

  private Parcel parcelOf(int queued) {
    return post.parcels[queued & (1 << PARCEL_BITS) - 1];
  }

  private long cycleOf(int queued) {
    return parcelOf(queued).cycles[queued >> PARCEL_BITS];
  }

  private void serveLine(Parcel parcel, int line) {
    Tally tally = tally(parcel.purpose(line));
    long place = parcel.place(line);
    int mask = parcel.mask(line);
    int entry = l2.entry(place, parcel.partition);
    double cycle = (double) parcel.cycles[line];
    if (tally.kind == Outbox.Kind.READ) {
      parcel.cycles[line] = read(place, mask, entry, parcel.group, cycle, tally);
    } else if (tally.kind == Outbox.Kind.WRITE) {
      parcel.cycles[line] = (long) l2.write(place, mask, entry, tally.keep, cycle, tally.traffic);
    } else {
      parcel.cycles[line] = atomic(place, mask, entry, parcel.repeats(line), cycle, tally);
    }
  }

  private long read(long place, int sectors, int entry, int group, double cycle, Tally tally) {
    long joined = l2.join(place, sectors, entry, group, cycle);
    if (joined != SlicedL2.ALONE) {
      tally.merged += bitCount(sectors);
      return -Math.max(1, joined);
    }
    long served = (long) l2.read(place, sectors, entry, tally.keep, cycle, tally.traffic);
    l2.offer(place, sectors, entry, group, served);
    return served;
  }

  /** A slice updates a sector in a cycle, but lanes on one address wait for each other's result. */
  private long atomic(long place, int words, int entry, int repeats, double cycle, Tally tally) {
    double turn = tally.route.floating() ? spec.floatAtomicCycles : spec.integerAtomicCycles;
    double cycles = Math.max(bitCount(Request.sectorsOf(words)), repeats);
    return (long) l2.atomic(place, words, entry, cycles, repeats * turn, cycle, tally.traffic);
  }

  private Tally tally(int key) {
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
