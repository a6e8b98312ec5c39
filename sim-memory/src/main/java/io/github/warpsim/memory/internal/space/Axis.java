package io.github.warpsim.memory.internal.space;

import io.github.warpsim.memory.texture.Sampling;

/**
 * One side of a texture: turns a coordinate into the texels that it reads. The rules are those of
 * the CUDA C++ Programming Guide, "Texture Fetching".
 */
final class Axis {
  /** The index of a texel in the border. */
  static final int OUTSIDE = -1;

  /** A filter's weights are fixed-point numbers with this many steps. */
  static final int WEIGHT_STEPS = 256;

  /**
   * Coordinates are held to this many texels, far outside any texture, so that sums cannot
   * overflow.
   */
  private static final double FARTHEST = 0x1p40;

  private final int size;
  private final Sampling.AddressMode mode;
  private final boolean normalized;

  Axis(int size, Sampling.AddressMode mode, boolean normalized) {
    this.size = size;
    this.normalized = normalized;
    boolean repeats = mode == Sampling.AddressMode.WRAP || mode == Sampling.AddressMode.MIRROR;
    this.mode = repeats && !normalized ? Sampling.AddressMode.CLAMP : mode;
  }

  /** Returns the texel in which a coordinate falls, before the address mode is applied. */
  long nearest(float coordinate) {
    return (long) Math.floor(inTexels(coordinate));
  }

  /**
   * Returns where a coordinate lies among the texels' centres, in {@link #WEIGHT_STEPS}: the lower
   * neighbour's index, and as the remainder the upper one's weight.
   */
  long between(float coordinate) {
    return (long) Math.floor((inTexels(coordinate) - 0.5) * WEIGHT_STEPS + 0.5);
  }

  private double inTexels(float coordinate) {
    double texels = normalized ? (double) coordinate * size : coordinate;
    return Double.isNaN(texels) ? 0 : Math.max(-FARTHEST, Math.min(FARTHEST, texels));
  }

  /** Applies the address mode to an index, which gives a texel's or {@link #OUTSIDE}. */
  int resolve(long index) {
    if (index >= 0 && index < size) {
      return (int) index;
    }
    return switch (mode) {
      case CLAMP -> index < 0 ? 0 : size - 1;
      case BORDER -> OUTSIDE;
      case WRAP -> Math.floorMod(index, size);
      case MIRROR -> {
        long folded = Math.floorMod(index, 2L * size);
        yield (int) Math.min(folded, 2L * size - 1 - folded);
      }
    };
  }
}
