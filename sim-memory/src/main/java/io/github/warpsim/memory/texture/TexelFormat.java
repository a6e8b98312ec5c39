package io.github.warpsim.memory.texture;

import io.github.warpsim.core.WarpsimException;

/**
 * The channels of a texel, as in {@code cudaChannelFormatDesc}.
 *
 * @param bits of each channel: 8, 16 or 32; a float has 16 or 32
 * @param channels 1, 2 or 4
 */
public record TexelFormat(Kind kind, int bits, int channels) {
  /** One {@code float}. */
  public static final TexelFormat FLOAT = new TexelFormat(Kind.FLOAT, 32, 1);

  /** What a channel holds, in the order of {@code cudaChannelFormatKind}. */
  public enum Kind {
    /** A signed integer. */
    SIGNED,
    /** An unsigned integer. */
    UNSIGNED,
    /** A half or a float. */
    FLOAT
  }

  /** Refuses a format that the hardware lacks. */
  public TexelFormat {
    if (bits != 32 && bits != 16 && (bits != 8 || kind == Kind.FLOAT)) {
      throw new WarpsimException(
          "a texture's channel cannot have "
              + bits
              + " bits; use integers of 8, 16 or 32, or floats of 16 or 32");
    }
    if (channels != 1 && channels != 2 && channels != 4) {
      throw new WarpsimException("a texel cannot have " + channels + " channels; use 1, 2 or 4");
    }
  }

  /** Returns the size of a texel. */
  public int bytes() {
    return bits / Byte.SIZE * channels;
  }
}
