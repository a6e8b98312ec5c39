package io.github.warpsim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.warpsim.core.CacheConfig;
import io.github.warpsim.files.json.JsonFile;
import io.github.warpsim.files.json.JsonValue;
import io.github.warpsim.runtime.CacheStart;
import io.github.warpsim.runtime.CudaError;
import io.github.warpsim.runtime.CudaException;
import io.github.warpsim.runtime.DeviceModule;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.MemcpyKind;
import io.github.warpsim.runtime.Memory;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The Java API on real chips, which the runtime's own tests may not depend on. */
class JavaApiTest {
  private final Simulator gpu = Simulator.builder("h100").build();
  private final Memory memory = gpu.memory();
  private final DeviceModule module = gpu.load(RunTest.KERNELS);
  private final Kernel scale = module.kernel("scale");

  @AfterEach
  void close() {
    gpu.close();
  }

  @Test
  void copiesLaunchesAndReports() {
    Pointer data = memory.upload("data", new float[] {1, 2, 3});
    scale.launch(LaunchConfig.of(1, 3), data, 2);
    assertThat(memory.downloadFloats(data, 3)).containsExactly(2, 4, 6);
    assertThat(gpu.report().transfers()).extracting(t -> t.launchesBefore()).containsExactly(0, 1);
    assertThat(gpu.nanos())
        .isPositive()
        .isCloseTo(gpu.report().totalNanos(), withinPercentage(1e-6));
  }

  @Test
  void aBufferMayExceedTwoGibibytes() {
    Pointer big = memory.malloc("big", 5L << 30).plus((5L << 30) - 4);
    module.kernel("put<int>").launch(LaunchConfig.of(1, 1), big, -7);
    assertThat(memory.downloadInts(big, 1)).containsExactly(-7);
  }

  @Test
  void generateFillsEveryWordByItsNumber() {
    long words = 100_000;
    Pointer big = memory.malloc("big", 4 * words);
    memory.generate(big, number -> Float.floatToIntBits((float) (words - number)));
    Pointer end = big.plus(4 * (words - 3));
    scale.launch(LaunchConfig.of(1, 2), end, 10);
    assertThat(memory.downloadFloats(end, 3)).containsExactly(30, 20, 1);
    refused(CudaError.INVALID_VALUE, () -> memory.generate(end, number -> 0));
    refused(CudaError.INVALID_VALUE, () -> memory.generate(memory.malloc("odd", 6), number -> 0));
  }

  @Test
  void warmingTheCachesHidesNoUninitialisedReadAndCopiesNoUntouchedMemory() {
    try (Simulator warm = Simulator.builder("h100").caches(CacheStart.WARM).check(true).build()) {
      Pointer unset = warm.memory().malloc("unset", 32L << 30);
      warm.load(RunTest.KERNELS).kernel("scale").launch(LaunchConfig.of(1, 1), unset, 2);
      assertThat(warm.report().findings())
          .extracting(ReportedFinding::kind)
          .contains("uninitialized-read");
    }
  }

  @Test
  void memsetSetsBytesAndSymbolsTakeSlices() {
    Pointer out = memory.malloc("out", 16);
    memory.memset(out.plus(1), 0x1AB, 2);
    assertThat(memory.downloadInts(out, 1)).containsExactly(0x00ABAB00);

    module.copyToSymbol("weights", Pointer.to(floats(5, 6)), 8, 4, MemcpyKind.HOST_TO_DEVICE);
    module.kernel("weigh").launch(LaunchConfig.of(1, 4), out);
    assertThat(memory.downloadFloats(out, 4)).containsExactly(0, 5, 6, 0);
  }

  @Test
  void aSliceOfASymbolIsReadBack() {
    module.copyToSymbol("weights", Pointer.to(floats(5, 6)), 8, 4, MemcpyKind.HOST_TO_DEVICE);
    ByteBuffer back = floats(-1, -1);
    module.copyFromSymbol(Pointer.to(back), "weights", 8, 8, MemcpyKind.DEVICE_TO_HOST);
    assertThat(back).isEqualTo(floats(6, 0));
    refused(
        CudaError.INVALID_VALUE,
        () -> module.copyFromSymbol(Pointer.to(back), "weights", 8, 12, MemcpyKind.DEFAULT));
    refused(
        CudaError.INVALID_MEMCPY_DIRECTION,
        () -> module.copyFromSymbol(Pointer.to(back), "weights", 8, 0, MemcpyKind.HOST_TO_DEVICE));
  }

  @Test
  void anAsynchronousCopyIsInOrderWithTheLaunchesAroundIt() {
    Pointer data = memory.upload("data", new float[] {1, 2, 3});
    Pointer copy = memory.malloc("copy", 12);
    scale.launch(LaunchConfig.of(1, 3), data, 2);
    memory.memcpyAsync(copy, data, 12, MemcpyKind.DEVICE_TO_DEVICE);
    scale.launch(LaunchConfig.of(1, 3), data, 2);
    assertThat(memory.downloadFloats(copy, 3)).containsExactly(2, 4, 6);
    assertThat(gpu.report().transfers().get(1).launchesBefore()).isEqualTo(1);
    refused(CudaError.INVALID_VALUE, () -> memory.memcpyAsync(copy, data, 16, MemcpyKind.DEFAULT));
  }

  @Test
  void checkingWithinTheBudgetUndoesEitherOtherChoice() {
    for (boolean whole : new boolean[] {false, true}) {
      try (Simulator own = Simulator.builder("h100").check(whole).checkWithinBudget().build()) {
        Kernel kernel = own.load(RunTest.KERNELS).kernel("scale");
        Pointer data = own.memory().upload("data", new float[] {1});
        IntStream.range(0, 12).forEach(round -> kernel.launch(LaunchConfig.of(1, 1), data, 2));
        assertThat(own.report().launches().get(0).uncheckedInstructions()).isZero();
        assertThat(own.report().launches().get(11).uncheckedInstructions()).isPositive();
      }
    }
  }

  @Test
  void misuseGivesCudasErrorAndChangesNothing() {
    Pointer data = memory.upload("data", new int[] {1, 2, 3, 4});
    Pointer pinned = memory.hostAlloc("pinned", 16, Memory.HOST_ALLOC_DEFAULT);
    Pointer host = Pointer.to(ByteBuffer.allocate(32));
    Pointer freed = memory.malloc("freed", 16);
    memory.free(freed);
    memory.free(memory.malloc("empty", 0));
    long room = memory.freeBytes();

    refused(CudaError.MEMORY_ALLOCATION, () -> memory.malloc("huge", room + 1));
    refused(CudaError.MEMORY_ALLOCATION, () -> memory.mallocPageable(-1));
    refused(CudaError.INVALID_VALUE, () -> memory.free(freed));
    refused(CudaError.INVALID_VALUE, () -> memory.free(data.plus(4)));
    refused(CudaError.INVALID_VALUE, () -> memory.free(pinned));
    refused(CudaError.INVALID_VALUE, () -> memory.free(module.symbol("weights").pointer()));
    refused(CudaError.INVALID_VALUE, () -> memory.freeHost(data));
    refused(CudaError.INVALID_VALUE, () -> memory.hostAlloc("flags", 16, 8));
    refused(CudaError.INVALID_VALUE, () -> memory.devicePointer(host));
    refused(CudaError.INVALID_VALUE, () -> memory.memset(data, 0, 17));
    refused(
        CudaError.INVALID_VALUE, () -> memory.memcpy(data, host, 20, MemcpyKind.HOST_TO_DEVICE));
    refused(
        CudaError.INVALID_VALUE, () -> memory.memcpy(data, host, 16, MemcpyKind.DEVICE_TO_HOST));

    refused(CudaError.INVALID_MEMCPY_DIRECTION, () -> MemcpyKind.of(5));
    refused(CudaError.INVALID_SYMBOL, () -> module.symbol("weight"));
    refused(
        CudaError.INVALID_VALUE,
        () -> module.copyToSymbol("weights", host, 16, 4, MemcpyKind.DEFAULT));
    refused(
        CudaError.INVALID_MEMCPY_DIRECTION,
        () -> module.copyToSymbol("weights", host, 4, 0, MemcpyKind.DEVICE_TO_HOST));
    refused(CudaError.INVALID_DEVICE_FUNCTION, () -> module.kernel("weights"));
    refused(CudaError.INVALID_VALUE, () -> scale.launch(LaunchConfig.of(1, 1025), data, 0));
    refused(CudaError.INVALID_VALUE, () -> scale.launch(LaunchConfig.of(0, 1), data, 0));
    refused(CudaError.INVALID_VALUE, () -> scale.launch(LaunchConfig.of(1, 1), host, 0));
    scale.setRegisters(128);
    refused(
        CudaError.LAUNCH_OUT_OF_RESOURCES, () -> scale.launch(LaunchConfig.of(1, 1024), data, 0));

    assertThat(gpu.report().transfers()).hasSize(1);
    assertThat(gpu.report().launches()).isEmpty();
    assertThat(gpu.report().findings())
        .extracting(ReportedFinding::kind)
        .containsExactly("invalid-copy");
    assertThat(memory.freeBytes()).isEqualTo(room);
    assertThat(memory.downloadInts(data, 4)).containsExactly(1, 2, 3, 4);

    memory.memcpy(data.plus(4), data, 8, MemcpyKind.DEFAULT);
    assertThat(gpu.report().findings())
        .anyMatch(finding -> finding.message().contains("ends of a copy overlap"));
  }

  @Test
  void aFaultIsReturnedByTheNextWaitAndEveryCallAfter() {
    Pointer data = memory.malloc("data", 8);
    assertThat(scale.launch(LaunchConfig.of(1, 1), data.plus(2), 1).completed()).isFalse();
    refused(CudaError.MISALIGNED_ADDRESS, gpu::synchronize);
    refused(CudaError.MISALIGNED_ADDRESS, () -> memory.malloc("more", 4));
    assertThat(gpu.report().hasErrors()).isTrue();
  }

  @Test
  void zeroCopyMemoryMustBeWaitedFor() {
    Pointer shared =
        memory.hostAlloc("shared", 4, Memory.HOST_ALLOC_MAPPED | Memory.HOST_ALLOC_PORTABLE);
    ByteBuffer seen = floats(0);
    memory.hostWrite(shared, floats(3));
    scale.launch(LaunchConfig.of(1, 1), memory.devicePointer(shared), 2);
    gpu.synchronize();
    memory.hostRead(shared, seen);
    assertThat(seen.getFloat(0)).isEqualTo(6);
    assertThat(gpu.report().findings()).isEmpty();

    scale.launch(LaunchConfig.of(1, 1), shared, 2);
    memory.hostRead(shared, seen.clear());
    assertThat(gpu.report().findings())
        .extracting(ReportedFinding::kind)
        .containsExactly("unsynchronized-zero-copy");
  }

  @Test
  void olderChipsMapLessAndSplitTheirL1() {
    try (Simulator first = Simulator.builder("8800gtx").build();
        Simulator fermi = Simulator.builder("m2070").build()) {
      Pointer pinned = first.memory().hostAlloc("pinned", 4, Memory.HOST_ALLOC_MAPPED);
      refused(CudaError.INVALID_VALUE, () -> first.memory().devicePointer(pinned));

      Kernel kernel = fermi.load(RunTest.KERNELS).kernel("scale");
      kernel.setRegisters(10);
      kernel.setCacheConfig(CacheConfig.L1);
      Pointer data = fermi.memory().malloc("data", 4);
      assertThat(kernel.launch(LaunchConfig.of(1, 1), data, 1).occupancy().sharedBytesPerSm())
          .isEqualTo(16 << 10);
    }
  }

  @Test
  void pinnedCopiesTakeTheTimeThatTheH100Took() {
    JsonValue probe = JsonFile.read(Invocation.ROOT.resolve("corpus/recorded/h100-probe.json"));
    for (long bytes = 1 << 20; bytes <= 16 << 20; bytes *= 4) {
      JsonValue micros = probe.get("memcpyAndSyncMicrosecondsByBytes").get(String.valueOf(bytes));
      double before = gpu.nanos();
      memory.memcpy(
          memory.malloc("device", bytes),
          memory.hostAlloc("host", bytes, 0),
          bytes,
          MemcpyKind.DEFAULT);
      assertThat((gpu.nanos() - before) / 1e3)
          .isCloseTo(micros.get("pinnedToDevice").asDouble(), withinPercentage(15));
    }
  }

  private static void refused(CudaError error, Runnable call) {
    assertThatExceptionOfType(CudaException.class)
        .isThrownBy(call::run)
        .extracting(CudaException::error)
        .isEqualTo(error);
  }

  private static ByteBuffer floats(float... values) {
    ByteBuffer bytes =
        ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(values);
    return bytes;
  }
}
