package io.github.warpsim.device.journal;

import io.github.warpsim.core.internal.sampling.Recent;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A list that only grows, and in which the rounds of a loop take almost no memory. An entry is a
 * template and a few numbers, such as its start. Each full block of entries is kept as its distinct
 * templates and the compressed steps of those numbers. It is meant to be read roughly in order.
 *
 * @param <T> an entry of a report
 */
public final class PackedList<T> extends AbstractList<T> implements RandomAccess {
  static final int BLOCK_ENTRIES = 4096;
  private static final int MOST_UNPACKED = 8;

  private final Packing<T> packing;
  private final List<Block<T>> blocks = new ArrayList<>();
  private final List<T> tail = new ArrayList<>();
  private final Map<Integer, List<T>> unpacked =
      Collections.synchronizedMap(new Recent<>(MOST_UNPACKED));

  /** A row is a template's number, and how far each number is from the template's last row. */
  private static final class Block<T> {
    final List<T> templates;
    final byte[] rows;

    Block(List<T> templates, byte[] rows) {
      this.templates = templates;
      this.rows = rows;
    }
  }

  /** Makes an empty list. */
  public PackedList(Packing<T> packing) {
    this.packing = packing;
  }

  @Override
  public boolean add(T entry) {
    tail.add(entry);
    if (tail.size() == BLOCK_ENTRIES) {
      blocks.add(pack(tail));
      tail.clear();
    }
    return true;
  }

  @Override
  public T get(int index) {
    int packed = blocks.size() * BLOCK_ENTRIES;
    return index < 0 || index >= packed
        ? tail.get(index - packed)
        : unpacked
            .computeIfAbsent(index / BLOCK_ENTRIES, number -> unpack(blocks.get(number)))
            .get(index % BLOCK_ENTRIES);
  }

  @Override
  public int size() {
    return blocks.size() * BLOCK_ENTRIES + tail.size();
  }

  /** Returns an unmodifiable list of the entries so far. */
  public List<T> snapshot() {
    return snapshot(List.of());
  }

  /** Returns the same with some more entries at its end. */
  List<T> snapshot(List<T> more) {
    PackedList<T> copy = new PackedList<>(packing);
    copy.blocks.addAll(blocks);
    copy.tail.addAll(tail);
    copy.addAll(more);
    return Collections.unmodifiableList(copy);
  }

  /** Returns the size of the compressed rows. */
  long packedBytes() {
    return blocks.stream().mapToLong(block -> block.rows.length).sum();
  }

  private Block<T> pack(List<T> entries) {
    Map<T, Integer> known = packing.newTemplateMap();
    List<T> templates = new ArrayList<>();
    List<long[]> latest = new ArrayList<>();
    ByteBuffer rows = ByteBuffer.allocate(entries.size() * (1 + packing.numbers()) * Long.BYTES);
    for (T entry : entries) {
      long[] numbers = new long[packing.numbers()];
      T template = packing.split(entry, numbers);
      int number = known.computeIfAbsent(template, first -> templates.size());
      if (number == templates.size()) {
        templates.add(template);
        latest.add(new long[numbers.length]);
      }
      long[] before = latest.set(number, numbers);
      rows.putLong(number);
      for (int i = 0; i < numbers.length; i++) {
        rows.putLong(numbers[i] - before[i]);
      }
    }
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(compressed)) {
      out.write(rows.array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Block<>(List.copyOf(templates), compressed.toByteArray());
  }

  private List<T> unpack(Block<T> block) {
    LongBuffer rows;
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(block.rows))) {
      rows = ByteBuffer.wrap(in.readAllBytes()).asLongBuffer();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    long[][] latest = new long[block.templates.size()][packing.numbers()];
    List<T> entries = new ArrayList<>(BLOCK_ENTRIES);
    while (rows.hasRemaining()) {
      int number = (int) rows.get();
      for (int i = 0; i < latest[number].length; i++) {
        latest[number][i] += rows.get();
      }
      entries.add(packing.join(block.templates.get(number), latest[number]));
    }
    return entries;
  }
}
