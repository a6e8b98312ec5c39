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
 * @param linkage of each module-level variable and function, by name
 */
public record Program(
    String file,
    String version,
    String target,
    List<Variable> variables,
    Map<String, Function> functions,
    Map<String, Linkage> linkage) {

  /** How a name relates to the same name in other modules. Of the last three, the later wins. */
  public enum Linkage {
    /** Other modules cannot see it. */
    INTERNAL,
    /** Another module defines it. */
    EXTERN,
    /** Defined here unless another module does so too: {@code .weak} or {@code .common}. */
    WEAK,
    /** Defined here for all modules. */
    VISIBLE
  }

  /** Returns the kernels, in order. */
  public List<Function> kernels() {
    return functions.values().stream().filter(f -> f.kernel() && f.defined()).toList();
  }
}
