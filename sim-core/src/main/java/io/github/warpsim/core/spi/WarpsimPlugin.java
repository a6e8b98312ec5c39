package io.github.warpsim.core.spi;

import java.util.List;

/**
 * A plugin's entry point, found by {@link java.util.ServiceLoader}. The built-in chips are loaded
 * this way too.
 */
public interface WarpsimPlugin {
  /** Returns the chips that it offers. */
  default List<ArchitectureFactory> architectures() {
    return List.of();
  }

  /** Returns named parts, such as cache policies, that any chip's parameters can then choose. */
  default List<Part<?>> parts() {
    return List.of();
  }

  /** Returns new instances of the checks that apply to every chip, for one device. */
  default List<Check> checks() {
    return List.of();
  }

  /** Returns the advisors that apply to every chip. */
  default List<Advisor> advisors() {
    return List.of();
  }

  /** Returns the kernel languages that it offers. */
  default List<SourceDialect> dialects() {
    return List.of();
  }
}
