package io.github.warpsim.memory.internal.space;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.internal.space.WarpAccess;
import io.github.warpsim.core.spi.LanePattern;
import io.github.warpsim.ptx.StateSpace;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Holds the log, the overlay and the bulk copies to a plain array of bytes for each view. */
class GlobalSpaceProperties {
  /** Accesses straddle the end of the first page. */
  private static final int WINDOW = 2048;

  private static final int START = Allocation.PAGE_BYTES - WINDOW / 2;

  @Property(seed = "1", tries = 100)
  void anSmSeesItsOwnStoresAtOnceAndOthersAfterTheCommit(
      @ForAll long seed, @ForAll boolean sharedWithHost) {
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
    byte[] own = new byte[size];
    byte[] committed = own.clone();
    for (int step = 0; step < 40; step++) {
      WarpAccess store = access(buffer, random);
      writer.store(store);
      forEachByte(store, (offset, value) -> own[offset] = (byte) value);
      if (random.nextInt(8) == 0) {
        boolean changed = writer.commit(true, atomic -> {});
        assertThat(changed || Arrays.equals(own, committed)).isTrue();
        committed = own.clone();
      }
      assertLoads(writer, access(buffer, random), own);
      assertLoads(other, access(buffer, random), committed);
    }
  }

  private static void assertLoads(GlobalSpace space, WarpAccess load, byte[] expected) {
    space.load(load);
    forEachByte(load, (offset, value) -> assertThat((byte) value).isEqualTo(expected[offset]));
  }

  /** Returns an access whose lanes are in a row, all alike or scattered, with random data. */
  private static WarpAccess access(Allocation buffer, SplittableRandom random) {
    WarpAccess access = new WarpAccess();
    access.bytes = 1 << random.nextInt(5);
    int elements = WINDOW / access.bytes;
    int first = random.nextInt(elements - 32);
    int shape = random.nextInt(3);
    long[] addresses = new long[32];
    Arrays.setAll(
        addresses,
        lane ->
            buffer.start()
                + START
                + (long) access.bytes
                    * (shape == 2 ? random.nextInt(elements) : first + shape * lane));
    int[] masks = {-1, 0x00FFFF00, random.nextInt() | 1};
    access.pattern = new LanePattern();
    access.base = access.pattern.set(masks[random.nextInt(3)], addresses);
    access.space = StateSpace.GLOBAL;
    access.buffer = buffer;
    access.useData(random.ints(128).toArray(), 0, new int[] {96, 0, 64, 32});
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
