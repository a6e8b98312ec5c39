package io.github.warpsim.cache;

import static java.lang.Integer.bitCount;

import io.github.warpsim.cache.internal.SliceMap;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Server;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * An L2 in slices, each with its own memory channel. The slices may form partitions, each serving
 * its own SMs. Every line has a home slice, where it is written. An SM of another partition reaches
 * it through the matching slice of its own, which keeps a copy; so data that all SMs read takes
 * room in every partition. Matching slices make an {@link L2Column}, which serves the accesses.
 */
public final class SlicedL2 {
  private final SliceMap map;
  private final L2Column[] columns;

  /** Makes an empty L2 in front of a memory with a channel for each slice. */
  public SlicedL2(L2Spec spec, BackingMemory memory) {
    map = new SliceMap(spec.slices(), spec.partitions(), spec.interleaveLines());
    columns = new L2Column[spec.slices() / spec.partitions()];
    Arrays.setAll(columns, column -> new L2Column(spec, memory, column));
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

  /** Returns the number of the column that holds a place. */
  public static int columnOf(long place) {
    return SliceMap.column(place);
  }

  /** Returns how many columns there are: the slices of one partition. */
  public int columns() {
    return columns.length;
  }

  /** Returns a column by its number. */
  public L2Column column(int number) {
    return columns[number];
  }

  /** Starts again from cycle 0, with the same lines. */
  public void beginLaunch() {
    slices().forEach(L2Slice::beginLaunch);
  }

  /** Drops every line. */
  public void clear() {
    slices().forEach(slice -> slice.lines.clear());
  }

  /** Returns when the links between partitions have carried everything given to them. */
  public double drainedAt() {
    return slices().mapToDouble(slice -> slice.link.freeAt()).max().orElseThrow();
  }

  /** Returns the cycles of work of the busiest slice in this launch. */
  public double busiestSlice() {
    return slices().flatMap(L2Slice::servers).mapToDouble(Server::busy).max().orElseThrow();
  }

  private Stream<L2Slice> slices() {
    return Arrays.stream(columns).flatMap(column -> Arrays.stream(column.slices));
  }
}
