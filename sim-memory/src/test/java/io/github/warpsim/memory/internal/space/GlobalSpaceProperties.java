package io.github.warpsim.memory.internal.space;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.ptx.StateSpace;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.function.LongToIntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Holds the log, the overlay and the bulk copies to a plain array of bytes for each view. */
class GlobalSpaceProperties {
  /** Accesses straddle the end of the first page. */
  private static final int WINDOW = 2048;

  private static final int START = Allocation.PAGE_BYTES - WINDOW / 2;

  @Property(seed = "1", tries = 100)
  void anSmSeesItsOwnStoresAtOnceAndOthersAfterTheCommit(
      @ForAll long seed, @ForAll boolean sharedWithHost, @ForAll boolean generated) {
    SplittableRandom random = new SplittableRandom(seed);
    DeviceMemory memory = new DeviceMemory();
    int size = START + WINDOW;
    Allocation buffer =
        memory.place(
            "b",
            1L << 40,
            size,
            Allocation.Kind.DEVICE,
            sharedWithHost ? List.of(ByteBuffer.allocate(size)) : null);
    GlobalSpace writer = new GlobalSpace(memory);
    GlobalSpace other = new GlobalSpace(memory);
    byte[] own = generated ? generate(buffer) : new byte[size];
    assertLoads(other, access(buffer, random), own);
    byte[] committed = own.clone();
    for (int step = 0; step < 40; step++) {
      WarpAccess store = access(buffer, random);
      if (store.bytes == Integer.BYTES && random.nextBoolean()) {
        store.update = (old, operand, comparand) -> old ^ operand;
        writer.reduce(buffer, store);
        forEachByte(store, (offset, value) -> own[offset] ^= (byte) value);
      } else {
        writer.store(store);
        forEachByte(store, (offset, value) -> own[offset] = (byte) value);
      }
      if (random.nextInt(8) == 0) {
        boolean changed = writer.commit(true, atomic -> {});
        assertThat(changed || Arrays.equals(own, committed)).isTrue();
        committed = own.clone();
      }
      assertLoads(writer, access(buffer, random), own);
      assertLoads(other, access(buffer, random), committed);
    }
  }

  @Property(seed = "1", tries = 20)
  void aCheckpointBringsBackEveryPage(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    DeviceMemory memory = new DeviceMemory();
    Allocation buffer = memory.place("b", 1L << 40, START + WINDOW, Allocation.Kind.DEVICE, null);
    byte[] saved = generate(buffer);
    buffer.fill(START, 3, (byte) 0);
    Arrays.fill(saved, START, START + 3, (byte) 0);
    Runnable restore = buffer.checkpoint();
    GlobalSpace space = new GlobalSpace(memory);
    for (int step = 0; step < 10; step++) {
      space.store(access(buffer, random));
    }
    space.commit(false, atomic -> {});
    restore.run();
    ByteBuffer whole = ByteBuffer.allocate(saved.length);
    buffer.read(0, whole);
    assertThat(whole.array()).isEqualTo(saved);
  }

  @Property(seed = "1", tries = 20)
  void aTrialThatIsTakenBackLeavesNoTrace(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    DeviceMemory memory = new DeviceMemory();
    Allocation buffer = memory.place("b", 1L << 40, START + WINDOW, Allocation.Kind.DEVICE, null);
    byte[] saved = generate(buffer);
    GlobalSpace space = new GlobalSpace(memory);
    memory.undo.active = true;
    for (int step = 0; step < 2000; step++) {
      WarpAccess access = access(buffer, random);
      access.update = (old, operand, comparand) -> old + operand;
      if (access.bytes == Integer.BYTES && random.nextBoolean()) {
        space.reduce(buffer, access);
      } else {
        space.store(access);
      }
    }
    space.commit(false, atomic -> {});
    assertThat(memory.undo.bytes()).isGreaterThan(Allocation.PAGE_BYTES);
    memory.undo.end(false, memory);
    ByteBuffer whole = ByteBuffer.allocate(saved.length);
    buffer.read(0, whole);
    assertThat(whole.array()).isEqualTo(saved);
  }

  /** Fills a buffer by a rule, and returns its bytes. */
  private static byte[] generate(Allocation buffer) {
    LongToIntFunction rule = number -> (int) (number * 0x9E3779B1L + 1);
    buffer.generate(rule);
    ByteBuffer bytes = ByteBuffer.allocate((int) buffer.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      bytes.putInt(rule.applyAsInt(bytes.position() / 4));
    }
    return bytes.array();
  }

  private static void assertLoads(GlobalSpace space, WarpAccess load, byte[] expected) {
    if (!space.loadRun(load)) {
      space.load(load);
    }
    forEachByte(load, (offset, value) -> assertThat((byte) value).isEqualTo(expected[offset]));
  }

  /** Returns an access whose lanes are evenly spaced, in rows or scattered, with random data. */
  private static WarpAccess access(Allocation buffer, SplittableRandom random) {
    int bytes = 1 << random.nextInt(5);
    int elements = WINDOW / bytes;
    int step = random.nextBoolean() ? 1 : random.nextInt(-3, 4);
    int first = random.nextInt(elements - 31 * Math.abs(step)) + Math.max(0, -31 * step);
    int width = 8 << random.nextInt(2);
    int[] rows =
        random.ints(4, 0, elements - width).map(start -> start & -1 << first % 3).toArray();
    IntUnaryOperator element =
        switch (random.nextInt(4)) {
          case 0 -> lane -> random.nextInt(elements);
          case 1 -> lane -> rows[lane / width] + lane % width;
          default -> lane -> first + step * lane;
        };
    int[] masks = {-1, 0x00FFFF00, random.nextInt() | 1};
    return access(buffer, bytes, masks[random.nextInt(3)], element, random.ints(128).toArray());
  }

  private static WarpAccess access(
      Allocation buffer, int bytes, int mask, IntUnaryOperator element, int[] data) {
    long[] addresses = new long[32];
    Arrays.setAll(
        addresses, lane -> buffer.start() + START + (long) bytes * element.applyAsInt(lane));
    WarpAccess access = new WarpAccess();
    access.bytes = bytes;
    access.pattern = new LanePattern();
    access.base = access.pattern.set(mask, addresses);
    access.runLanes = LaneCopies.runLanes(access);
    access.space = StateSpace.GLOBAL;
    access.buffer = buffer;
    access.useData(data, 0, new int[] {96, 0, 64, 32});
    return access;
  }

  private interface ByteVisitor {
    void visit(int offset, int value);
  }

  private static void forEachByte(WarpAccess access, ByteVisitor visitor) {
    for (int todo = access.mask(); todo != 0; todo &= todo - 1) {
      int lane = Integer.numberOfTrailingZeros(todo);
      for (int i = 0; i < access.bytes; i++) {
        visitor.visit((int) access.address(lane) + i, access.word(lane, i / 4) >>> 8 * i);
      }
    }
  }
}
