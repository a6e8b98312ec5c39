package io.github.warpsim.cache;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.internal.ReadMerger;
import io.github.warpsim.cache.internal.SliceMap;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Server;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * An L2 in slices, each with its own memory channel. The slices may form partitions, each serving
 * its own SMs. Every line has a home slice, where it is written. An SM of another partition reaches
 * it through the matching slice of its own, which keeps a copy; so data that all SMs read takes
 * room in every partition.
 *
 * <p>Matching slices make a <em>column</em>. Columns share nothing, so different host threads may
 * serve different columns at once; each must get its accesses in order of time.
 *
 * <p>An access answers with the cycle at which it is <em>served</em>: that of its arrival for a hit
 * in an idle slice of its own partition, and later by every wait and detour. Its result reaches the
 * SM {@link L2Spec#latency} after that.
 */
public final class SlicedL2 {
  /** The answer of {@link #join} when there is no read to join. */
  public static final long ALONE = ReadMerger.ALONE;

  /** Tells the copies of different homes apart within a slice, and moves them to other sets. */
  private static final long HOME_STRIDE = (1L << 46) + 0x9E37_79B9L;

  private static final int TURNSTILES = 16;

  private final L2Spec spec;
  private final BackingMemory memory;
  private final SliceMap map;
  private final int partitions;
  private final int[] columnOf;
  // For each slice: what reads its lines out, takes stores in, and joins it to other partitions.
  private final Server[] ports;
  private final Server[] inputs;
  private final Server[] links;
  private final Server[] changeLanes;
  private final Server[] turnstiles;
  private final L2Slice[] slices;
  private final ReadMerger[] mergers;
  private final double[] cyclesBySectors = new double[SectoredCache.ALL_SECTORS + 1];

  /** Makes an empty L2 in front of a memory with a channel for each slice. */
  public SlicedL2(L2Spec spec, BackingMemory memory) {
    this.spec = spec;
    this.memory = memory;
    int count = spec.slices();
    int lines = spec.cache().lines();
    map = new SliceMap(count, spec.interleaveLines());
    partitions = spec.partitions();
    columnOf = new int[count];
    ports = servers(count);
    inputs = servers(count);
    links = servers(count);
    changeLanes = servers(count);
    turnstiles = servers(count * TURNSTILES);
    slices = new L2Slice[lines == 0 ? 0 : count];
    mergers = new ReadMerger[spec.mergedReads() > 1 ? count : 0];
    Arrays.setAll(columnOf, slice -> slice / partitions);

    Arrays.setAll(slices, slice -> new L2Slice(spec, (lines + slice) / count, memory, slice));
    Arrays.setAll(mergers, slice -> new ReadMerger(spec.mergedReads()));
    Arrays.setAll(
        cyclesBySectors,
        mask -> Math.ceil((double) bitCount(mask) / spec.sectorsPerCycle()) * spec.sliceCycle());
  }

  /** Returns the sectors of a line all of whose words are among the given ones, as four bits. */
  static int wholeSectors(int words) {
    return ~Request.sectorsOf(~words) & SectoredCache.ALL_SECTORS;
  }

  /**
   * Returns the flits that carry a store of some words of a line: one for each sector, and a header
   * with the byte mask unless the whole line is written.
   */
  public static int flits(int words) {
    return bitCount(Request.sectorsOf(words)) + (words == -1 ? 0 : 1);
  }

  /** Returns the <em>place</em> by which the L2 knows a line below 2^44. Any thread may ask. */
  public long place(long line) {
    return map.place(line);
  }

  /** Returns how many columns there are: the slices of one partition. */
  public int columns() {
    return columnOf[columnOf.length - 1] + 1;
  }

  /** Returns the column that holds a place. */
  public int column(long place) {
    return columnOf[SliceMap.home(place)];
  }

  /** Returns the slice through which an SM of the given partition reaches a place. */
  public int entry(long place, int partition) {
    return column(place) * partitions + partition;
  }

  /** Starts again from cycle 0, with the same lines. */
  public void beginLaunch() {
    allServers().forEach(Server::reset);

    Arrays.stream(slices).forEach(L2Slice::beginLaunch);
    Arrays.stream(mergers).forEach(ReadMerger::clear);
  }

  /** Drops every line. */
  public void clear() {
    Arrays.stream(slices).forEach(L2Slice::clear);
  }

  /** Returns when the links between partitions have carried everything given to them. */
  public double drainedAt() {
    return Arrays.stream(links).mapToDouble(Server::freeAt).max().orElseThrow();
  }

  /** Returns the cycles of work of the busiest slice in this launch. */
  public double busiestSlice() {
    return allServers().mapToDouble(Server::busy).max().orElseThrow();
  }

  /**
   * Joins an earlier read of the same sectors by the same group of SMs, if its answer has not left.
   * Returns when that read is served, or {@link #ALONE}.
   *
   * @param group below 64
   */
  public long join(long place, int sectors, int entry, int group, double cycle) {
    if (mergers.length == 0) {
      return ALONE;
    }
    // Reads queue in the crossbar, so they meet only as they reach the slice.
    double reaches = Math.max(cycle, ports[entry].freeAt());
    return mergers[entry].join(ReadMerger.key(place, sectors, group), reaches - spec.mergeCycles());
  }

  /** Lets later reads {@link #join} one that is served at the given cycle. */
  public void offer(long place, int sectors, int entry, int group, long served) {
    if (mergers.length > 0) {
      mergers[entry].open(ReadMerger.key(place, sectors, group), served);
    }
  }

  /**
   * Says that a column is about to get its accesses of a stretch of time, with none to another
   * between them. This changes no outcome, but they are quicker if there are as many as last time.
   *
   * @return whether it would help to {@link #expect} each access as well
   */
  public boolean anticipate(int column) {
    boolean ready = true;
    for (int slice = column * partitions; slice < (column + 1) * partitions; slice++) {
      if (slices.length > 0) {
        ready &= slices[slice].anticipate();
      }
      if (mergers.length > 0) {
        mergers[slice].anticipate();
      }
    }
    return !ready;
  }

  /** Says that a place will soon be used, both at home and in the entry slice or only at home. */
  public void expect(long place, int entry, boolean both) {
    int home = SliceMap.home(place);
    if (slices.length > 0) {
      slices[home].expect(tag(place));
      if (both && entry != home) {
        slices[entry].expect(tag(place));
      }
    }
  }

  /** Brings the tags that a column has been told to expect into the host's cache. */
  public void fetchExpected(int column) {
    for (int slice = column * partitions; slice < (column + 1) * partitions; slice++) {
      if (slices.length > 0) {
        slices[slice].fetchExpected();
      }
    }
  }

  /** Reads sectors of a line through an {@link #entry} slice, and returns when that is served. */
  public double read(
      long place, int sectors, int entry, Retention retention, double cycle, L2Traffic traffic) {
    int home = SliceMap.home(place);
    double start = ports[entry].serve(cycle, cyclesBySectors[sectors]);
    if (slices.length == 0) {
      traffic.dramReads += bitCount(sectors);
      return Math.max(start, memory.read(home, row(place), bitCount(sectors), cycle));
    }
    long tag = tag(place);
    L2Slice slice = slices[entry];
    int slot = slice.useForRead(tag, retention, cycle, traffic);
    int hits = sectors & slice.valid(slot);
    int missing = sectors & ~hits;
    traffic.sectors += bitCount(sectors);
    traffic.hits += bitCount(hits);
    if (entry == home) {
      return Math.max(start, slice.fetch(tag, slot, sectors, cycle, traffic));
    }
    double ready = hits == 0 ? start : Math.max(start, slice.filledAt(slot));
    if (missing == 0) {
      return ready;
    }
    int copied =
        (missing | spec.fill().sectors(missing)) & ~slice.valid(slot) & SectoredCache.ALL_SECTORS;
    double arrival = readAtHome(tag, home, entry, copied, retention, cycle, traffic);
    slice.fill(slot, copied, arrival);
    return Math.max(ready, arrival);
  }

  private double readAtHome(
      long tag, int home, int entry, int copied, Retention keep, double cycle, L2Traffic traffic) {
    double start = ports[home].serve(cycle, cyclesBySectors[copied]);
    L2Slice slice = slices[home];
    int slot = slice.use(tag, keep, cycle, traffic);
    slice.setExclusive(slot, false);
    start = Math.max(start, cross(entry, copied, cycle, traffic));
    return Math.max(start, slice.fetch(tag, slot, copied, cycle, traffic)) + spec.farLatency();
  }

  /** Writes words of a line through an {@link #entry} slice, and returns when they are taken. */
  public double write(
      long place, int words, int entry, Retention retention, double cycle, L2Traffic traffic) {
    int home = SliceMap.home(place);
    int sectors = Request.sectorsOf(words);
    double start = travel(entry, home, sectors, flits(words), cycle, traffic);
    if (slices.length == 0) {
      traffic.dramWrites += bitCount(sectors);
      return Math.max(start, memory.write(home, row(place), bitCount(sectors), cycle));
    }
    long tag = tag(place);
    int whole = wholeSectors(words);
    boolean keepsCopy = entry != home && whole == sectors && spec.write().allocates();
    traffic.sectors += bitCount(sectors);
    L2Slice slice = slices[home];
    int slot = slice.useForStore(tag, retention, cycle, traffic);
    claim(tag, home, slot, keepsCopy ? entry : home);
    if (keepsCopy) {
      slices[entry].keepCopy(tag, whole, cycle, traffic);
    }
    return Math.max(start, slice.update(tag, slot, words, cycle, traffic));
  }

  /**
   * Updates words of a line in its home slice, and returns when that is served.
   *
   * @param passes how many of its own cycles the slice needs to take in the operands
   * @param chain how many of its own cycles pass before the line can be updated again
   */
  public double atomic(
      long place,
      int words,
      int entry,
      double passes,
      double chain,
      double cycle,
      L2Traffic traffic) {
    int home = SliceMap.home(place);
    int sectors = Request.sectorsOf(words);
    double cycles = passes * spec.sliceCycle();
    // A lone operand fits in its header.
    int flits = bitCount(words) == 1 ? 1 : flits(words);
    double start =
        Math.max(
            travel(entry, home, sectors, flits, cycle, traffic), ports[home].serve(cycle, cycles));
    if (entry != home) {
      start = Math.max(start, ports[entry].serve(cycle, cycles));
    }
    // Lines share a few turnstiles in each slice: only a much-used line keeps one busy.
    Server turnstile =
        turnstiles[home * TURNSTILES + (int) (SliceMap.indexInHome(place) % TURNSTILES)];
    double turn = Math.max(passes, chain) * spec.sliceCycle();
    double served = Math.max(start, turnstile.serve(cycle, turn)) + turn;
    if (slices.length == 0) {
      traffic.dramReads += bitCount(sectors);
      traffic.dramWrites += bitCount(sectors);
      memory.write(home, row(place), bitCount(sectors), cycle);
      return Math.max(served, memory.read(home, row(place), bitCount(sectors), cycle));
    }
    long tag = tag(place);
    L2Slice slice = slices[home];
    traffic.sectors += bitCount(sectors);
    int slot = slice.use(tag, Retention.NORMAL, cycle, traffic);
    claim(tag, home, slot, home);
    served = Math.max(served, slice.fetch(tag, slot, sectors, cycle, traffic));
    served = Math.max(served, slice.update(tag, slot, words, cycle, traffic));
    return entry == home ? served : served + spec.farLatency();
  }

  /** Brings a change in by its entry slice, a flit in a cycle, and returns when it is at home. */
  private double travel(
      int entry, int home, int sectors, int flits, double cycle, L2Traffic traffic) {
    double start = inputs[entry].serve(cycle, flits * spec.sliceCycle());
    if (entry == home) {
      return start;
    }
    // A change takes its share of the link, but does not wait behind the answers to reads.
    cross(home, sectors, cycle, traffic);
    return Math.max(
        start, changeLanes[home].serve(cycle, bitCount(sectors) * spec.crossingCycles()));
  }

  /** Moves sectors into a slice from another partition, and returns when that starts. */
  private double cross(int slice, int sectors, double cycle, L2Traffic traffic) {
    traffic.crossings += bitCount(sectors);
    return links[slice].serve(cycle, bitCount(sectors) * spec.crossingCycles());
  }

  /** Drops the copies of a line that is about to change, except in one slice. */
  private void claim(long tag, int home, int slot, int spared) {
    boolean exclusive = slices[home].isExclusive(slot);
    slices[home].setExclusive(slot, spared == home);
    if (exclusive) {
      return;
    }
    int first = columnOf[home] * partitions;
    for (int slice = first; slice < first + partitions; slice++) {
      if (slice != home && slice != spared) {
        slices[slice].dropCopy(tag);
      }
    }
  }

  private Stream<Server> allServers() {
    return Stream.of(ports, inputs, links, changeLanes, turnstiles).flatMap(Arrays::stream);
  }

  private static Server[] servers(int count) {
    return Stream.generate(Server::new).limit(count).toArray(Server[]::new);
  }

  private long tag(long place) {
    int home = SliceMap.home(place);
    return SliceMap.indexInHome(place) + (home - columnOf[home] * partitions) * HOME_STRIDE;
  }

  private long row(long place) {
    return SliceMap.indexInHome(place) / spec.interleaveLines();
  }
}
