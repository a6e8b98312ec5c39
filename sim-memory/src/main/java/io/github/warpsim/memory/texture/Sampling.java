package io.github.warpsim.memory.texture;

import io.github.warpsim.core.WarpsimException;
import java.util.Collections;
import java.util.List;

/**
 * How a texture is read, as in {@code cudaTextureDesc}.
 *
 * @param addressModes for x, y and z
 * @param normalizedCoordinates whether each side runs from 0 to 1
 * @param normalizedValues whether 8- and 16-bit integers read as floats up to 1: {@code
 *     cudaReadModeNormalizedFloat}
 * @param border the four channels of what lies outside, under {@link AddressMode#BORDER}
 */
public record Sampling(
    List<AddressMode> addressModes,
    Filter filter,
    boolean normalizedCoordinates,
    boolean normalizedValues,
    List<Float> border) {

  /** The nearest texel, clamped to the edges, by coordinates in texels. */
  public static final Sampling POINT = of(AddressMode.CLAMP, Filter.POINT, false);

  /** What a coordinate outside the texture reads, in the order of CUDA's codes. */
  public enum AddressMode {
    /** The texture repeats. It needs normalised coordinates, and otherwise clamps. */
    WRAP,
    /** The texel at the edge. */
    CLAMP,
    /** Every other repeat is reversed. It needs normalised coordinates, and otherwise clamps. */
    MIRROR,
    /** The border's channels. */
    BORDER
  }

  /** What a coordinate between texels reads, in the order of CUDA's codes. */
  public enum Filter {
    /** The nearest texel. */
    POINT,
    /** A weighted mean of the neighbours. */
    LINEAR
  }

  /** Refuses lists of the wrong length. */
  public Sampling {
    if (addressModes.size() != 3 || border.size() != 4) {
      throw new WarpsimException("a texture takes 3 address modes and 4 border channels");
    }
    addressModes = List.copyOf(addressModes);
    border = List.copyOf(border);
  }

  /** Returns a sampling with one address mode for all sides, raw values and a border of zeros. */
  public static Sampling of(AddressMode mode, Filter filter, boolean normalizedCoordinates) {
    return new Sampling(
        Collections.nCopies(3, mode),
        filter,
        normalizedCoordinates,
        false,
        Collections.nCopies(4, 0f));
  }

  /** Returns this sampling with {@link #normalizedValues()} changed. */
  public Sampling withNormalizedValues(boolean normalized) {
    return new Sampling(addressModes, filter, normalizedCoordinates, normalized, border);
  }
}
