package io.github.warpsim.core;

import org.jspecify.annotations.Nullable;

/** An extent or a position in up to three dimensions; x varies fastest. */
public record Dim3(int x, int y, int z) {
  /** Returns an extent of one dimension. */
  public static Dim3 of(int x) {
    return new Dim3(x, 1, 1);
  }

  /** Returns an extent of two dimensions. */
  public static Dim3 of(int x, int y) {
    return new Dim3(x, y, 1);
  }

  /** Returns the number of positions in this extent; at most {@code Long.MAX_VALUE}. */
  public long count() {
    long area = (long) x * y;
    return z > 0 && area > Long.MAX_VALUE / z ? Long.MAX_VALUE : area * z;
  }

  /** Returns the position with the given linear index in this extent. */
  public Dim3 position(long index) {
    return new Dim3((int) (index % x), (int) (index / x % y), (int) (index / x / y));
  }

  /** Every launch compares these, and a record's own methods are slow until they are compiled. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dim3 that && x == that.x && y == that.y && z == that.z;
  }

  @Override
  public int hashCode() {
    return (31 * x + y) * 31 + z;
  }

  @Override
  public String toString() {
    return "(" + x + "," + y + "," + z + ")";
  }
}
