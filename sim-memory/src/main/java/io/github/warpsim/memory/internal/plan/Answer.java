package io.github.warpsim.memory.internal.plan;

import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.Coalescer;
import io.github.warpsim.memory.Footprint;
import io.github.warpsim.memory.internal.rule.MemoryMetrics;
import org.jspecify.annotations.Nullable;

/** What a rule made of one pattern at one alignment, with its lines relative to an origin. */
final class Answer {
  private static final long[] NO_OFFSETS = {};
  private static final int[] NO_LINES = {};

  int passes;
  int excess;
  int sectors;
  int transactions;
  int bytesRequested;
  int bytesMoved;

  /** How often it has been given since it was last counted. */
  long uses;

  private @Nullable LanePattern pattern;
  private long generation;
  private int alignment;
  private int count;
  private long[] offsets = NO_OFFSETS;
  private int[] words = NO_LINES;
  private int[] lanes = NO_LINES;

  @SuppressWarnings("ReferenceEquality") // a generation means something for one instance only
  boolean isFor(LanePattern candidate, int candidateAlignment) {
    return pattern == candidate
        && generation == candidate.generation()
        && alignment == candidateAlignment;
  }

  void assignTo(LanePattern newPattern, int newAlignment) {
    pattern = newPattern;
    generation = newPattern.generation();
    alignment = newAlignment;
  }

  /** Keeps a footprint's lines and costs. */
  void keep(Footprint footprint, long origin) {
    count = footprint.lineCount();
    if (count > offsets.length) {
      int capacity = Integer.highestOneBit(2 * count - 1);
      offsets = new long[capacity];
      words = new int[capacity];
      lanes = new int[capacity];
    }
    sectors = 0;
    for (int i = 0; i < count; i++) {
      offsets[i] = footprint.line(i) - origin;
      words[i] = footprint.words(i);
      lanes[i] = footprint.lanes(i);
      sectors += Integer.bitCount(footprint.sectors(i));
    }
    transactions = footprint.transactions();
    bytesMoved = footprint.bytesMoved();
  }

  /** Keeps a coalesced footprint, with the bytes that it moves beyond the ideal as the excess. */
  void keepCoalesced(Footprint footprint, long origin, Coalescer rule, int requested) {
    keep(footprint, origin);
    int granule = rule.granuleBytes();
    int ideal = (footprint.usefulBytes() + granule - 1) / granule * granule;
    excess = Math.max(0, bytesMoved - ideal);
    bytesRequested = requested;
  }

  void fill(Request request, long origin) {
    for (int i = 0; i < count; i++) {
      request.addLine(origin + offsets[i], words[i], lanes[i]);
    }
    request.setPasses(passes);
    request.setExcess(excess);
  }

  void count(int id, MemoryMetrics.Traffic traffic, Counters counters) {
    counters.add(id, traffic.requests(), uses);
    counters.add(id, traffic.sectors(), uses * sectors);
    counters.add(id, traffic.transactions(), uses * transactions);
    counters.add(id, traffic.requested(), uses * bytesRequested);
    counters.add(id, traffic.moved(), uses * bytesMoved);
    counters.add(id, traffic.ideal(), uses * (bytesMoved - excess));
  }

  void count(int id, MemoryMetrics.Passes metrics, Counters counters) {
    counters.add(id, metrics.requests(), uses);
    counters.add(id, metrics.passes(), uses * passes);
    counters.add(id, metrics.conflicts(), uses * excess);
  }
}
