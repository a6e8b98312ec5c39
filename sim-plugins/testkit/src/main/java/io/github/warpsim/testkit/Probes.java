package io.github.warpsim.testkit;

import io.github.warpsim.core.Severity;
import io.github.warpsim.runtime.DeviceModule;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A device with the contract's two kernels loaded, and an input in which element i holds i. */
final class Probes implements AutoCloseable {
  static final int BLOCK = 64;

  /** The elements of the input. */
  static final int INPUT = 1 << 17;

  /** Stated, so that no test depends on whether ptxas is installed. */
  private static final int REGISTERS = 16;

  private final Simulator device;
  private final Kernel gather;
  private final Kernel reverse;
  private final Pointer in;
  private final Pointer out;

  Probes(Simulator.Builder builder) {
    device = builder.build();
    DeviceModule module = device.loadPtx(ptx(), "probes.ptx");
    gather = module.kernel("gather");
    reverse = module.kernel("reverse");
    gather.setRegisters(REGISTERS);
    reverse.setRegisters(REGISTERS);
    in = device.memory().upload("in", IntStream.range(0, INPUT).toArray());
    out = device.memory().malloc("out", (long) INPUT * Integer.BYTES);
  }

  private static String ptx() {
    try (InputStream in = Objects.requireNonNull(Probes.class.getResourceAsStream("probes.ptx"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies every {@code stride}th element of the input to the output. */
  LaunchReport gather(int blocks, int stride) {
    return gather.launch(LaunchConfig.of(blocks, BLOCK), out, in, stride);
  }

  LaunchReport launch(LaunchConfig config) {
    return gather.launch(config, out, in, 0);
  }

  /**
   * Reverses the thread indices of one block, through shared words that are {@code stride} apart.
   */
  LaunchReport reverse(int stride) {
    return reverse.launch(LaunchConfig.of(1, BLOCK), out, stride);
  }

  int[] output(int count) {
    return device.memory().downloadInts(out, count);
  }

  /** Returns the kinds of the errors found so far. */
  List<String> errors() {
    return device.report().findings().stream()
        .filter(finding -> finding.severity() == Severity.ERROR)
        .map(ReportedFinding::kind)
        .toList();
  }

  @Override
  public void close() {
    device.close();
  }
}
