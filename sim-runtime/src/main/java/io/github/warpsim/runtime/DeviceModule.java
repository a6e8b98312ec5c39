package io.github.warpsim.runtime;

import io.github.warpsim.memory.internal.space.LoadedModule;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.runtime.internal.CppName;
import io.github.warpsim.runtime.internal.shared.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A PTX module on a device: its kernels, and its {@code __device__} and {@code __constant__}
 * variables. Both go by their name in the PTX or, where that is unambiguous, by their C++ name.
 */
public final class DeviceModule {
  private final LoadedModule image;
  private final SourceNames sourceNames;
  private final RegisterCounts registerCounts;
  private final Memory memory;
  private final Launcher launcher;
  private final Set<String> entries = new LinkedHashSet<>();
  private final Map<String, Kernel> kernels = new HashMap<>();

  /** A variable: where it is, and its size. */
  public record Symbol(Pointer pointer, long bytes) {}

  DeviceModule(
      LoadedModule image,
      SourceNames sourceNames,
      RegisterCounts registerCounts,
      Memory memory,
      Launcher launcher) {
    this.image = image;
    this.sourceNames = sourceNames;
    this.registerCounts = registerCounts;
    this.memory = memory;
    this.launcher = launcher;
    image.program().kernels().forEach(kernel -> entries.add(kernel.name()));
  }

  /** Returns the PTX names of the kernels, in order. */
  public List<String> entries() {
    return List.copyOf(entries);
  }

  /**
   * Returns a kernel.
   *
   * @throws CudaException if no kernel, or more than one, has the name
   */
  public Kernel kernel(String name) {
    Kernel known = kernels.get(name);
    if (known == null) {
      String entry = resolve("kernel", name, entries, CudaError.INVALID_DEVICE_FUNCTION);
      known = kernels.computeIfAbsent(entry, this::newKernel);
      kernels.put(name, known);
    }
    return known;
  }

  /** Returns the PTX names of the variables, in order. */
  public List<String> symbols() {
    return List.copyOf(image.symbols().keySet());
  }

  /** {@code cudaGetSymbolAddress} and {@code cudaGetSymbolSize}: returns a variable. */
  public Symbol symbol(String name) {
    Map<String, LoadedModule.Symbol> all = image.symbols();
    LoadedModule.Symbol symbol =
        Objects.requireNonNull(
            all.get(resolve("symbol", name, all.keySet(), CudaError.INVALID_SYMBOL)));
    return new Symbol(Pointer.at(symbol.address()), symbol.variable().bytes());
  }

  /** {@code cudaMemcpyToSymbol}: sets a variable, or a slice of it from a byte offset. */
  public void copyToSymbol(String name, Pointer from, long bytes, long offset, MemcpyKind kind) {
    requireKind(kind, MemcpyKind.HOST_TO_DEVICE);
    memory.memcpy(slice(name, offset, bytes), from, bytes, kind);
  }

  /** {@code cudaMemcpyFromSymbol}: reads a variable, or a slice of it from a byte offset. */
  public void copyFromSymbol(Pointer to, String name, long bytes, long offset, MemcpyKind kind) {
    requireKind(kind, MemcpyKind.DEVICE_TO_HOST);
    memory.memcpy(to, slice(name, offset, bytes), bytes, kind);
  }

  LoadedModule image() {
    return image;
  }

  SourceNames sourceNames() {
    return sourceNames;
  }

  RegisterCounts registerCounts() {
    return registerCounts;
  }

  private Kernel newKernel(String entry) {
    Function function = Objects.requireNonNull(image.program().functions().get(entry));
    return new Kernel(this, function, launcher);
  }

  private Pointer slice(String name, long offset, long bytes) {
    Symbol symbol = symbol(name);
    if (offset < 0 || bytes < 0 || bytes > symbol.bytes() - offset) {
      throw new CudaException(
          CudaError.INVALID_VALUE,
          "%s bytes at offset %s do not fit in %s, which has %s"
              .formatted(bytes, offset, Names.quote(name), symbol.bytes()));
    }
    return symbol.pointer().plus(offset);
  }

  private static void requireKind(MemcpyKind kind, MemcpyKind usual) {
    if (kind != usual && kind != MemcpyKind.DEVICE_TO_DEVICE && kind != MemcpyKind.DEFAULT) {
      throw new CudaException(
          CudaError.INVALID_MEMCPY_DIRECTION,
          "a symbol is on the device, so " + kind + " cannot be right");
    }
  }

  private String resolve(String what, String name, Collection<String> ptxNames, CudaError error) {
    if (ptxNames.contains(name)) {
      return name;
    }
    List<String> matches = ptxNames.stream().filter(n -> CppName.of(n).answersTo(name)).toList();
    if (matches.size() == 1) {
      return matches.get(0);
    }
    List<String> candidates = matches.isEmpty() ? List.copyOf(ptxNames) : matches;
    List<String> readable =
        candidates.stream().map(n -> CppName.of(n).toString()).distinct().toList();
    if (matches.isEmpty()) {
      throw new CudaException(error, Names.unknown(what, name, readable));
    }
    String choices = Names.list(readable.size() == matches.size() ? readable : matches);
    throw new CudaException(
        error, what + " " + Names.quote(name) + " is ambiguous; choose from " + choices);
  }
}
