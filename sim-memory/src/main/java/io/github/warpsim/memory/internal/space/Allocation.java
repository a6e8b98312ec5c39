package io.github.warpsim.memory.internal.space;

import io.github.warpsim.core.spi.ByteSet;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.core.spi.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A buffer that kernels can address. Its bytes are in heap pages that are made when first needed,
 * or in a buffer that is shared with the host. Different threads may use different pages at once.
 */
public final class Allocation {
  /** Where the bytes are, as the device sees it. */
  public enum Kind {
    DEVICE,
    /** Pinned or mapped host memory, reached over the host link. */
    HOST
  }

  /** Consecutive bytes. */
  public record Run(long offset, long bytes) {}

  /** Unwritten bytes beyond this many runs count as written. */
  private static final int MOST_RUNS = 1 << 16;

  /** The bytes of a heap page. */
  public static final int PAGE_BYTES = Pages.BYTES;

  /** The most bytes of each buffer of an allocation that is shared with the host. */
  public static final int SHARED_CHUNK_BYTES = 1 << 30;

  private final Region region;
  private final Pages pages;
  private final ByteBuffer @Nullable [] shared;

  /** The buffers but the last have one size, a power of two. */
  private final int chunkShift;

  private long lastRead;
  private long lastWritten;
  private @Nullable BitSet hostWrites;
  private long version;
  private @Nullable Fill lastFill;

  /** A range that has been filled, and the version that this gave the buffer. */
  private record Fill(long offset, long count, byte value, long version) {}

  /** The bytes of a buffer that is shared with the host, as of its {@link #version}. */
  private @Nullable Snapshot seen;

  /** Null if all its bytes count as written. */
  private @Nullable ByteSet written;

  /** The latest launch whose check asked for {@link #written}. */
  private long lastTracked;

  /** The latest launch that wrote it while its check added the stores to {@link #written}. */
  private long lastTrackedWriter;

  Allocation(String name, long start, long bytes, Kind kind, @Nullable List<ByteBuffer> chunks) {
    region = new Region(name, start, bytes, kind == Kind.HOST);
    chunkShift =
        Integer.numberOfTrailingZeros(
            chunks != null && chunks.size() > 1 ? chunks.get(0).remaining() : SHARED_CHUNK_BYTES);
    pages = new Pages(chunks == null ? bytes : 0);
    shared =
        chunks == null
            ? null
            : chunks.stream()
                .map(chunk -> chunk.slice().order(ByteOrder.LITTLE_ENDIAN))
                .toArray(ByteBuffer[]::new);
  }

  public Region region() {
    return region;
  }

  public long start() {
    return region.start();
  }

  public long bytes() {
    return region.bytes();
  }

  /** Tells whether the CPU can reach its bytes: it is pinned, registered or managed. */
  public boolean isHostVisible() {
    return shared != null || region.inHostMemory();
  }

  /** Returns the number of the latest launch that read it, from 1; or 0. */
  public long lastRead() {
    return lastRead;
  }

  /** Returns the number of the latest launch that wrote it, from 1; or 0. */
  public long lastWritten() {
    return lastWritten;
  }

  /**
   * Returns a number that stays the same only while its bytes do. The host writes shared memory
   * unseen, so that is compared with a copy.
   */
  public long version() {
    if (shared != null && (seen == null || !seen.matches(this))) {
      seen = new Snapshot(this);
      version++;
    }
    version += shared == null && pages.changed ? 1 : 0;
    pages.changed = false;
    return version;
  }

  /** Tells whether the host can write it without a call. */
  public boolean isShared() {
    return shared != null;
  }

  /** Tells whether the page at an offset is known to hold only zeros. */
  boolean holdsZeros(long offset) {
    return shared == null && pages.holdsZeros(offset);
  }

  /** Notes a launch that is not executed, and whose stores are all in place already. */
  void touchAgain(long launch) {
    lastTrackedWriter = lastTrackedWriter == lastWritten ? launch : lastTrackedWriter;
    lastWritten = launch;
  }

  /** SMs may race here, but all write the same number. */
  void touch(long launch, boolean writes) {
    if (writes && lastWritten != launch) {
      pages.changed = true;
      forgetIfUntracked(launch);
      lastWritten = launch;
      lastTrackedWriter = lastTracked == launch ? launch : lastTrackedWriter;
    } else if (!writes && lastRead != launch) {
      lastRead = launch;
    }
  }

  /** Returns the bytes of this small buffer that the host writes from now on. */
  BitSet trackHostWrites() {
    hostWrites = new BitSet();
    return hostWrites;
  }

  /** Makes its bytes count as garbage until the host or a checked launch writes them. */
  public void assumeUnwritten() {
    written = new ByteSet(bytes());
  }

  /** Returns the written bytes, for a launch to add its stores to; null if all count as written. */
  @Nullable ByteSet written(long launch) {
    forgetIfUntracked(launch);
    lastTracked = launch;
    lastTrackedWriter = lastWritten == launch ? launch : lastTrackedWriter;
    return written;
  }

  /** Makes sure that it has a set of written bytes, unless the host can write it unseen. */
  void startTracking(long launch) {
    forgetIfUntracked(launch);
    if (written == null && shared == null && !region.inHostMemory()) {
      written = new ByteSet(bytes());
      written.add(0, bytes());
      lastTrackedWriter = lastWritten == launch ? lastTrackedWriter : lastWritten;
    }
  }

  /**
   * Returns the runs of bytes within a range that are known to be unwritten, counted from its
   * start.
   */
  public List<Run> unwritten(long offset, long count) {
    forgetIfUntracked(0);
    ByteSet known = written;
    List<Run> runs = new ArrayList<>();
    for (long at = offset, end = offset + count;
        known != null && at < end && runs.size() < MOST_RUNS; ) {
      long first = known.next(false, at, end);
      at = known.next(true, first, end);
      if (first < at) {
        runs.add(new Run(first - offset, at - first));
      }
    }
    return runs;
  }

  /** Makes some runs from an offset on count as unwritten, as a copy of unwritten bytes does. */
  public void markUnwritten(long offset, List<Run> runs) {
    if (runs.isEmpty()) {
      return;
    }
    startTracking(0);
    pages.changed = true;
    for (int i = 0; written != null && i < runs.size(); i++) {
      written.remove(
          offset + runs.get(i).offset(), offset + runs.get(i).offset() + runs.get(i).bytes());
    }
  }

  /** Tells whether all of a range counts as written, between launches. */
  public boolean isWritten(long offset, long count) {
    return written == null
        || lastWritten != lastTrackedWriter
        || written.containsAll(offset, offset + count);
  }

  /** A launch goes on unchecked, so whatever it has begun to write counts as wholly written. */
  void stopTracking(long launch) {
    lastTracked = lastTracked == launch ? 0 : lastTracked;
    if (lastWritten >= launch) {
      written = null;
    }
  }

  /** An earlier launch that wrote it with no check watching may have written any part. */
  private void forgetIfUntracked(long launch) {
    long writer = lastWritten;
    if (writer != launch && writer != lastTrackedWriter) {
      written = null;
    }
  }

  private void noteHostWrite(long offset, long count) {
    if (count == bytes()) {
      written = null;
    } else if (written != null) {
      written.add(offset, offset + count);
    }
    if (hostWrites != null) {
      hostWrites.set((int) offset, (int) (offset + count));
    }
  }

  /** Returns what undoes, once, the launches from now on: their stores and their traces. */
  public Runnable checkpoint() {
    Runnable restorePages = pages.checkpoint();
    ByteBuffer[] chunks = shared == null ? new ByteBuffer[0] : shared;
    byte[][] savedChunks = new byte[chunks.length][];
    for (int i = 0; i < chunks.length; i++) {
      savedChunks[i] = new byte[chunks[i].limit()];
      chunks[i].get(0, savedChunks[i]);
    }
    long read = lastRead;
    long wrote = lastWritten;
    return () -> {
      restorePages.run();
      for (int i = 0; i < chunks.length; i++) {
        chunks[i].put(0, savedChunks[i]);
      }
      lastRead = read;
      lastWritten = wrote;
    };
  }

  /** Copies the remaining bytes of {@code source} in, and advances it. */
  public void write(long offset, ByteBuffer source) {
    Objects.checkFromIndexSize(offset, source.remaining(), bytes());
    noteHostWrite(offset, source.remaining());
    put(offset, source);
  }

  /** Copies bytes in. Those that are there already leave its version as it is. */
  void put(long offset, ByteBuffer source) {
    for (long at = offset; source.hasRemaining(); ) {
      int run = run(at, source.remaining());
      ByteBuffer part = source.slice(source.position(), run).order(ByteOrder.LITTLE_ENDIAN);
      if (shared != null) {
        chunk(shared, at).put(inChunk(at), part, 0, run);
      } else if (run == 1) {
        if (part.get(0) != (byte) (word(at & ~3) >> 8 * (at & 3))) {
          setNarrow(at, 1, part.get());
        }
      } else if (pages.changed
          || !part.asIntBuffer()
              .equals(IntBuffer.wrap(pages.readable(at), Pages.index(at), run / 4))) {
        part.asIntBuffer().get(pages.writable(at), Pages.index(at), run / 4);
      }
      source.position(source.position() + run);
      at += run;
    }
  }

  /** Fills the remaining bytes of {@code target}, and advances it. */
  public void read(long offset, ByteBuffer target) {
    Objects.checkFromIndexSize(offset, target.remaining(), bytes());
    for (long at = offset; target.hasRemaining(); ) {
      int run = run(at, target.remaining());
      ByteBuffer part = target.slice(target.position(), run).order(ByteOrder.LITTLE_ENDIAN);
      if (shared != null) {
        part.put(0, chunk(shared, at), inChunk(at), run);
      } else if (run == 1) {
        part.put((byte) (word(at & ~3) >> 8 * (at & 3)));
      } else {
        part.asIntBuffer().put(pages.readable(at), Pages.index(at), run / 4);
      }
      target.position(target.position() + run);
      at += run;
    }
  }

  /** Returns the bytes to move next: whole words up to the page's end, or else a single byte. */
  private static int run(long offset, int wanted) {
    int toPageEnd = PAGE_BYTES - (int) (offset & PAGE_BYTES - 1);
    return (offset & 3) != 0 || wanted < 4 ? 1 : Math.min(wanted & ~3, toPageEnd);
  }

  /** Replaces every word by what a rule gives for its number. Its size must be whole words. */
  public void generate(LongToIntFunction words) {
    noteHostWrite(0, bytes());
    for (long offset = 0; offset < bytes(); offset += Integer.BYTES) {
      setWord(offset, words.applyAsInt(offset / Integer.BYTES));
    }
  }

  /** Sets a range to one byte. */
  public void fill(long offset, long count, byte value) {
    Objects.checkFromIndexSize(offset, count, bytes());
    noteHostWrite(offset, count);
    if (shared == null && new Fill(offset, count, value, version()).equals(lastFill)) {
      return;
    }
    byte[] pattern = new byte[(int) Math.min(count, PAGE_BYTES)];
    Arrays.fill(pattern, value);
    for (long at = offset, end = offset + count; at < end; ) {
      int run = (int) Math.min(end - at, PAGE_BYTES - (at & PAGE_BYTES - 1));
      if (value != 0 || !holdsZeros(at)) {
        write(at, ByteBuffer.wrap(pattern, 0, run));
      }
      at += run;
    }
    lastFill = shared == null ? new Fill(offset, count, value, version()) : null;
  }

  /** Returns the word at an aligned offset; its bytes past the end read as zeros. */
  int word(long offset) {
    return shared == null
        ? pages.readable(offset)[Pages.index(offset)]
        : sharedWord(shared, offset);
  }

  private int sharedWord(ByteBuffer[] chunks, long offset) {
    if (offset + 4 <= bytes()) {
      return chunk(chunks, offset).getInt(inChunk(offset));
    }
    int value = 0;
    for (long at = offset; at < bytes(); at++) {
      value |= (chunk(chunks, at).get(inChunk(at)) & 0xFF) << 8 * (at & 3);
    }
    return value;
  }

  void setWord(long offset, int value) {
    if (shared == null) {
      pages.writable(offset)[Pages.index(offset)] = value;
    } else {
      chunk(shared, offset).putInt(inChunk(offset), value);
    }
  }

  /** Stores one or two bytes at an offset that is aligned to them. */
  void setNarrow(long offset, int count, int value) {
    if (shared == null) {
      setWord(offset & ~3, Words.insert(word(offset & ~3), offset, count, value));
    } else if (count == 1) {
      chunk(shared, offset).put(inChunk(offset), (byte) value);
    } else {
      chunk(shared, offset).putShort(inChunk(offset), (short) value);
    }
  }

  /**
   * Returns the heap page that holds both offsets, to be read at {@link Pages#index}; null if there
   * is no one such page.
   */
  int @Nullable [] page(long first, long last) {
    return inOnePage(first, last) ? pages.readable(first) : null;
  }

  private boolean inOnePage(long first, long last) {
    return shared == null && (first ^ last) >> Pages.SHIFT == 0;
  }

  /** Loads words so many bytes apart. */
  void getWords(long offset, int stride, int[] words, int to, int count) {
    if (stride == Integer.BYTES && inOnePage(offset, offset + 4L * count - 1)) {
      System.arraycopy(pages.readable(offset), Pages.index(offset), words, to, count);
      return;
    }
    for (int i = 0; i != count; i++) {
      words[to + i] = word(offset + (long) stride * i);
    }
  }

  /** Loads a word for each lane of a pattern, into the words from a place on. */
  void gather(long base, LanePattern pattern, int[] words, int to) {
    if (shared == null) {
      pages.gather(base, pattern, words, to);
      return;
    }
    for (int todo = pattern.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      words[to + lane] = sharedWord(shared, base + pattern.offset(lane));
    }
  }

  /** Stores words so many bytes apart, in their order. */
  void setWords(long offset, int stride, int[] words, int from, int count) {
    if (stride == Integer.BYTES && inOnePage(offset, offset + 4L * count - 1)) {
      System.arraycopy(words, from, pages.writable(offset), Pages.index(offset), count);
      return;
    }
    for (int i = 0; i != count; i++) {
      setWord(offset + (long) stride * i, words[from + i]);
    }
  }

  /**
   * Makes the page that a store is about to need, so that this is not left to the one thread that
   * applies stores.
   */
  void prepare(long offset) {
    if (shared == null) {
      pages.prepare(offset);
    }
  }

  private ByteBuffer chunk(ByteBuffer[] chunks, long offset) {
    return chunks[(int) (offset >>> chunkShift)];
  }

  private int inChunk(long offset) {
    return (int) (offset & (1L << chunkShift) - 1);
  }
}
