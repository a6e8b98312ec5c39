package io.github.warpsim.plugins.cuda.internal;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.OutOfResourcesException;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Variable;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;

/** Refuses the launches that the driver would, and says which limit is passed. */
final class LaunchLimits {
  private final String chip;
  private final Dim3 maxBlock;
  private final Dim3 maxGrid;
  private final int maxThreads;
  private final int maxShared;
  private final int maxStaticShared;
  private final int maxRegisters;
  private final int maxRegistersPerBlock;
  private final long maxLocal;
  private final long maxConstant;

  LaunchLimits(Parameters parameters) {
    chip = parameters.chip();
    maxBlock = extent(parameters, "limits.block");
    maxGrid = extent(parameters, "limits.grid");
    maxThreads = parameters.integer("limits.threadsPerBlock");
    maxLocal = parameters.bytes("limits.localBytes");
    maxConstant = parameters.bytes("limits.constantBytes");
    maxStaticShared = parameters.integer("limits.staticSharedBytes");
    maxShared = parameters.integer("shared.maxPerBlock");
    maxRegisters = parameters.integer("sm.maxRegistersPerThread");
    maxRegistersPerBlock = parameters.integer("sm.maxRegistersPerBlock");
  }

  private static Dim3 extent(Parameters parameters, String key) {
    List<Integer> sides = parameters.integers(key);
    if (sides.size() != 3) {
      throw parameters.invalid(key, "it must list three numbers: x, y and z");
    }
    return new Dim3(sides.get(0), sides.get(1), sides.get(2));
  }

  void check(LaunchInfo launch) {
    checkShape(launch);
    checkBounds(launch);
    checkMemory(launch);
    checkResidency(launch);
  }

  private void checkShape(LaunchInfo launch) {
    if (launch.block().count() > maxThreads) {
      throw refuse(
          launch,
          "a block of %s has %d threads, and the most is %d; use smaller blocks",
          launch.block(),
          launch.block().count(),
          maxThreads);
    }
    checkExtent(launch, "block", launch.block(), maxBlock);
    checkExtent(launch, "grid", launch.grid(), maxGrid);
  }

  private void checkExtent(LaunchInfo launch, String what, Dim3 extent, Dim3 most) {
    if (Math.min(extent.x(), Math.min(extent.y(), extent.z())) < 1
        || extent.x() > most.x()
        || extent.y() > most.y()
        || extent.z() > most.z()) {
      throw refuse(
          launch, "the %s is %s, and must be from (1,1,1) to %s; reshape it", what, extent, most);
    }
  }

  /** The bounds that the kernel was compiled for. */
  private void checkBounds(LaunchInfo launch) {
    List<Integer> most = launch.kernel().directives().get("maxntid");
    if (most != null && launch.block().count() > padded(most).count()) {
      throw refuse(
          launch,
          "a block has %d threads, and its __launch_bounds__ allow %d; change one of them",
          launch.block().count(),
          padded(most).count());
    }
    List<Integer> required = launch.kernel().directives().get("reqntid");
    if (required != null && !launch.block().equals(padded(required))) {
      throw refuse(
          launch,
          "the block is %s, and its .reqntid asks for %s; use that",
          launch.block(),
          padded(required));
    }
  }

  private static Dim3 padded(List<Integer> sides) {
    IntUnaryOperator side = axis -> axis < sides.size() ? sides.get(axis) : 1;
    return new Dim3(side.applyAsInt(0), side.applyAsInt(1), side.applyAsInt(2));
  }

  private void checkMemory(LaunchInfo launch) {
    BlockResources block = launch.resources();
    if (block.sharedBytes() > maxShared) {
      throw refuse(
          launch,
          "a block needs %d bytes of shared memory, and the most is %d; use smaller tiles",
          block.sharedBytes(),
          maxShared);
    }
    if (block.staticSharedBytes() > maxStaticShared) {
      throw refuse(
          launch,
          "its __shared__ variables take %d bytes, and the most is %d; use an extern array",
          block.staticSharedBytes(),
          maxStaticShared);
    }
    long local = bytesIn(StateSpace.LOCAL, launch.kernel().variables());
    if (local > maxLocal) {
      throw refuse(
          launch,
          "a thread needs %d bytes of local memory, and the most is %d; move its arrays to global memory",
          local,
          maxLocal);
    }
    long constant = bytesIn(StateSpace.CONST, launch.program().variables());
    if (constant > maxConstant) {
      throw refuse(
          launch,
          "its module has %d bytes of constant memory, and the most is %d; make large tables __device__",
          constant,
          maxConstant);
    }
  }

  private static long bytesIn(StateSpace space, List<Variable> variables) {
    long bytes = 0;
    for (Variable variable : variables) {
      bytes += variable.space() == space ? variable.bytes() : 0;
    }
    return bytes;
  }

  private void checkResidency(LaunchInfo launch) {
    BlockResources block = launch.resources();
    if (block.registers() > maxRegisters) {
      throw refuseRegisters(
          launch,
          "a thread has %d registers, and the most is %d; compile with -maxrregcount=%2$d",
          block.registers(),
          maxRegisters);
    }
    Occupancy occupancy = launch.occupancy();
    if (occupancy.blocks() > 0) {
      return;
    }
    if (occupancy.binding().contains("registers")) {
      throw refuseRegisters(
          launch,
          "%d threads of %d registers, rounded up, need more than the %d registers of a block;"
              + " use smaller blocks, or __launch_bounds__(%1$d)",
          block.threads(),
          block.registers(),
          maxRegistersPerBlock);
    }
    throw refuse(
        launch,
        "an SM has too little of %s for one block; use smaller blocks",
        String.join(" and ", occupancy.binding()));
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be this module's only dependency
  private WarpsimException refuse(LaunchInfo launch, String format, Object... values) {
    String reason = String.format(Locale.ROOT, format, values);
    return new WarpsimException(
        "cannot launch " + launch.kernel().name() + " on " + chip + ": " + reason);
  }

  private WarpsimException refuseRegisters(LaunchInfo launch, String format, Object... values) {
    return new OutOfResourcesException(String.valueOf(refuse(launch, format, values).getMessage()));
  }
}
