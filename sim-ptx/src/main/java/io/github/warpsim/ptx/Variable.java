package io.github.warpsim.ptx;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variable in an addressable space, or a parameter.
 *
 * @param id unique in the module, since nested scopes repeat names
 * @param type the type of one element
 * @param bytes the whole size; 0 for an unsized {@code .extern} array
 * @param array whether it was declared with brackets, as structs passed by value are
 * @param ptxLine the line of its declaration
 */
public record Variable(
    int id,
    String name,
    StateSpace space,
    Type type,
    long bytes,
    int alignment,
    boolean array,
    boolean external,
    @Nullable Initializer initializer,
    int ptxLine) {

  /** The first value of a variable: little-endian bytes, then zeros, with addresses patched in. */
  public static final class Initializer {
    private final byte[] bytes;
    private final List<Relocation> relocations;

    public Initializer(byte[] bytes, List<Relocation> relocations) {
      this.bytes = bytes.clone();
      this.relocations = List.copyOf(relocations);
    }

    public byte[] bytes() {
      return bytes.clone();
    }

    public List<Relocation> relocations() {
      return relocations;
    }
  }

  /**
   * An address inside an initial value: {@code bytes} bytes at {@code offset} hold the address of
   * {@code symbol} (a module-level variable or a function) plus {@code addend}, shifted right by
   * {@code shift} bits.
   *
   * @param generic whether it is the generic address and not the one in the symbol's own space
   */
  public record Relocation(
      long offset, int bytes, String symbol, long addend, boolean generic, int shift) {}
}
