package io.github.warpsim.runtime.internal.shared.workload;

import io.github.warpsim.runtime.ElementType;
import io.github.warpsim.runtime.internal.shared.Elements;
import io.github.warpsim.runtime.internal.shared.io.FileErrors;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/**
 * A rule for a buffer's elements. Any stretch can be produced on its own, so a buffer is filled
 * page by page, in place and on several threads.
 */
sealed interface Contents {
  /** All zeros, which is what fresh device pages hold. */
  Contents ZEROS = new Repeated(List.of(0L));

  /** The step of SplitMix64 (Steele, Lea and Flood, 2014), which draws the random elements. */
  long GAMMA = 0x9E3779B97F4A7C15L;

  /**
   * Fills a little-endian buffer from index 0 to its limit.
   *
   * @param first the number of the element that goes at index 0
   */
  void fill(ElementType type, long first, ByteBuffer target);

  /** A list of elements, given as their bits, repeated without end. */
  record Repeated(List<Long> bits) implements Contents {
    @Override
    public void fill(ElementType type, long first, ByteBuffer target) {
      int period = (int) Math.min((long) bits.size() * type.bytes(), target.limit());
      for (int at = 0; at < period; at += type.bytes()) {
        Elements.put(type, target, at, bits.get((int) ((first + at / type.bytes()) % bits.size())));
      }
      for (int done = period; done < target.limit(); done *= 2) {
        target.put(done, target, 0, Math.min(done, target.limit() - done));
      }
    }
  }

  /** Element i is {@code start + i * step}, modulo {@code modulus} unless that is 0. */
  record Iota(long start, long step, long modulus) implements Contents {
    @Override
    public void fill(ElementType type, long first, ByteBuffer target) {
      long next = start + first * step;
      for (int at = 0; at < target.limit(); at += type.bytes(), next += step) {
        long value = modulus == 0 ? next : Math.floorMod(next, modulus);
        double real = type == ElementType.F64 ? (double) value : (float) value;
        Elements.put(type, target, at, type.isFloat() ? Elements.encodeReal(type, real) : value);
      }
    }
  }

  /** Integers in {@code [min, min + span)}. */
  record RandomIntegers(long seed, long min, long span) implements Contents {
    @Override
    public void fill(ElementType type, long first, ByteBuffer target) {
      long state = state(seed, first);
      for (int at = 0; at < target.limit(); at += type.bytes(), state += GAMMA) {
        Elements.put(type, target, at, min + (mix(state) >>> 11) % span);
      }
    }
  }

  /** Floats in {@code [min, max)}, with 24 random bits each. */
  record RandomReals(long seed, double min, double max) implements Contents {
    @Override
    public void fill(ElementType type, long first, ByteBuffer target) {
      int count = target.limit() / type.bytes();
      long state = state(seed, first);
      if (type == ElementType.F32) { // The usual case gets a loop with no choice in it.
        FloatBuffer floats = target.asFloatBuffer();
        for (int i = 0; i < count; i++, state += GAMMA) {
          floats.put(i, (float) element(state));
        }
        return;
      }
      for (int i = 0; i < count; i++, state += GAMMA) {
        Elements.put(type, target, i * type.bytes(), Elements.encodeReal(type, element(state)));
      }
    }

    private double element(long state) {
      return min + (max - min) * ((int) (mix(state) >>> 40) * 0x1p-24);
    }
  }

  /** The elements that a file holds from a byte offset on. */
  record Stored(Path file, long offset) implements Contents {
    @Override
    public void fill(ElementType type, long first, ByteBuffer target) {
      ByteBuffer rest = target.duplicate().position(0);
      try (FileChannel channel = FileChannel.open(file)) {
        while (rest.hasRemaining()) {
          if (channel.read(rest, offset + first * type.bytes() + rest.position()) < 0) {
            throw new EOFException("it became shorter while it was being read");
          }
        }
      } catch (IOException e) {
        throw FileErrors.cannotRead(file, e);
      }
    }
  }

  /** Returns the state from which SplitMix64 makes its output number {@code index + 1}. */
  private static long state(long seed, long index) {
    return seed + (index + 1) * GAMMA;
  }

  private static long mix(long state) {
    long z = state;
    z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }
}
