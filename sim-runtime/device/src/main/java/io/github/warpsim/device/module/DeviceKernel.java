package io.github.warpsim.device.module;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.CacheConfig;
import io.github.warpsim.device.error.DeviceException;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.setup.ChipSpec;
import io.github.warpsim.engine.KernelInfo;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Variable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A kernel of a {@link LinkedModule}. Its attributes hold for its later launches, as in CUDA. */
public final class DeviceKernel {
  /** The carve-out that leaves the choice to the cache configuration and the driver. */
  public static final int DEFAULT_CARVEOUT = -1;

  private final LinkedModule module;
  private final Function function;
  private @Nullable List<String> parameterNames;
  private final Describer describer;
  private final String name;
  private final List<Variable> parameters;
  private @Nullable KernelInfo info;
  private @Nullable PointeeTypes pointeeTypes;
  private CacheConfig cacheConfig = CacheConfig.NONE;
  private int carveoutPercent = DEFAULT_CARVEOUT;
  private boolean eightByteBanks;
  private OptionalInt mostDynamicSharedBytes = OptionalInt.empty();
  private int givenRegisters;
  private RegisterCounts.@Nullable Count registers;
  private int estimatedRegisters;

  DeviceKernel(LinkedModule module, Function function, Describer describer) {
    this.module = module;
    this.function = function;
    this.describer = describer;
    this.name = CppName.of(function.name()).toString();
    this.parameters =
        function.parameters().stream().map(p -> ((Operand.Symbol) p).variable()).toList();
  }

  /** Returns what is known of the types that its pointer parameters point to. */
  public PointeeTypes pointeeTypes() {
    if (pointeeTypes == null) {
      pointeeTypes = new PointeeTypes(function);
    }
    return pointeeTypes;
  }

  /** Returns its C++ name, without its parameters. */
  public String name() {
    return name;
  }

  /** Returns its name in the PTX. */
  public String entry() {
    return function.name();
  }

  /**
   * Returns a tuning directive's numbers, such as those of {@code maxntid}; none if it is absent.
   */
  public List<Integer> directive(String directive) {
    return function.directives().getOrDefault(directive, List.of());
  }

  /** Returns the bytes of local memory in a thread's own stack frame. */
  public int localBytes() {
    return info().localBytes();
  }

  /** Returns what a block of this size asks of an SM, for {@link ChipSpec#occupancy}. */
  public BlockResources resources(int threads, int dynamicSharedBytes) {
    return new BlockResources(
        threads,
        registers().budget().registers(),
        info().staticSharedBytes(),
        dynamicSharedBytes,
        info().barriers(),
        cacheConfig,
        carveoutPercent);
  }

  /** {@code cudaFuncSetCacheConfig}: states a preference between L1 and shared memory. */
  public void setCacheConfig(CacheConfig config) {
    cacheConfig = config;
  }

  /** Sets the preferred shared memory as a percentage of the most, or {@link #DEFAULT_CARVEOUT}. */
  public void setCarveout(int percent) {
    if (percent < DEFAULT_CARVEOUT || percent > 100) {
      throw new DeviceException(
          ErrorCode.INVALID_VALUE, "a carve-out is from 0 to 100, not " + percent);
    }
    carveoutPercent = percent;
  }

  /** {@code cudaFuncSetSharedMemConfig}: chooses the width of shared memory's banks. */
  public void setEightByteBanks(boolean wide) {
    eightByteBanks = wide;
  }

  /** Sets the dynamic shared memory to which a program has opted in, for launches from kernels. */
  public void allowDynamicShared(int bytes) {
    mostDynamicSharedBytes = OptionalInt.of(bytes);
  }

  /** Returns the dynamic shared memory to which a program has opted in, if it has. */
  public OptionalInt mostDynamicSharedBytes() {
    return mostDynamicSharedBytes;
  }

  /** States the registers of a thread. With 0, ptxas is asked, or else they are estimated. */
  public void setRegisters(int count) {
    if (count < 0) {
      throw new DeviceException(
          ErrorCode.INVALID_VALUE, "a thread cannot have " + count + " registers");
    }
    registers = count == givenRegisters ? registers : null;
    givenRegisters = count;
  }

  public LinkedModule module() {
    return module;
  }

  public Function function() {
    return function;
  }

  public CacheConfig cacheConfig() {
    return cacheConfig;
  }

  public boolean eightByteBanks() {
    return eightByteBanks;
  }

  public int carveoutPercent() {
    return carveoutPercent;
  }

  public RegisterCounts.Count registers() {
    info(); // A kernel that cannot run is refused before its registers are counted.
    if (registers == null) {
      registers = module.registerCounts().of(function, givenRegisters, this::estimatedRegisters);
    }
    return registers;
  }

  private int estimatedRegisters() {
    if (estimatedRegisters == 0) {
      estimatedRegisters = describer.engine().estimateRegisters(function);
    }
    return estimatedRegisters;
  }

  /** Returns its parameters, in order. */
  public List<Variable> parameters() {
    return parameters;
  }

  /** Returns the name of a parameter, if the kernel's source can be read. */
  public Optional<String> parameterName(int index) {
    if (parameterNames == null) {
      parameterNames = ParameterNames.of(function, module.sourceNames().folder());
    }
    return index < parameterNames.size()
        ? Optional.of(parameterNames.get(index))
        : Optional.empty();
  }

  /**
   * Returns the address that each parameter would hold as a pointer, or 0 if it is of another size.
   */
  public List<Long> pointers(ByteBuffer packed) {
    return unpack(packed).stream()
        .map(
            value ->
                value.remaining() == Long.BYTES
                    ? value.order(ByteOrder.LITTLE_ENDIAN).getLong(value.position())
                    : 0L)
        .toList();
  }

  /** Compiles it, unless it has been, and describes it. */
  public KernelInfo info() {
    if (info == null) {
      info = describer.describe(this);
    }
    return info;
  }

  /** Lays out the bytes of each argument as the kernel expects them. */
  public ByteBuffer pack(List<ByteBuffer> arguments) {
    ByteBuffer packed = ByteBuffer.allocate(info().parameterBytes()).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < arguments.size(); i++) {
      packed.put(info().parameterOffsets().get(i), arguments.get(i), 0, arguments.get(i).limit());
    }
    return packed;
  }

  /** Returns the arguments that lie in a buffer as {@link #pack} lays them out. */
  public List<ByteBuffer> unpack(ByteBuffer packed) {
    List<ByteBuffer> arguments = new ArrayList<>();
    for (int offset : info().parameterOffsets()) {
      int bytes = (int) parameters().get(arguments.size()).bytes();
      ErrorCode.INVALID_VALUE.unless(
          offset + bytes <= packed.limit(), "the buffer is too short for the kernel's arguments");
      arguments.add(packed.slice(offset, bytes).order(ByteOrder.LITTLE_ENDIAN));
    }
    return arguments;
  }
}
