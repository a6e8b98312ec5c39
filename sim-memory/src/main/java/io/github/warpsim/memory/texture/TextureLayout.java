package io.github.warpsim.memory.texture;

import io.github.warpsim.core.WarpsimException;

/**
 * The shape of a texture's data, as in {@code cudaResourceDesc}. Texels are always stored row by
 * row; an array's tiles decide only which of them share a cache line.
 *
 * @param depth the slices of a 3D array, or the layers of a layered one
 * @param pitch the bytes from one row to the next
 */
public record TextureLayout(
    Kind kind, TexelFormat format, int width, int height, int depth, long pitch) {
  /** What holds the texels. */
  public enum Kind {
    /** Plain memory for {@code tex1Dfetch}, with no filter or address mode. */
    LINEAR,
    /** Plain memory, in rows. */
    PITCHED,
    /** A CUDA array. */
    ARRAY
  }

  /** Refuses an empty texture, and rows that overlap or are misaligned. */
  public TextureLayout {
    if (width < 1 || height < 1 || depth < 1) {
      throw new WarpsimException(
          "a texture cannot be "
              + width
              + " x "
              + height
              + " x "
              + depth
              + "; each side must be at least 1");
    }
    if (pitch < (long) width * format.bytes() || pitch % format.bytes() != 0) {
      throw new WarpsimException(
          "a texture's pitch is "
              + pitch
              + " bytes, but must be whole texels of "
              + format.bytes()
              + " bytes, and at least its width of "
              + width);
    }
  }

  /** Returns the layout of so many texels of plain memory. */
  public static TextureLayout linear(TexelFormat format, int width) {
    return new TextureLayout(Kind.LINEAR, format, width, 1, 1, (long) width * format.bytes());
  }

  /** Returns the layout of rows that are {@code pitch} bytes apart. */
  public static TextureLayout pitched(TexelFormat format, int width, int height, long pitch) {
    return new TextureLayout(Kind.PITCHED, format, width, height, 1, pitch);
  }

  /** Returns the layout of a CUDA array; a side that it lacks is 1. */
  public static TextureLayout array(TexelFormat format, int width, int height, int depth) {
    return new TextureLayout(
        Kind.ARRAY, format, width, height, depth, (long) width * format.bytes());
  }

  /**
   * Returns the bytes from the first texel to the end of the last; at most {@code Long.MAX_VALUE}.
   */
  public long bytes() {
    long rows = (long) height * depth - 1;
    long lastRow = (long) width * format.bytes();
    return rows > (Long.MAX_VALUE - lastRow) / pitch ? Long.MAX_VALUE : rows * pitch + lastRow;
  }
}
