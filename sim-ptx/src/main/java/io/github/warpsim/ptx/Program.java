package io.github.warpsim.ptx;

import java.util.List;
import java.util.Map;

/**
 * A PTX module.
 *
 * @param file what messages call the PTX text
 * @param target its {@code .target}, such as {@code sm_90a}
 * @param variables the module-level ones, in order
 * @param functions by name, in order; a definition replaces its declarations
 */
public record Program(
    String file,
    String version,
    String target,
    List<Variable> variables,
    Map<String, Function> functions) {

  /** Returns the kernels, in order. */
  public List<Function> kernels() {
    return functions.values().stream().filter(f -> f.kernel() && f.defined()).toList();
  }
}
