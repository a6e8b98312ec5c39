package io.github.warpsim.cache;

import static io.github.warpsim.cache.SectoredCache.ABSENT;

import io.github.warpsim.cache.internal.RefetchSampler;
import io.github.warpsim.core.spi.Request;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A cache beside an SM: for data, textures or constants. A miss takes its line at once, so a second
 * load of a sector that is on its way is a hit, as Nsight Compute counts it, but waits for the
 * fill. The time of a fill is reported later, through {@link #arrived}; an {@link Uplink} does
 * that. Words that a store has left in the cache can be read back even if the rest of their sector
 * is missing.
 */
public final class L1Cache {
  /** The answer of {@link #readyAt} while the time of a fill is not known. */
  public static final long UNKNOWN = -1;

  // A slot's note, from the lowest bit: the sectors that may still be in flight, whether
  // writtenWords holds anything for it, the number of fills whose time is not yet known, and when
  // the others have all arrived.
  private static final long PARTLY_WRITTEN = 1 << 4;
  private static final long ONE_PENDING = 1 << 5;
  private static final int ARRIVAL_SHIFT = 24;
  private static final long PENDING = (1 << ARRIVAL_SHIFT) - ONE_PENDING;

  private final SectoredCache tags;
  private final FillPolicy fill;
  private final WriteBacks writeBacks;

  private final RefetchSampler history;
  private int[] writtenWords = {};
  private int refetched;
  private int loads;
  private int stores;

  private int slot = ABSENT;
  private int hits;
  private int prefetchedHits;
  private int epoch;
  private @Nullable LongConsumer evictions;

  /** Receives the dirty sectors that leave the cache. */
  public interface WriteBacks {
    /** Receives some sectors of a line, as four bits. */
    void write(long line, int sectors);
  }

  /** Makes an empty cache, which must have at least one line. */
  public L1Cache(CacheSpec spec, FillPolicy fill, WriteBacks writeBacks) {
    this.tags = new SectoredCache(spec);
    this.fill = fill;
    this.writeBacks = writeBacks;
    history = new RefetchSampler(spec.lines());
  }

  /**
   * Looks up words of a line and returns the sectors to fetch from the next level. If there are
   * any, and {@link #slot} is not absent, the caller owes a call of {@link #arrived}.
   */
  public int load(long line, int words, Retention retention, long cycle) {
    loads++;
    int wanted = Request.sectorsOf(words);
    int used = tags.use(line, retention);
    slot = used;
    hits = 0;
    prefetchedHits = 0;
    if (used == ABSENT) {
      return wanted;
    }
    long note = noteOf(used);
    int valid = tags.valid(used);
    int unwritten =
        (note & PARTLY_WRITTEN) == 0 ? wanted : Request.sectorsOf(words & ~writtenWords[used]);
    int missing = unwritten & ~valid;
    hits = wanted & ~missing;
    prefetchedHits = tags.usePrefetched(used, hits);
    if (missing == 0) {
      return 0;
    }
    int fetched = (missing | fill.sectors(missing)) & ~valid & SectoredCache.ALL_SECTORS;
    boolean underWay = (note & PENDING) != 0 || note >>> ARRIVAL_SHIFT > cycle;
    tags.setNote(
        used, ((underWay ? note : note & ~SectoredCache.ALL_SECTORS) | fetched) + ONE_PENDING);
    tags.mark(used, fetched, 0);
    refetched += history.note(line, fetched);
    return fetched;
  }

  /**
   * Loads a whole line for a prefetcher, as {@link #load} does, but leaves one that is there alone.
   */
  public int prefetch(long line, long cycle) {
    int found = tags.find(line);
    if (found != ABSENT && tags.valid(found) == SectoredCache.ALL_SECTORS) {
      return 0;
    }
    int fetched = load(line, -1, Retention.NORMAL, cycle);
    tags.markPrefetched(slot, fetched);
    return fetched;
  }

  /** Reports each line that is replaced from now on. */
  public void onEviction(LongConsumer listener) {
    evictions = listener;
    tags.nameEvictions();
  }

  /** Returns how many prefetched sectors the last load was the first to use. */
  public int prefetchedHits() {
    return prefetchedHits;
  }

  /** Returns the slot of the last load's line, or {@link SectoredCache#ABSENT}. */
  public int slot() {
    return slot;
  }

  /** Returns the sectors that the last load found. */
  public int hits() {
    return hits;
  }

  /** Returns when the sectors that the last load found are there, or {@link #UNKNOWN}. */
  public long readyAt() {
    if (hits == 0 || (tags.note(slot) & hits) == 0) {
      return 0;
    }
    return (tags.note(slot) & PENDING) != 0 ? UNKNOWN : arrivesAt(slot);
  }

  /** Returns an estimate of the sectors fetched for a second time since this was last asked. */
  public int takeRefetched() {
    int sectors = refetched;
    refetched = 0;
    return sectors;
  }

  /** Reports when a slot's oldest pending fill arrives. */
  public void arrived(int slot, long cycle) {
    long later = Math.max(0, cycle - arrivesAt(slot));
    tags.setNote(slot, tags.note(slot) - ONE_PENDING + (later << ARRIVAL_SHIFT));
  }

  /** Returns when the reported fills of a slot have all arrived. */
  public long arrivesAt(int slot) {
    return tags.note(slot) >>> ARRIVAL_SHIFT;
  }

  /** Writes words of a line, and returns whether the store goes on to the next level. */
  public boolean store(long line, int words, WritePolicy policy, Retention retention) {
    if (!policy.keepsLine()) {
      invalidate(line);
      return true;
    }
    stores++;
    int target = tags.use(line, policy.allocates() ? retention : Retention.NO_ALLOCATE);
    if (target == ABSENT) {
      return true;
    }
    long note = noteOf(target);
    int sectors = Request.sectorsOf(words);
    int whole = SlicedL2.wholeSectors(words);
    note &= ~whole;
    if ((sectors & ~whole & ~tags.valid(target)) != 0) {
      whole = SlicedL2.wholeSectors(remember(target, words, note));
      note |= PARTLY_WRITTEN;
    }
    tags.setNote(target, note);
    tags.mark(target, whole, policy.writesThrough() ? 0 : sectors);
    return policy.writesThrough();
  }

  /**
   * At the first load of an epoch, starts a {@link io.github.warpsim.cache.internal.ReadAhead} if
   * the last epoch had enough look-ups.
   */
  void anticipate(int currentEpoch) {
    if (epoch != currentEpoch) {
      epoch = currentEpoch;
      tags.anticipate(loads + stores);
      tags.anticipateSlots(loads);
      loads = 0;
      stores = 0;
    }
  }

  /** Writes back every dirty line. */
  public void writeBackAll() {
    for (int each = 0; each < tags.slots(); each++) {
      if (tags.dirty(each) != 0) {
        writeBacks.write(tags.line(each), tags.dirty(each));
        tags.clean(each);
      }
    }
  }

  /** Drops every line that holds nothing dirty. */
  public void dropCleanLines() {
    for (int each = 0; each < tags.slots(); each++) {
      if (tags.dirty(each) == 0) {
        tags.evict(each);
      }
    }
  }

  /** Drops a line, if it is there. */
  public void invalidate(long line) {
    int found = tags.find(line);
    if (found != ABSENT) {
      tags.evict(found);
      writeBackEvicted();
    }
  }

  /** Finishes the use of a slot, and returns its note as it applies to the line now there. */
  private long noteOf(int used) {
    if (!tags.allocated()) {
      return tags.note(used);
    }
    if (evictions != null && tags.evictedLine() >= 0) {
      evictions.accept(tags.evictedLine());
    }
    writeBackEvicted();
    return tags.note(used) & ~PARTLY_WRITTEN;
  }

  /** Adds to the words written in a slot's incomplete sectors, and returns them all. */
  private int remember(int target, int words, long note) {
    if (writtenWords.length == 0) {
      writtenWords = new int[tags.slots()];
    }
    int all = (note & PARTLY_WRITTEN) == 0 ? words : words | writtenWords[target];
    writtenWords[target] = all;
    return all;
  }

  private void writeBackEvicted() {
    if (tags.evictedDirty() != 0) {
      writeBacks.write(tags.evictedLine(), tags.evictedDirty());
    }
  }
}
